//! What the colour channels hold where a texel is not opaque.

use image::RgbaImage;

pub fn premultiply(image: &mut RgbaImage) {
    for [r, g, b, a] in image.as_chunks_mut().0 {
        for channel in [r, g, b] {
            *channel = ((u16::from(*channel) * u16::from(*a) + 127) / 255) as u8;
        }
    }
}

/// Gives each transparent texel the colour of the nearest visible one, so that no filter or mipmap blends in black.
pub fn bleed(image: &mut RgbaImage) {
    let width = image.width() as usize;
    let texels = image.as_chunks_mut().0;
    // Distance in steps along rows and columns, which two sweeps in opposite directions find exactly.
    let mut distances: Vec<u16> = texels.iter().map(|texel| if texel[3] == 0 { u16::MAX } else { 0 }).collect();
    for _ in 0..2 {
        for start in (0..texels.len()).step_by(width) {
            for index in start..start + width {
                if distances[index] == 0 {
                    continue;
                }
                let before = [(start > 0).then(|| index - width), (index > start).then(|| index - 1)];
                for from in before.into_iter().flatten() {
                    if distances[from] < distances[index] - 1 {
                        distances[index] = distances[from] + 1;
                        let [r, g, b, _] = texels[from];
                        texels[index] = [r, g, b, 0];
                    }
                }
            }
        }
        texels.reverse();
        distances.reverse();
    }
}

/// Whether no channel exceeds its alpha. Straight art with black edges passes this too.
pub fn could_be_premultiplied(image: &RgbaImage) -> bool {
    image.as_chunks().0.iter().all(|&[r, g, b, a]| r.max(g).max(b) <= a)
}

/// Whether many faint texels have a colour nearly as high as their alpha.
///
/// In art that [`could_be_premultiplied`], straight colour would not follow alpha down like that.
pub fn colour_fades_with_alpha(image: &RgbaImage) -> bool {
    let follows = |&&[r, g, b, a]: &&[u8; 4]| (8..128).contains(&a) && r.max(g).max(b) > a / 2;
    image.as_chunks().0.iter().filter(follows).nth(32).is_some()
}
