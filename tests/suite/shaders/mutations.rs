//! Damaged shaders never panic or hang the preprocessor, the dialects or the patcher.

use std::fs;

use uvscope::shader::fix::{self, Pass};
use uvscope::shader::{Instruments, Tuning};

use super::{shaders_in, try_load};

const PIECES: &[&str] = &[
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ";",
    ",",
    "=",
    ":",
    ".",
    "\n#if A\n",
    "\n#else\n",
    "\n#endif\n",
    "\n#define A(x) x##x\n",
    "\n#define ",
    "\n#include ",
    "\n#pragma define-meta ",
    "/*",
    "//",
    "\\\n",
    "%{",
    "}%",
    " uniform ",
    " struct ",
    " for ",
    " layout ",
    " void ",
    " in ",
    " UV ",
    " texture(",
    " uvs ",
    " uvs_toSprite(",
    "// uvscope\n",
    "// uvscope: begin\n",
    "// uvscope: end\n",
    "羊",
    "\r",
    "1e99",
    " &a ",
    " *a ",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let start = random.usize(..=bytes.len());
    let end = (start + random.usize(..40)).min(bytes.len());
    match random.u8(..8) {
        0 => bytes.truncate(start),
        1 | 2 => _ = bytes.drain(start..end),
        3 => {
            let (copy, to) = (bytes[start..end].to_vec(), random.usize(..=bytes.len()));
            bytes.splice(to..to, copy);
        }
        _ => _ = bytes.splice(start..start, PIECES[random.usize(..PIECES.len())].bytes()),
    }
}

/// Whether it got as far as GLSL 440.
fn exercise(path: &std::path::Path, bytes: &[u8], pass: Pass) -> bool {
    let (Ok(shader), tuning) = (try_load(path, bytes), Tuning::default()) else { return false };
    for patch in fix::candidates(&shader, &tuning, fix::Options { pass, ..Default::default() }).unwrap_or_default() {
        _ = patch.load().map(|patched| fix::candidates(&patched, &tuning, Default::default()));
    }
    shader.lower(&tuning, Instruments::default()).map_err(|error| error.to_string()).is_ok()
}

/// `UVSCOPE_MUTATIONS` asks for a longer run.
#[test]
fn mutated_shaders_give_a_result_or_a_diagnostic() {
    let count = std::env::var("UVSCOPE_MUTATIONS").map_or(600, |count| count.parse().unwrap());
    let (paths, mut lowered, mut panicked) = (shaders_in("broken"), 0, Vec::new());
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let path = &paths[random.usize(..paths.len())];
        let mut bytes = fs::read(path).unwrap();
        (0..random.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
        let pass = [Pass::Uniform, Pass::Vertex, Pass::Region][random.usize(..3)];
        match std::panic::catch_unwind(|| exercise(path, &bytes, pass)) {
            Ok(is_lowered) => lowered += u64::from(is_lowered),
            Err(_) => panicked.push(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }
    assert!(panicked.is_empty(), "{} panicked, such as {:#?}", panicked.len(), &panicked[..panicked.len().min(8)]);
    assert!((count / 10..count).contains(&lowered), "{lowered} of {count} were lowered");
}
