//! Reads a surface's texture as a GPU's sampler does. Every index is wrapped before it is used.

use glam::{DVec2, I64Vec2, UVec2, Vec4, i64vec2, uvec2};

use super::Lookup;
use crate::mesh::{AtlasUv, MeshFilter, Surface};
use crate::sprite::Wrap;

pub struct Sampler<'a> {
    pub surface: &'a Surface,
    pub atlas_uv: AtlasUv,
    pub abs_modulo: bool,
}

impl Sampler<'_> {
    /// `steps` gives the change of the stored UV to the next pixel, across and down.
    pub fn look_up(&self, stored_uv: DVec2, steps: impl FnOnce() -> [DVec2; 2]) -> Lookup {
        let surface = self.surface;
        let image_from_stored = surface.image_from_stored.as_daffine2();
        let image_uv = image_from_stored.transform_point2(stored_uv);
        let raw_from_image = surface.raw_from_image().as_daffine2();
        let read_px = surface.read().size_px();
        let mip_level = if surface.filter == MeshFilter::Mipmaps {
            let raw_from_stored = raw_from_image.matrix2 * image_from_stored.matrix2;
            let [across, down] = steps().map(|step| (raw_from_stored * step * read_px.as_dvec2()).length());
            across.max(down).log2().max(0.0).min(read_px.max_element().ilog2().into()) as f32
        } else {
            0.0
        };
        let (uv, size_px, wrap, colour) = match &surface.packed {
            Some(packed) if self.atlas_uv == AtlasUv::Normalized => {
                let frame = packed.frame;
                // Filters between the sprite's own texels, wherever on the page each of them lies.
                let colour = self.filtered(image_uv, frame.source_px, surface.wrap, |texel| {
                    let centre = texel.as_vec2() + 0.5;
                    let raw_uv = frame.page_from_sprite(centre).as_dvec2() / read_px.as_dvec2();
                    if frame.kept.contains(centre) { self.sample(raw_uv, mip_level) } else { Vec4::ZERO }
                });
                (image_uv, frame.source_px, surface.wrap, colour)
            }
            _ => {
                let raw_uv = raw_from_image.transform_point2(image_uv);
                (raw_uv, read_px, surface.sampler_wrap(), self.sample(raw_uv, mip_level))
            }
        };
        let texel = (uv * size_px.as_dvec2()).floor().as_i64vec2();
        let wrapped_texel = self.wrapped(texel, size_px, wrap);
        Lookup {
            stored_uv: stored_uv.as_vec2(),
            image_uv: image_uv.as_vec2(),
            size_px,
            texel,
            wrapped_texel,
            mip_level,
            colour,
        }
    }

    fn sample(&self, uv: DVec2, mip_level: f32) -> Vec4 {
        let largest = &self.surface.read().image;
        let at_level = |level: f32| {
            let image = match (level as usize).checked_sub(1) {
                Some(smaller) => &self.surface.mips.get_or_init(|| self.surface.read().smaller_levels())[smaller],
                None => largest,
            };
            let texel = |at: UVec2| Vec4::from(image[(at.x, at.y)].0.map(f32::from)) / 255.0;
            self.filtered(uv, image.dimensions().into(), self.surface.sampler_wrap(), texel)
        };
        let finer = at_level(mip_level.floor());
        if mip_level.fract() == 0.0 { finer } else { finer.lerp(at_level(mip_level.ceil()), mip_level.fract()) }
    }

    fn filtered(&self, uv: DVec2, size_px: UVec2, wrap: [Wrap; 2], texel: impl Fn(UVec2) -> Vec4) -> Vec4 {
        let point = uv * size_px.as_dvec2();
        let read = |index: I64Vec2| texel(self.wrapped(index, size_px, wrap));
        if self.surface.filter == MeshFilter::Nearest || !point.is_finite() {
            return read(point.floor().as_i64vec2());
        }
        let (first, share) = ((point - 0.5).floor().as_i64vec2(), (point - 0.5).fract_gl().as_vec2());
        let row =
            |y| read(first.saturating_add(i64vec2(0, y))).lerp(read(first.saturating_add(i64vec2(1, y))), share.x);
        row(0).lerp(row(1), share.y)
    }

    fn wrapped(&self, index: I64Vec2, size_px: UVec2, wrap: [Wrap; 2]) -> UVec2 {
        let axis = |axis: usize| {
            let (index, size) = (index[axis], i64::from(size_px[axis]));
            (match wrap[axis] {
                _ if (0..size).contains(&index) => index,
                _ if self.abs_modulo => (index % size).abs(),
                Wrap::Clamp => index.clamp(0, size - 1),
                Wrap::Repeat => index.rem_euclid(size),
                Wrap::Mirror => index.rem_euclid(2 * size).min((!index).rem_euclid(2 * size)),
            }) as u32
        };
        uvec2(axis(0), axis(1))
    }
}
