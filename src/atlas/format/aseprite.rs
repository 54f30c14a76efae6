//! What Aseprite adds to the JSON that [`super::json`] reads.

use glam::DVec2;
use serde::Deserialize;

use super::Region;
use super::json::{Point, Rectangle};

#[derive(Deserialize)]
pub struct Slice {
    #[serde(default)]
    keys: Vec<Key>,
}

/// A slice from one frame on. Its centre and pivot are measured from its bounds.
#[derive(Deserialize)]
struct Key {
    frame: usize,
    bounds: Rectangle,
    center: Option<Rectangle>,
    pivot: Option<Point>,
}

pub fn is_app(app: &str) -> bool {
    let app = app.to_lowercase();
    app.contains("aseprite") || app.contains("libresprite")
}

/// The empty ring that the Inner Padding setting puts inside `frame`.
pub fn inner_padding(frame: DVec2, kept: DVec2) -> DVec2 {
    ((frame - kept) / 2.0).floor().max(DVec2::ZERO)
}

/// Takes pivots and nine-slice borders from the slices, where only one slice offers them.
pub fn apply_slices(slices: &[Slice], regions: &mut [Region]) {
    let only = |offers: fn(&Key) -> bool| {
        let mut offering = slices.iter().filter(|slice| slice.keys.iter().any(offers));
        offering.next().filter(|_| offering.next().is_none()).map_or(&[][..], |slice| &slice.keys)
    };
    let (pivots, centres) = (only(|key| key.pivot.is_some()), only(|key| key.center.is_some()));
    for (index, region) in regions.iter_mut().enumerate() {
        let current = |keys: &[Key]| keys.partition_point(|key| key.frame <= index).checked_sub(1);
        if let Some(Key { bounds, pivot: Some(pivot), .. }) = current(pivots).map(|key| &pivots[key]) {
            region.set_pivot(Some((bounds.min() + pivot.get()) / region.frame.source_px.as_dvec2()));
        }
        if let Some(Key { bounds, center: Some(centre), .. }) = current(centres).map(|key| &centres[key]) {
            region.set_centre(bounds.min() + centre.min(), centre.size());
        }
    }
}
