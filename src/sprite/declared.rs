//! What an atlas says of a frame for its engine's sake. An export hands it on.

use std::sync::Arc;

use super::{Filter, Sampling};

#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// libGDX's filters for the page, as written: the one that minifies, a comma, and the one that magnifies.
    pub filters: Option<Arc<str>>,
    /// The page's pixels for each of the game's units.
    pub scale: Option<f64>,
    /// libGDX's number for it among the frames of one name. The sprite's name ends in it.
    pub index: Option<u32>,
    /// libGDX's room round a nine-patch's content: left, right, top, bottom, or -1 for none.
    pub content_padding_px: Option<[i32; 4]>,
    /// Whether its atlas has durations, tags or lists of frames, which are not read.
    pub is_animated: bool,
}

impl Declared {
    /// The filters count as nearest only if neither blends texels.
    pub fn sampling(&self) -> Option<Sampling> {
        let filters = self.filters.as_ref()?.to_lowercase();
        let is_nearest = |name: &str| name.trim().trim_start_matches("mipmap").starts_with("nearest");
        let filter = if filters.split(',').all(is_nearest) { Filter::Nearest } else { Filter::Linear };
        Some(Sampling { filter, mipmaps: filters.starts_with("mipmap"), ..Sampling::default() })
    }
}
