//! Copies sprites onto a page, with the border that each kind of atlas gives them.

use std::sync::Arc;

use glam::{IVec2, UVec2, ivec2};
use image::RgbaImage;

use crate::sprite::Texels;
use crate::uv::Frame;

/// What surrounds each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    /// The edge pixels repeated outwards, corners included.
    Extrude { width_px: u32 },
    /// Cocos's one-pixel copy of each edge. Only small textures get the corners.
    CocosBleed,
}

/// Everything that decides a page's pixels.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub size_px: UVec2,
    pub border: Border,
    pub frames: Vec<(Arc<Texels>, Frame)>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        let key = |(texels, frame): &(Arc<Texels>, Frame)| (texels.id(), *frame);
        (self.size_px, self.border) == (other.size_px, other.border)
            && self.frames.iter().map(key).eq(other.frames.iter().map(key))
    }
}

impl Recipe {
    pub fn compose(&self) -> Arc<Texels> {
        let mut page = RgbaImage::new(self.size_px.x, self.size_px.y);
        for (texels, frame) in &self.frames {
            let (width, corners) = match self.border {
                Border::Extrude { width_px } => (width_px as i32, true),
                Border::CocosBleed => (1, frame.source_px.min_element() <= 8),
            };
            let rect = frame.on_page();
            let (min, last) = (rect.min.as_ivec2(), rect.max().as_ivec2() - 1);
            let (from, to) = ((min - width).max(IVec2::ZERO), (last + width).min(self.size_px.as_ivec2() - 1));
            for y in from.y..=to.y {
                for x in from.x..=to.x {
                    let inside = ivec2(x, y).clamp(min, last);
                    if corners || inside.x == x || inside.y == y {
                        let source = frame.sprite_from_page(inside.as_vec2() + 0.5).as_uvec2();
                        page[(x as u32, y as u32)] = texels.image[(source.x, source.y)];
                    }
                }
            }
        }
        Texels::new(page)
    }
}
