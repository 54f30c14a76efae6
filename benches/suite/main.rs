//! Times each feature beside its floor or its best peer. `cargo bench -- NAME` runs the groups that match.

mod mesh;
mod packing;
mod support;

fn main() {
    let groups: &[(&str, fn())] = &[("packing", packing::run), ("mesh", mesh::run)];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, run) in groups {
        if wanted.is_empty() || wanted.iter().any(|wanted| name.contains(wanted)) {
            println!("\n## {name}");
            run();
        }
    }
}
