//! Small pictures of the sprites in view, as egui's own textures.

use egui::{Color32, Pos2, Rect, TextureHandle, Ui, pos2, vec2};
use foldhash::HashMap;
use glam::{UVec2, uvec2};

use crate::sprite::Texels;

/// A power of two, like egui's font texture: a software driver compiles egui's shader again for any other kind.
const SIDE_PX: u32 = 64;
const SIDE_PT: f32 = 28.0;
const MAX_KEPT: usize = 512;

#[derive(Default)]
pub struct Thumbnails(HashMap<u64, TextureHandle>);

impl Thumbnails {
    pub fn paint(&mut self, ui: &Ui, centre: Pos2, texels: &Texels) {
        if self.0.len() > MAX_KEPT {
            self.0.clear();
        }
        let load = || ui.load_texture("thumbnail", shrunk(texels), egui::TextureOptions::LINEAR);
        let texture = self.0.entry(texels.id()).or_insert_with(load);
        let (rect, whole) =
            (Rect::from_center_size(centre, vec2(SIDE_PT, SIDE_PT)), Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)));
        ui.painter().image(texture.id(), rect, whole, Color32::WHITE);
    }
}

/// In the middle of a square. Four taps a pixel, so that the cost does not depend on the sprite's size.
fn shrunk(texels: &Texels) -> egui::ColorImage {
    let full = texels.size_px();
    let size = (full * SIDE_PX / full.max_element()).max(UVec2::ONE);
    let color = |[r, g, b, a]: [u8; 4]| match texels.premultiplied {
        true => Color32::from_rgba_premultiplied(r, g, b, a),
        false => Color32::from_rgba_unmultiplied(r, g, b, a),
    };
    let mut image = egui::ColorImage::filled([SIDE_PX as usize; 2], Color32::TRANSPARENT);
    for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y))) {
        let taps = [uvec2(1, 1), uvec2(3, 1), uvec2(1, 3), uvec2(3, 3)];
        let [a, b, c, d] = taps.map(|tap| color(texels.image[((at * 4 + tap) * full / (size * 4)).into()].0));
        image[(at + (SIDE_PX - size) / 2).as_usizevec2().into()] =
            a.lerp_to_gamma(b, 0.5).lerp_to_gamma(c.lerp_to_gamma(d, 0.5), 0.5);
    }
    image
}
