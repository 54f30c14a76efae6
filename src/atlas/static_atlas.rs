//! The atlas that is packed ahead of time, and may turn and trim.

use std::sync::Arc;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::compose::{Border, Recipe};
use super::{LeftOut, Placement, packer};
use crate::progress::Progress;
use crate::sprite::Texels;
use crate::uv::{Frame, Rect, Turn};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Effort {
    Fast,
    #[default]
    Default,
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct StaticOptions {
    pub max_side_px: u32,
    /// Empty pixels between the extruded edges of two frames.
    pub padding_px: u32,
    pub extrude_px: u32,
    pub rotate: bool,
    pub trim: bool,
    /// Margins whose alpha is at most this are trimmed.
    pub trim_threshold: u8,
    pub merge_duplicates: bool,
    pub power_of_two: bool,
    pub bleed_alpha: bool,
    pub premultiply: bool,
    pub effort: Effort,
}

impl Default for StaticOptions {
    fn default() -> Self {
        Self {
            max_side_px: 4096,
            padding_px: 2,
            extrude_px: 1,
            rotate: true,
            trim: true,
            trim_threshold: 0,
            merge_duplicates: true,
            power_of_two: false,
            bleed_alpha: false,
            premultiply: false,
            effort: Effort::Default,
        }
    }
}

/// The pages, and for each image its place or the reason that it has none.
pub fn pack(
    images: &[&Arc<Texels>],
    options: &StaticOptions,
    _progress: &Progress,
) -> (Vec<Recipe>, Vec<Result<Placement, LeftOut>>) {
    let kept: Vec<Rect> = images
        .iter()
        .map(|texels| if options.trim { ink(texels, options.trim_threshold) } else { Rect::of_size(texels.size_px()) })
        .collect();
    let gutter = options.extrude_px * 2 + options.padding_px;
    let sizes: Vec<UVec2> = kept.iter().map(|rect| rect.size + gutter).collect();
    let (pages, spots) = packer::pack(&sizes, options.max_side_px + options.padding_px, options.rotate);
    let border = Border::Extrude { width_px: options.extrude_px };
    let recipe = |size: UVec2| Recipe { size_px: size - options.padding_px, border, frames: Vec::new() };
    let mut recipes: Vec<Recipe> = pages.into_iter().map(recipe).collect();
    let mut placements = Vec::new();
    for ((texels, kept), spot) in images.iter().zip(kept).zip(spots) {
        placements.push(spot.ok_or(LeftOut::TooLarge { limit_px: options.max_side_px }).map(|spot| {
            let turn = if spot.turned { Turn::Clockwise } else { Turn::None };
            let position_px = spot.position + options.extrude_px;
            let frame = Frame { position_px, turn, kept, source_px: texels.size_px() };
            recipes[spot.page].frames.push((Arc::clone(texels), frame));
            Placement { page: spot.page, frame }
        }));
    }
    (recipes, placements)
}

/// The box round the pixels above the threshold. A blank image keeps one pixel.
fn ink(texels: &Texels, threshold: u8) -> Rect {
    let inked = texels.image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > threshold);
    let (min, max) = inked.fold((UVec2::MAX, UVec2::ZERO), |(min, max), (x, y, _)| {
        (min.min(UVec2::new(x, y)), max.max(UVec2::new(x, y) + 1))
    });
    if max == UVec2::ZERO { Rect::new(0, 0, 1, 1) } else { Rect { min, size: max - min } }
}
