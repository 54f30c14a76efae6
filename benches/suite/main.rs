//! Times each feature beside its floor or its best peer. `cargo bench -- NAME` runs the groups that match.

mod checking;
mod commands;
mod mesh;
mod packing;
mod support;
mod window;

fn main() {
    // SAFETY: no other thread exists yet.
    unsafe { uvscope::process::prepare() };
    if let Ok(kind) = std::env::var(window::CHILD) {
        return window::child(kind);
    }
    // SAFETY: no other thread exists yet. Compiled shaders from an earlier run must not be reused.
    unsafe { std::env::set_var("MESA_SHADER_CACHE_DISABLE", "true") };
    let groups: &[(&str, fn())] = &[
        ("checking", checking::run),
        ("window", window::run),
        ("commands", commands::run),
        ("packing", packing::run),
        ("mesh", mesh::run),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, run) in groups {
        if wanted.is_empty() || wanted.iter().any(|wanted| name.contains(wanted)) {
            println!("\n## {name}");
            run();
        }
    }
}
