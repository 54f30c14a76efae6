//! Atlas descriptors as text: one model, and a reader and a writer for each format.

mod aseprite;
mod cocos;
mod json;
mod libgdx;
mod region;
mod starling;

use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use serde::{Deserialize, Serialize};

pub use region::Region;

use crate::disk;
use crate::uv::Turn;

pub const EXTENSIONS: &[&str] = &["json", "plist", "atlas", "xml"];

const MAX_FILE_BYTES: u64 = 64 * disk::MIB;
const MAX_XML_DEPTH: usize = 64;

#[derive(Debug, Default)]
pub struct Descriptor {
    pub sheets: Vec<Sheet>,
    /// The file names of the descriptors of the set's other pages.
    pub related: Vec<String>,
}

/// What a descriptor says of one page.
#[derive(Debug, Default)]
pub struct Sheet {
    pub image: Option<String>,
    pub size_px: Option<UVec2>,
    pub premultiplied: Option<bool>,
    /// These two as in [`crate::sprite::Declared`].
    pub filters: Option<Arc<str>>,
    pub scale: Option<f64>,
    pub regions: Vec<Region>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// Some other file with the same extension.
    #[error("not an atlas descriptor: {0}")]
    NotAnAtlas(String),
    #[error("{0}")]
    Damaged(String),
}

impl From<String> for ReadError {
    fn from(cause: String) -> Self {
        Self::Damaged(cause)
    }
}

/// The formats that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// TexturePacker JSON with frames by name (.json)
    #[default]
    #[value(alias = "json", alias = "hash")]
    JsonHash,
    /// TexturePacker JSON with a list of frames (.json)
    #[value(alias = "array")]
    JsonArray,
    /// Phaser 3 multi-atlas (.json)
    #[value(alias = "phaser")]
    Phaser3,
    /// cocos2d property list, format 3 (.plist)
    #[value(alias = "plist3", alias = "cocos", alias = "cocos2d")]
    Plist,
    /// libGDX and Spine (.atlas)
    #[value(alias = "spine", alias = "gdx", alias = "atlas")]
    Libgdx,
    /// Starling and Sparrow (.xml)
    #[value(alias = "sparrow", alias = "xml")]
    Starling,
}

impl Format {
    pub const ALL: [Self; 6] =
        [Self::JsonHash, Self::JsonArray, Self::Phaser3, Self::Plist, Self::Libgdx, Self::Starling];

    /// The usual format for the path's extension.
    pub fn for_path(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.extension() == disk::extension(path))
    }

    /// Phaser 3 reads `rotated`, and then draws such a frame mirrored.
    pub fn turns_by_default(self) -> bool {
        self != Self::Phaser3
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::JsonHash | Self::JsonArray | Self::Phaser3 => "json",
            Self::Plist => "plist",
            Self::Libgdx => "atlas",
            Self::Starling => "xml",
        }
    }

    /// The way that its readers expect a turned frame to lie.
    pub fn turn(self) -> Turn {
        if self == Self::Libgdx { Turn::CounterClockwise } else { Turn::Clockwise }
    }

    pub fn holds_scale(self) -> bool {
        !matches!(self, Self::Plist | Self::Starling)
    }

    pub fn holds_several_pages(self) -> bool {
        matches!(self, Self::Phaser3 | Self::Libgdx)
    }

    /// The name, with `_` for whatever the format has no way to write.
    pub fn storable(self, name: &str) -> String {
        let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        match self {
            Self::JsonHash | Self::JsonArray | Self::Phaser3 => name.into(),
            Self::Plist | Self::Starling => name.replace(is_unprintable, "_"),
            Self::Libgdx if name.trim().is_empty() => "_".into(),
            Self::Libgdx => name.trim().replace(|c| c == ':' || is_unprintable(c), "_"),
        }
    }

    /// The descriptor's sheets must have their image, size and kind of alpha.
    pub fn write(self, descriptor: &Descriptor) -> Vec<u8> {
        match self {
            Self::JsonHash | Self::JsonArray | Self::Phaser3 => json::write(descriptor, self),
            Self::Plist => cocos::write(&descriptor.sheets[0]),
            Self::Libgdx => libgdx::write(&descriptor.sheets).into(),
            Self::Starling => starling::write(&descriptor.sheets[0]).into(),
        }
    }
}

/// Whether the name is one that a descriptor has. Unity wants Spine's to end in `.atlas.txt`.
pub fn is_descriptor(path: &Path) -> bool {
    let extension = disk::extension(path);
    EXTENSIONS.contains(&&*extension) || (extension == "txt" && disk::extension(&path.with_extension("")) == "atlas")
}

pub fn read(path: &Path) -> Result<Descriptor, ReadError> {
    parse(&disk::read(path, MAX_FILE_BYTES).map_err(|error| error.cause)?)
}

/// Tells the format by the content, since extensions are shared and get changed.
pub fn parse(bytes: &[u8]) -> Result<Descriptor, ReadError> {
    if bytes.starts_with(b"bplist") {
        return cocos::read_binary(bytes);
    }
    let (text, _, misencoded) = encoding_rs::UTF_8.decode(bytes);
    let descriptor = match text.trim_start().bytes().next() {
        None => Err(ReadError::NotAnAtlas("the file is empty".into())),
        Some(b'{') => json::read(&text),
        Some(b'<') if text.contains("<plist") => cocos::read(xml_body(&text)?),
        Some(b'<') => starling::read(xml_body(&text)?),
        Some(_) => libgdx::read(&text),
    }?;
    if misencoded {
        return Err(ReadError::Damaged("the text is not UTF-8; save it in that encoding".into()));
    }
    Ok(descriptor)
}

/// The XML from its declaration on, since some writers put a comment first. The parsers recurse, so depth is bounded.
fn xml_body(text: &str) -> Result<&str, ReadError> {
    let mut depth = 0_usize;
    // A value may hold `>` but never `<`, so a tag ends at the last `>` before the next one.
    for tag in text.split('<').skip(1).map(|rest| rest.rsplit_once('>').map_or(rest, |(tag, _)| tag)) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !tag.ends_with('/') {
            depth += 1;
        }
        if depth > MAX_XML_DEPTH {
            return Err(ReadError::NotAnAtlas(format!("elements nest past the limit of {MAX_XML_DEPTH}")));
        }
    }
    Ok(&text[text.find("<?xml ").unwrap_or(0)..])
}

/// A file that does not parse is a damaged atlas if it has the look of one, and otherwise somebody else's.
fn unparsed(has_the_look: bool, cause: String) -> ReadError {
    if has_the_look { ReadError::Damaged(cause) } else { ReadError::NotAnAtlas(cause) }
}

/// Exactly `N` numbers, between any braces, commas and spaces.
fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    number_list(text)?.try_into().ok()
}

fn number_list(text: &str) -> Option<Vec<f64>> {
    let words = text.split(|c: char| c.is_whitespace() || "{},".contains(c)).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite())).collect()
}
