//! Each command as a whole process, on a small input, the usual one and ten times that.

use crate::inputs;
use crate::support::{UVSCOPE, growth_header, growth_row, process};

const COMMANDS: &[(&str, &str)] = &[
    ("`render`, ripple", "render IN/sprites --shader ripple --sprite 0/1.png --view normalized -o IN/picture.png"),
    ("`check`, ripple", "check ripple --sprites IN/sprites"),
    ("`check`, plain, static atlas", "check plain --sprites IN/sprites --atlas static"),
    ("`fix`, ripple", "fix ripple --sprites IN/sprites"),
    ("`pack`", "pack IN/sprites -o IN/packed/atlas.atlas"),
    ("`unpack`", "unpack IN/packed/atlas.atlas -o IN/unpacked"),
    ("`mesh`", "mesh IN/model.obj"),
    ("`mesh --render`", "mesh IN/model.obj --render IN/picture.png"),
    ("`fence` to OBJ", "fence IN/path.csv -o IN/fence.obj"),
    ("`fence` to PNG", "fence IN/path.csv -o IN/picture.png"),
];

pub fn run() {
    let folders = inputs::of_each_size();
    growth_header();
    for (name, command) in COMMANDS {
        let figures = folders.each_ref().map(|folder| {
            let args: Vec<String> =
                command.split(' ').map(|arg| arg.replace("IN", folder.path().to_str().unwrap())).collect();
            process(2, UVSCOPE, &args)
        });
        growth_row(name, figures);
    }
}
