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
    // Each texel's distance in steps along rows and columns, which a sweep in each direction finds exactly.
    let mut distances: Vec<u32> = image.pixels().map(|texel| if texel[3] == 0 { u32::MAX / 2 } else { 0 }).collect();
    let (width, height) = (image.width() as usize, image.height() as usize);
    let texels = image.as_chunks_mut::<4>().0;
    let offer = |(distance, texel): (&mut u32, &mut [u8; 4]), (from_distance, from): (u32, [u8; 4])| {
        let is_nearer = from_distance + 1 < *distance;
        let colour = (u32::from_le_bytes(from) & 0x00ff_ffff).to_le_bytes();
        (*distance, *texel) = if is_nearer { (from_distance + 1, colour) } else { (*distance, *texel) };
        (*distance, *texel)
    };
    for (distances, texels) in distances.chunks_exact_mut(width).zip(texels.chunks_exact_mut(width)) {
        let nothing = (u32::MAX / 2, [0; 4]);
        distances.iter_mut().zip(texels.iter_mut()).fold(nothing, |from, to| offer(to, from));
        distances.iter_mut().zip(texels.iter_mut()).rfold(nothing, |from, to| offer(to, from));
    }
    let downwards = (1..height).map(|y| (y - 1, y));
    for (from, to) in downwards.clone().chain(downwards.rev().map(|(above, below)| (below, above))) {
        let rows = [from, to].map(|y| y * width..(y + 1) * width);
        let [from_distances, to_distances] = distances.get_disjoint_mut(rows.clone()).expect("two different rows");
        let [from_texels, to_texels] = texels.get_disjoint_mut(rows).expect("two different rows");
        let sources = from_distances.iter().copied().zip(from_texels.iter().copied());
        to_distances.iter_mut().zip(to_texels).zip(sources).for_each(|(to, from)| _ = offer(to, from));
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
