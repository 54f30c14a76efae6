//! `uvscope pack`

use std::path::PathBuf;

use anyhow::Context;

use super::inputs::Inputs;
use super::options::{GridOptions, PackingOptions, either, set};
use super::{Outcome, terminal};
use crate::atlas::export::{ExportOptions, export};
use crate::atlas::format::Format;
use crate::atlas::static_atlas::Effort;
use crate::project::load;

/// Pack sprites into an atlas
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  uvscope pack sprites -o atlas.json
  uvscope pack sprites -o atlas.json --format phaser3 --page-size 2048 --power-of-two
  uvscope pack old.plist extra.png -o game.atlas --strip-extensions --effort best
  uvscope pack tiles.png --grid 16x16 --no-trim --no-rotate --extrude 2 -o tiles.xml")]
pub struct Args {
    /// Images, atlases, folders of them, or a project
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The descriptor to write: .json, .plist, .atlas or .xml. The pages go beside it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The descriptor's format [default: by the extension]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    format: Option<Format>,
    /// How hard to look for a small page and a small PNG [default: default]
    #[arg(long)]
    effort: Option<Effort>,
    /// Write "hero.png" as "hero"
    #[arg(long)]
    strip_extensions: bool,
    #[command(flatten)]
    packing: PackingOptions,
    /// Trim margins whose alpha is at most this [default: 0]
    #[arg(long, value_name = "ALPHA")]
    trim_threshold: Option<u8>,
    /// Give sprites with the same pixels a frame each
    #[arg(long)]
    keep_duplicates: bool,
    /// Make each side of a page a power of two
    #[arg(long, alias = "pot")]
    power_of_two: bool,
    /// Fail if the sprites need more than one page
    #[arg(long)]
    single_page: bool,
    /// Give transparent texels the nearest visible colour, against dark fringes (the default)
    #[arg(long, overrides_with = "no_bleed")]
    bleed: bool,
    /// Leave the colour of transparent texels as it is
    #[arg(long)]
    no_bleed: bool,
    /// Multiply colour by alpha
    #[arg(long)]
    premultiply: bool,
    #[command(flatten)]
    grid: GridOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let output = &args.output;
    let format = args.format.or_else(|| Format::for_path(output)).with_context(|| {
        format!("{}: end the name in .json, .plist, .atlas or .xml, or give --format", output.display())
    })?;
    let inputs = Inputs::open(&args.paths, load::Options { grid: args.grid.grid(), skip_own_atlases: true })?;
    if inputs.has_problems {
        return Ok(Outcome::Failed);
    }
    let mut document = inputs.document;
    document.make_unpackable(&args.packing.unpackable)?;
    let mut options = document.export_options();
    options.packing.rotate &= format.turns_by_default();
    args.apply(&mut options);
    let sprites = document.packable_sprites();
    let exported = terminal::with_progress("Packing", |progress| export(&sprites, &options, format, output, progress))?;
    exported.warnings.iter().for_each(terminal::warning);
    let pages = exported.pages.iter().map(|(path, size)| format!("{} ({}×{})\n", path.display(), size.x, size.y));
    let descriptors = exported.descriptors.iter().map(|path| format!("{}\n", path.display()));
    terminal::output(descriptors.chain(pages).collect::<String>())?;
    Ok(Outcome::Fine)
}

impl Args {
    fn apply(&self, options: &mut ExportOptions) {
        options.single_page |= self.single_page;
        options.strip_extensions |= self.strip_extensions;
        let packing = &mut options.packing;
        self.packing.apply(packing);
        set(&mut packing.effort, self.effort);
        set(&mut packing.trim_threshold, self.trim_threshold);
        set(&mut packing.bleed_alpha, either(self.bleed, self.no_bleed));
        packing.merge_duplicates &= !self.keep_duplicates;
        packing.power_of_two |= self.power_of_two;
        packing.premultiply |= self.premultiply;
    }
}
