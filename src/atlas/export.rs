//! Packs sprites and writes the pages with their descriptors.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::compose::Recipe;
use super::format::{Descriptor, Format, Region, Sheet};
use super::import::AtlasFile;
use super::names;
use super::static_atlas::{self, Effort, StaticOptions};
use crate::disk::{self, FileError};
use crate::progress::Progress;
use crate::sprite::{Declared, Sprite, codec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportOptions {
    pub packing: StaticOptions,
    /// Whether to refuse sprites that need a second page.
    pub single_page: bool,
    /// Whether `hero.png` is written as `hero`.
    pub strip_extensions: bool,
}

/// The inspected atlas's defaults with alpha bleeding, without which linear filtering darkens edges.
impl Default for ExportOptions {
    fn default() -> Self {
        let packing = StaticOptions { bleed_alpha: true, ..StaticOptions::default() };
        Self { packing, single_page: false, strip_extensions: false }
    }
}

#[derive(Debug, Default)]
pub struct Exported {
    pub descriptors: Vec<PathBuf>,
    /// Each page's image and its size.
    pub pages: Vec<(PathBuf, glam::UVec2)>,
    pub warnings: Vec<FileError>,
}

/// Writes the descriptor at `path`, and beside it `NAME.png`, `NAME-1.png` and so on.
///
/// Nothing is written unless every sprite has a place and every file may be replaced.
pub fn export(
    sprites: &[Sprite],
    options: &ExportOptions,
    format: Format,
    path: &Path,
    progress: &Progress,
) -> Result<Exported, FileError> {
    let fail = |cause: &str| Err(FileError::new(path, cause));
    if sprites.is_empty() {
        return fail("there are no sprites to pack");
    }
    if path.is_dir() || codec::is_image(path) {
        return fail("name the descriptor, such as atlas.json; the pages are written beside it");
    }
    if path.file_name().and_then(|name| name.to_str()).is_none_or(|name| format.storable(name) != name) {
        return fail("this format cannot store the name of the page");
    }
    let mut exported = Exported::default();
    let mut warn = |cause| exported.warnings.push(FileError::new(path, cause));
    let names = stored_names(sprites, options, format, &mut warn);
    let (recipes, sheets) = lay_out(sprites, names, options, format, path, progress)?;
    warn_of_losses(sprites, &sheets[0], format, warn);
    exported.pages = (0..).zip(&recipes).map(|(page, recipe)| (page_path(path, page), recipe.size_px)).collect();
    let descriptors = descriptors(sheets, format, path);
    exported.descriptors = descriptors.iter().map(|(path, _)| path.clone()).collect();
    let mut targets = exported.pages.iter().map(|(path, _)| path).chain(&exported.descriptors);
    protect_inputs(sprites, targets.clone())?;
    protect_bystanders(&exported)?;
    // Failing half-way would leave new pages under an old descriptor.
    if let Some(locked) = targets.find(|path| path.metadata().is_ok_and(|file| file.permissions().readonly())) {
        return Err(FileError::new(locked, "the file is read-only"));
    }

    let level = match options.packing.effort {
        Effort::Fast | Effort::Default => 1,
        Effort::Best => 8,
    };
    progress.expect(recipes.len());
    let mut files = Vec::new();
    for (recipe, (page, _)) in recipes.iter().zip(&exported.pages) {
        files.push((page, codec::encode_page(&recipe.compose().image, level)));
        progress.advance(1);
        if progress.is_cancelled() {
            return fail("cancelled");
        }
    }
    // The first descriptor goes last, so that whoever watches it finds the rest in place.
    files.extend(descriptors.iter().rev().map(|(path, descriptor)| (path, format.write(descriptor))));
    files.iter().try_for_each(|(path, bytes)| disk::write(path, bytes))?;

    let stale = (recipes.len()..).map(|page| page_path(path, page)).take_while(|page| codec::is_packed_page(page));
    exported.warnings.extend(stale.map(|page| FileError::new(page, "left from an earlier run, and no longer used")));
    Ok(exported)
}

/// The sprites' names as the format can hold them, still all different.
fn stored_names(
    sprites: &[Sprite],
    options: &ExportOptions,
    format: Format,
    mut warn: impl FnMut(String),
) -> Vec<String> {
    let wanted = sprites.iter().map(|sprite| match options.strip_extensions {
        true => names::split_extension(&sprite.name).0,
        false => &sprite.name,
    });
    let mut stored: Vec<String> = wanted.clone().map(|name| format.storable(name)).collect();
    for (index, name) in names::renames(stored.iter().map(String::as_str), str::to_owned) {
        stored[index] = name;
    }
    for (wanted, stored) in wanted.zip(&stored).filter(|(wanted, stored)| wanted != stored) {
        warn(format!("\"{wanted}\" is taken or cannot be stored in this format, and is written as \"{stored}\""));
    }
    stored
}

/// Says what the inputs' atlases declared and the written one does not.
fn warn_of_losses(sprites: &[Sprite], written: &Sheet, format: Format, mut warn: impl FnMut(String)) {
    let is_libgdx = format == Format::Libgdx;
    let written_scale = written.scale.filter(|_| format.holds_scale()).unwrap_or(1.0);
    type Test<'a> = &'a dyn Fn(&Declared) -> bool;
    let losses: [(&str, Test); 4] = [
        ("filters", &|each| is_libgdx && each.filters.is_some() && each.filters != written.filters),
        ("scale", &|each| each.scale.is_some_and(|scale| scale != written_scale)),
        ("content padding", &|each| !is_libgdx && each.content_padding_px.is_some()),
        ("animation data", &|each| each.is_animated),
    ];
    for (what, is_lost) in losses {
        if let Some(sprite) = sprites.iter().find(|sprite| sprite.declared().is_some_and(is_lost)) {
            let from = file_name(sprite.file.as_deref().unwrap_or(Path::new("")));
            warn(format!("this does not keep the {what} of {from}"));
        }
    }
}

fn lay_out(
    sprites: &[Sprite],
    names: Vec<String>,
    options: &ExportOptions,
    format: Format,
    path: &Path,
    progress: &Progress,
) -> Result<(Vec<Recipe>, Vec<Sheet>), FileError> {
    // Engines slice the frame as it lies, so a nine-slice sprite must be neither trimmed nor turned.
    let is_plain = |index: usize| sprites[index].borders_px.is_none();
    let packing =
        StaticOptions { rotate: options.packing.rotate && (0..sprites.len()).all(is_plain), ..options.packing };
    let images: Vec<_> = sprites.iter().map(|sprite| &sprite.texels).collect();
    let (recipes, slots) = static_atlas::pack_for_format(&images, is_plain, format.turn(), &packing, progress);
    if progress.is_cancelled() {
        return Err(FileError::new(path, "cancelled"));
    }
    if options.single_page && recipes.len() > 1 {
        let cause = format!("the sprites need {} pages of up to {} px a side", recipes.len(), packing.max_side_px);
        return Err(FileError::new(path, cause));
    }
    // Every page gets those of the first atlas among the inputs that has them.
    let declared = || sprites.iter().filter_map(Sprite::declared);
    let (filters, scale) = (declared().find_map(|each| each.filters.clone()), declared().find_map(|each| each.scale));
    let sheet = |(page, recipe): (usize, &Recipe)| Sheet {
        image: Some(file_name(&page_path(path, page))),
        size_px: Some(recipe.size_px),
        premultiplied: Some(packing.premultiply),
        filters: filters.clone(),
        scale,
        regions: Vec::new(),
    };
    let mut sheets: Vec<Sheet> = recipes.iter().enumerate().map(sheet).collect();
    for ((sprite, name), slot) in sprites.iter().zip(names).zip(slots) {
        let placed = slot.map_err(|why| {
            FileError::new(path, format!("\"{}\" does not fit a page: {why}; raise the page size", sprite.name))
        })?;
        let (pivot, borders_px, declared) =
            (sprite.pivot, sprite.borders_px, sprite.declared().cloned().unwrap_or_default());
        let region = Region { pivot, borders_px, declared, ..Region::new(name, placed.frame) };
        sheets[placed.page].regions.push(region);
    }
    Ok((recipes, sheets))
}

/// One descriptor for all pages if the format allows, and else one each.
fn descriptors(sheets: Vec<Sheet>, format: Format, path: &Path) -> Vec<(PathBuf, Descriptor)> {
    if format.holds_several_pages() {
        return vec![(path.into(), Descriptor { sheets, related: Vec::new() })];
    }
    let pages = sheets.len();
    let descriptor = |(page, sheet): (usize, Sheet)| {
        let others = if page == 0 { 1..pages } else { 0..0 };
        let related = others.map(|other| file_name(&numbered(path, other))).collect();
        (numbered(path, page), Descriptor { sheets: vec![sheet], related })
    };
    sheets.into_iter().enumerate().map(descriptor).collect()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn numbered(path: &Path, page: usize) -> PathBuf {
    if page == 0 {
        return path.into();
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!("{stem}-{page}")).with_added_extension(path.extension().unwrap_or_default())
}

fn page_path(descriptor: &Path, page: usize) -> PathBuf {
    numbered(descriptor, page).with_extension("png")
}

/// Fails if one of the targets is a file that a sprite came from.
pub(super) fn protect_inputs<'a>(
    sprites: &[Sprite],
    targets: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), FileError> {
    let existing: Vec<_> = targets.filter_map(|target| Some((target.canonicalize().ok()?, target))).collect();
    if existing.is_empty() {
        return Ok(());
    }
    let pages = sprites.iter().filter_map(|sprite| Some(&*sprite.imported.as_ref()?.page_file));
    let inputs: foldhash::HashSet<&Path> =
        sprites.iter().filter_map(|sprite| sprite.file.as_deref()).chain(pages).collect();
    let inputs: BTreeSet<PathBuf> =
        Vec::from_iter(inputs).par_iter().filter_map(|input| input.canonicalize().ok()).collect();
    match existing.into_iter().find(|(target, _)| inputs.contains(target)) {
        Some((_, target)) => Err(FileError::new(target, "this is an input and is not replaced; choose another output")),
        None => Ok(()),
    }
}

/// Only the first descriptor was named by the user. Any other file is replaced only if it is part of an atlas.
fn protect_bystanders(exported: &Exported) -> Result<(), FileError> {
    let old: Vec<_> = exported.descriptors.iter().map(|path| AtlasFile::open(path).ok()).collect();
    let is_shared = |page: &Path| {
        let siblings = Format::ALL.map(|format| exported.descriptors[0].with_extension(format.extension()));
        let mut others =
            siblings.iter().filter(|path| **path != exported.descriptors[0]).flat_map(|path| AtlasFile::open(path));
        others.any(|other| other.page_files().any(|own| disk::is_same_file(own, page)))
    };
    let is_old_page = |page: &Path| {
        // One of our pages may belong to another descriptor with the same stem.
        codec::is_packed_page(page) && !is_shared(page)
            || old.iter().flatten().flat_map(AtlasFile::page_files).any(|old| disk::is_same_file(old, page))
    };
    let pages = exported.pages.iter().map(|(path, _)| path).filter(|page| page.exists() && !is_old_page(page));
    let others = exported.descriptors.iter().zip(&old).skip(1).filter(|(path, old)| path.exists() && old.is_none());
    match pages.chain(others.map(|(path, _)| path)).next() {
        Some(path) => Err(FileError::new(
            path,
            "this file is there already and would be overwritten, though it is no part of this atlas; choose another name",
        )),
        None => Ok(()),
    }
}
