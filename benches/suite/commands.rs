//! Each command as a whole process, on a small input, the usual one and ten times that.

use crate::support::{UVSCOPE, process, sprite_folder};

pub fn run() {
    let folders = [13, 1302, 13_020].map(sprite_folder);
    let out = tempfile::tempdir().unwrap();
    let commands = [
        "render IN --shader ripple --sprite 0/1.png --view normalized -o OUT/picture.png",
        "check ripple --sprites IN",
        "check plain --sprites IN --atlas static",
        "fix ripple --sprites IN",
        "pack IN -o OUT/atlas.atlas",
        "unpack OUT/atlas.atlas -o OUT/sprites",
    ];
    println!("\n| ms / peak MiB | 13 sprites | 1,302 | 13,020 | Ten times costs |\n| --- | --- | --- | --- | --- |");
    for command in commands {
        let [small, usual, large] = std::array::from_fn(|size| {
            let (input, output) = (folders[size].path().to_str().unwrap(), out.path().join(size.to_string()));
            let args: Vec<String> = command
                .split(' ')
                .map(|arg| arg.replace("OUT", output.to_str().unwrap()).replace("IN", input))
                .collect();
            process(if size == 2 { 1 } else { 2 }, UVSCOPE, &args)
        });
        let name: Vec<&str> = command
            .split(' ')
            .filter(|word| ["render", "check", "fix", "pack", "unpack", "plain", "ripple", "static"].contains(word))
            .collect();
        let cells = [small, usual, large].map(|(ms, mib)| format!("{ms:.0} / {mib:.0}")).join(" | ");
        println!("| {} | {cells} | {:.1}× / {:.1}× |", name.join(", "), large.0 / usual.0, large.1 / usual.1);
    }
}
