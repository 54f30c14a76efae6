//! Pixels that never change, with an identity that caches can key on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::UVec2;
use image::RgbaImage;

use crate::uv::Rect;

pub struct Texels {
    id: u64,
    pub image: RgbaImage,
    /// Whether colour is stored multiplied by alpha.
    pub premultiplied: bool,
}

impl Texels {
    /// Pixels with straight alpha.
    pub fn new(image: RgbaImage) -> Arc<Self> {
        Self::with_alpha(image, false)
    }

    pub fn with_alpha(image: RgbaImage, premultiplied: bool) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), image, premultiplied })
    }

    /// Never given to other pixels in this process.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn size_px(&self) -> UVec2 {
        self.image.dimensions().into()
    }

    /// The pixels in one rectangle, which must lie inside the image.
    pub fn cropped(&self, rect: Rect) -> RgbaImage {
        let (start, length) = (rect.min.x as usize * 4, rect.size.x as usize * 4);
        let rows = self.image.chunks_exact(self.image.width() as usize * 4).skip(rect.min.y as usize);
        let mut bytes = Vec::with_capacity(rect.area() as usize * 4);
        for row in rows.take(rect.size.y as usize) {
            bytes.extend_from_slice(&row[start..start + length]);
        }
        RgbaImage::from_raw(rect.size.x, rect.size.y, bytes).expect("the rectangle lies inside")
    }

    /// The pixels as an image file holds them: with straight alpha.
    pub fn straight(&self) -> std::borrow::Cow<'_, RgbaImage> {
        if !self.premultiplied {
            return std::borrow::Cow::Borrowed(&self.image);
        }
        let mut image = self.image.clone();
        for image::Rgba([r, g, b, a]) in image.pixels_mut().filter(|pixel| pixel[3] > 0) {
            let alpha = u32::from(*a);
            for channel in [r, g, b] {
                *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
        std::borrow::Cow::Owned(image)
    }
}

impl std::fmt::Debug for Texels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texels #{} {}", self.id, self.size_px())
    }
}
