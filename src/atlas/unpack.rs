//! Writes sprites as one PNG each, under names that are safe on every system.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{export, names};
use crate::disk::FileError;
use crate::progress::Progress;
use crate::sprite::{Sprite, codec};

/// Writes each sprite below the folder, with straight alpha. Returns their paths below it, all different.
pub fn unpack(sprites: &[Sprite], folder: &Path, progress: &Progress) -> Result<Vec<String>, FileError> {
    let mut files: Vec<String> = sprites.iter().map(|sprite| safe_path(&sprite.name)).collect();
    // Windows and macOS do not tell letter cases apart.
    for (index, file) in names::renames(files.iter().map(String::as_str), str::to_lowercase) {
        files[index] = file;
    }
    let paths: Vec<PathBuf> = files.iter().map(|file| folder.join(file)).collect();
    export::protect_inputs(sprites, paths.iter())?;
    progress.expect(sprites.len());
    sprites.par_iter().zip(&paths).filter(|_| !progress.is_cancelled()).try_for_each(|(sprite, path)| {
        codec::write_png(path, &sprite.texels.straight()).inspect(|()| progress.advance(1))
    })?;
    Ok(files)
}

/// A relative path that ends in `.png` and never leads upwards.
fn safe_path(name: &str) -> String {
    let (stem, extension) = names::split_extension(name);
    let mut parts: Vec<String> =
        stem.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).map(safe_part).collect();
    let file = parts.pop().unwrap_or_else(|| "_".into());
    // A folder must not take the name of a file.
    let folders = parts.into_iter().map(|part| part.clone() + if codec::is_image(part.as_ref()) { "_/" } else { "/" });
    folders.collect::<String>() + &file + if extension.eq_ignore_ascii_case(".png") { extension } else { ".png" }
}

/// One name in a path, without what Windows forbids or what would hide the file.
fn safe_part(part: &str) -> String {
    const MAX_BYTES: usize = 200;
    let part = &part[..part.floor_char_boundary(MAX_BYTES)];
    let mut safe = part.replace(|c: char| c.is_control() || r#"<>:"|?*"#.contains(c), "_");
    let device = safe.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = matches!(device.as_bytes(), [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']);
    if is_port || matches!(&*device, "" | "CON" | "PRN" | "AUX" | "NUL") {
        safe.insert(0, '_');
    }
    if safe.ends_with(['.', ' ']) {
        safe.push('_');
    }
    safe
}
