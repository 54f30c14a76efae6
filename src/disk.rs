//! Reading files under a size limit and writing them atomically, with errors that name the file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub const MIB: u64 = 1 << 20;

/// What went wrong with one file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: String,
}

impl FileError {
    pub fn new(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }
}

/// The file's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The path from the root, without following links. One that cannot be made so stays as it is.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// Reads a whole file, unless it is longer than the limit.
pub fn read(path: &Path, limit_bytes: u64) -> Result<Vec<u8>, FileError> {
    let too_long = || io::Error::other(format!("larger than the limit of {} MiB", limit_bytes / MIB));
    let read = || {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        if length > limit_bytes {
            return Err(too_long());
        }
        // Pipes report no length, and a file can grow while it is read.
        let mut bytes = Vec::with_capacity(length as usize + 1);
        file.take(limit_bytes + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit_bytes { Err(too_long()) } else { Ok(bytes) }
    };
    read().map_err(|error| FileError::new(path, error))
}

/// Replaces the file in one step, so that a failure leaves the old content whole.
///
/// Missing folders are made. An existing file keeps its permissions, and a link is written through.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&target).ok();
        match &existing {
            // Renaming onto a device or a pipe would replace it.
            Some(metadata) if !metadata.is_file() => return fs::write(&target, bytes),
            Some(metadata) if metadata.permissions().readonly() => {
                return Err(io::Error::other("the file is read-only"));
            }
            _ => {}
        }
        let folder = target.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        temporary.write_all(bytes)?;
        if let Some(metadata) = existing {
            temporary.as_file().set_permissions(metadata.permissions())?;
            temporary.as_file().sync_data()?;
        }
        temporary.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| FileError::new(path, format!("cannot be written: {error}")))
}

/// Whether both paths lead to one existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// Serde's own serializer fails on a path that is not UTF-8.
pub fn serialize_path<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
