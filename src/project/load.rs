//! Turns dropped or named paths into sprites. One bad file never stops the others.

use std::path::{Path, PathBuf};
use std::sync::Once;

use foldhash::HashSet;
use rayon::prelude::*;

use crate::atlas::format::{self, ReadError};
use crate::atlas::grid::Grid;
use crate::atlas::import::{AtlasFile, Budget};
use crate::atlas::names;
use crate::disk::FileError;
use crate::progress::Progress;
use crate::sprite::{MAX_DECODED_BYTES, Sprite, codec};

pub use crate::atlas::import::Loaded;

/// With this much decoded, the headers are read to see whether the whole will fit. Smaller loads are spared that.
const FORECAST_AFTER_BYTES: u64 = 128 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Cuts every loose image into the cells of this grid.
    pub grid: Option<Grid>,
    /// Passes over the pages that we packed, and over their descriptors unless they are named directly.
    pub skip_own_atlases: bool,
}

/// A file to read, and the name that a sprite from it gets.
#[derive(Clone, Debug)]
pub struct Found {
    pub path: PathBuf,
    pub name: String,
}

/// Each named file, and the wanted files below each folder. Hidden entries are passed over.
pub fn find(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool, problems: &mut Vec<FileError>) -> Vec<Found> {
    let mut found = Vec::new();
    for root in paths {
        if !root.is_dir() {
            let name = root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned();
            found.push(Found { path: root.clone(), name });
            continue;
        }
        let first = found.len();
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in walkdir::WalkDir::new(root).follow_links(true).into_iter().filter_entry(visible) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && wanted(entry.path()) => {
                    let below = entry.path().strip_prefix(root).unwrap_or(entry.path());
                    let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).collect();
                    found.push(Found { name: parts.join("/"), path: entry.path().into() });
                }
                Ok(_) => {}
                // Everything behind a link loop has been seen already.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    problems.push(FileError::new(error.path().unwrap_or(root), cause));
                }
            }
        }
        found[first..].par_sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name).then(a.name.cmp(&b.name)));
    }
    found
}

/// Whether the extension is that of an image or of an atlas descriptor.
pub fn is_sprite_source(path: &Path) -> bool {
    codec::is_image(path) || format::is_descriptor(path)
}

/// Loads images, atlases, and those below folders. No two of the sprites have one name.
pub fn sprites(paths: &[PathBuf], progress: &Progress) -> Loaded {
    sprites_with(paths, Options::default(), progress)
}

pub fn sprites_with(paths: &[PathBuf], options: Options, progress: &Progress) -> Loaded {
    let mut loaded = Loaded::default();
    let sources = sources(paths, options, &mut loaded);
    let budget = Budget::default();
    budget.spend(sources.iter().map(Source::least_sprites).sum(), 0);
    progress.expect(sources.len());
    let (images, forecast) = (Vec::from_iter(sources.iter().filter_map(Source::image_path)), Once::new());
    let is_within_limits = || {
        if budget.spent_bytes() >= FORECAST_AFTER_BYTES {
            forecast.call_once(|| {
                let bytes = images.iter().map(|path| codec::decoded_bytes(path)).sum();
                budget.spend(0, if bytes > MAX_DECODED_BYTES { bytes } else { 0 });
            });
        }
        budget.exceeded().is_none()
    };
    let parts: Vec<Loaded> = sources
        .into_par_iter()
        .filter(|_| is_within_limits() && !progress.is_cancelled())
        .map(|source| {
            let part = match source {
                Source::Image(found) => image(found, options, &budget).unwrap_or_else(Loaded::failed),
                Source::Atlas(atlas) => atlas.cut(&budget),
            };
            progress.advance(1);
            part
        })
        .collect();
    if let Some(cause) = budget.exceeded() {
        loaded.problems.push(FileError::new(&paths[0], cause));
        return loaded;
    }
    parts.into_iter().for_each(|part| loaded.append(part));
    rename_namesakes(&mut loaded);
    loaded
}

enum Source {
    Image(Found),
    Atlas(AtlasFile),
}

impl Source {
    fn image_path(&self) -> Option<PathBuf> {
        if let Self::Image(found) = self { Some(found.path.clone()) } else { None }
    }

    fn least_sprites(&self) -> usize {
        match self {
            Self::Image(_) => 1,
            Self::Atlas(atlas) => atlas.frame_count(),
        }
    }
}

/// What there is to decode: each file once, and no atlas's page as a loose image.
fn sources(paths: &[PathBuf], options: Options, loaded: &mut Loaded) -> Vec<Source> {
    let named: HashSet<&PathBuf> = paths.iter().collect();
    let mut waiting = find(paths, is_sprite_source, &mut loaded.problems);
    waiting.reverse();
    // Resolving paths takes time, and one folder of plain images holds nothing twice.
    let may_repeat = paths.len() > 1 || waiting.iter().any(|found| format::is_descriptor(&found.path));
    let (mut sources, mut seen, mut pages) = (Vec::new(), HashSet::default(), HashSet::default());
    // The other descriptors of a set of pages, which count as named.
    let mut related = HashSet::default();
    while let Some(found) = waiting.pop() {
        if may_repeat && !seen.insert(identity(&found.path)) {
            continue;
        }
        if !format::is_descriptor(&found.path) {
            sources.push(Source::Image(found));
            continue;
        }
        let is_named = named.contains(&found.path) || related.contains(&found.path);
        match AtlasFile::open(&found.path) {
            Ok(atlas) => {
                pages.extend(atlas.page_files().map(identity));
                if options.skip_own_atlases && !is_named && atlas.page_files().any(codec::is_packed_page) {
                    loaded.skipped.push(found.path);
                    continue;
                }
                for path in atlas.related_files().rev() {
                    waiting.push(Found { path: path.clone(), name: String::new() });
                    related.insert(path);
                }
                sources.push(Source::Atlas(atlas));
            }
            Err(ReadError::NotAnAtlas(_)) if !is_named => {}
            Err(error) => loaded.problems.push(FileError::new(found.path, error)),
        }
    }
    if !pages.is_empty() {
        sources.retain(|source| !matches!(source, Source::Image(found) if pages.contains(&identity(&found.path))));
    }
    sources
}

fn identity(path: &Path) -> PathBuf {
    std::fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

fn image(Found { path, name }: Found, options: Options, budget: &Budget) -> Result<Loaded, FileError> {
    if options.skip_own_atlases && codec::is_packed_page(&path) {
        return Ok(Loaded { skipped: vec![path], ..Loaded::default() });
    }
    let image = codec::read(&path)?;
    budget.spend(0, image.len() as u64);
    let sprite = Sprite { file: Some(path), ..Sprite::new(name, image) };
    let Some(grid) = options.grid else { return Ok(Loaded { sprites: vec![sprite], ..Loaded::default() }) };
    let cells = grid.cut(&sprite);
    budget.spend(cells.sprites.len().saturating_sub(1), sprite.texels.image.len() as u64);
    Ok(cells)
}

fn rename_namesakes(loaded: &mut Loaded) {
    for (index, name) in names::renames(loaded.sprites.iter().map(|sprite| &*sprite.name), str::to_owned) {
        let sprite = &mut loaded.sprites[index];
        let cause = format!("an earlier sprite is also named \"{}\", so this one is \"{name}\"", sprite.name);
        loaded.warnings.push(FileError::new(sprite.file.clone().unwrap_or_default(), cause));
        sprite.name = name;
    }
}
