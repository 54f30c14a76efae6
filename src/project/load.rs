//! Turns dropped or named paths into sprites. One bad file never stops the others.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::disk::FileError;
use crate::progress::Progress;
use crate::sprite::{self, Sprite, codec};

#[derive(Debug, Default)]
pub struct Loaded {
    /// In argument order, and a folder's in natural name order.
    pub sprites: Vec<Sprite>,
    /// Files that could not be read.
    pub problems: Vec<FileError>,
    /// Oddities in files that were read all the same.
    pub warnings: Vec<FileError>,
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
        found[first..].sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name).then(a.name.cmp(&b.name)));
    }
    found
}

/// Loads image files and the images below folders.
pub fn sprites(paths: &[PathBuf], progress: &Progress) -> Loaded {
    let mut loaded = Loaded::default();
    let found = find(paths, codec::is_image, &mut loaded.problems);
    if found.len() > sprite::MAX_SPRITES {
        let cause = format!("{} images are past the limit of {} sprites", found.len(), sprite::MAX_SPRITES);
        loaded.problems.push(FileError::new(&paths[0], cause));
        return loaded;
    }
    progress.expect(found.len());
    let decoded_bytes = AtomicU64::new(0);
    let within_limit = || decoded_bytes.load(Relaxed) <= sprite::MAX_DECODED_BYTES;
    let results: Vec<_> = found
        .into_par_iter()
        .filter(|_| within_limit() && !progress.is_cancelled())
        .map(|Found { path, name }| {
            let image = codec::read(&path);
            progress.advance(1);
            let image = image?;
            decoded_bytes.fetch_add(image.len() as u64, Relaxed);
            Ok(Sprite { file: Some(path), ..Sprite::new(name, image) })
        })
        .collect();
    if !within_limit() {
        loaded.problems.push(FileError::new(&paths[0], "the images are past the limit of 8 GiB decoded"));
        return loaded;
    }
    for result in results {
        match result {
            Ok(sprite) => loaded.sprites.push(sprite),
            Err(problem) => loaded.problems.push(problem),
        }
    }
    loaded
}
