//! `uvscope fence`

use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::{Outcome, terminal};
use crate::disk::{self, FileError};
use crate::mesh::fence::{self, Fence, FenceError, FenceSettings, Preset};

const EXAMPLES: &str = "\
Examples:
  uvscope fence route.csv -o route.obj --height 2
  uvscope fence yard.csv -o yard.obj --closed
  uvscope fence --preset spiral -o spiral.obj";

/// Build a wall along a path, with u running by distance
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A table with a row for each point: x, y and an optional elevation
    #[arg(value_name = "POINTS.csv", required_unless_present = "preset")]
    points: Option<PathBuf>,
    /// Use a built-in path instead of a file
    #[arg(long, conflicts_with = "points")]
    preset: Option<Preset>,
    /// The OBJ file to write, with Y up
    #[arg(short, long, value_name = "OUT.obj")]
    output: PathBuf,
    /// The wall's height, in the path's units
    #[arg(long, value_name = "H", default_value_t = FenceSettings::default().height, allow_negative_numbers = true)]
    height: f64,
    /// Join the last point to the first
    #[arg(long)]
    closed: bool,
    /// Run u from 0 to 1 on every segment, which squeezes arrows unevenly
    #[arg(long)]
    u_per_segment: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let output = args.output.display();
    match disk::extension(&args.output).as_str() {
        "obj" => {}
        "png" => bail!("{output}: a picture of the fence cannot be drawn yet; write an .obj file"),
        _ => bail!("{output}: the output's name must end in .obj"),
    }
    let (points, closed) = match &args.points {
        Some(path) => {
            ensure!(!disk::is_same_file(path, &args.output), "{output}: the output would replace the path's own file");
            (fence::read_path(path)?, args.closed)
        }
        None => {
            let preset = args.preset.unwrap_or_default();
            (preset.points(), args.closed || preset.is_closed())
        }
    };
    let settings =
        FenceSettings { points, closed, height: args.height, u_per_segment: args.u_per_segment, ..Default::default() };
    let fence = Fence::new(&settings).map_err(|error| match &args.points {
        Some(path) if error != FenceError::BadHeight => anyhow::Error::from(FileError::new(path, error)),
        _ => error.into(),
    })?;
    disk::write(&args.output, fence.to_obj().as_bytes())?;
    terminal::output(format!("{output}: {} triangles, {:.3} long\n", 2 * fence.segments.len(), fence.length))?;
    Ok(Outcome::Fine)
}
