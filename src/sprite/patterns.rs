//! Generated images that stand in for textures that the user has not given.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Vec4, uvec2};
use image::{Rgba, RgbaImage};

use super::Texels;

const SIDE_PX: u32 = 128;

/// Cloudy noise that tiles, with each of the four channels different and reaching from 0 to 255.
pub fn noise() -> &'static Arc<Texels> {
    nth_noise(0)
}

/// Another noise for each of a shader's textures. With the same one, their difference would be nothing.
pub fn nth_noise(index: usize) -> &'static Arc<Texels> {
    static NOISES: [OnceLock<Arc<Texels>>; 16] = [const { OnceLock::new() }; 16];
    NOISES[index % NOISES.len()].get_or_init(|| Texels::new(clouds(1 + 2 * (index % NOISES.len()) as u64)))
}

/// Opaque noise. A flat screen would hide refraction.
pub fn screen_noise() -> &'static Arc<Texels> {
    static NOISE: LazyLock<Arc<Texels>> = LazyLock::new(|| {
        let mut image = clouds(2);
        image.pixels_mut().for_each(|pixel| pixel[3] = 255);
        Texels::new(image)
    });
    &NOISE
}

fn clouds(seed: u64) -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(seed);
    let octaves = [(4u32, 0.55), (8, 0.3), (32, 0.15)].map(|(cells, weight)| {
        let corners: Vec<Vec4> = (0..cells * cells).map(|_| Vec4::from_array([(); 4].map(|()| random.f32()))).collect();
        (cells, weight, corners)
    });
    RgbaImage::from_fn(SIDE_PX, SIDE_PX, |x, y| {
        let octave = |(cells, weight, corners): &(u32, f32, Vec<Vec4>)| {
            let at = (uvec2(x, y) * cells).as_vec2() / SIDE_PX as f32;
            let corner = |dx, dy| corners[((at.y as u32 + dy) % cells * cells + (at.x as u32 + dx) % cells) as usize];
            let t = at.fract() * at.fract() * (3.0 - 2.0 * at.fract());
            corner(0, 0).lerp(corner(1, 0), t.x).lerp(corner(0, 1).lerp(corner(1, 1), t.x), t.y) * *weight
        };
        let stretched = (octaves.iter().map(octave).sum::<Vec4>() - 0.5) * 1.9 + 0.5;
        Rgba((stretched * 255.0).to_array().map(|channel| channel as u8))
    })
}
