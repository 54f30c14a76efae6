//! One sprite drawn one way: the quad, the texture and the uniforms that an engine would supply.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{BVec2, Mat3, Mat4, UVec2, Vec2, Vec4, Vec4Swizzles, vec2, vec3, vec4};

use crate::atlas::{Layout, Page, PageKind, cutout};
use crate::shader::lower::Input;
use crate::shader::{Program, Role, Tuning, fix};
use crate::sprite::{Sampling, Sprite, Texels};
use crate::uv::{Frame, NormalizedUv, Rect, UvSpan};

/// A sprite, and its place in the atlas if it has one.
#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    pub alone: Arc<Texels>,
    pub packed: Option<(Arc<Page>, Frame)>,
    pub triangles_px: Option<Arc<[[Vec2; 3]]>>,
    pub borders_px: Option<[u32; 4]>,
}

impl Subject {
    /// The sprite at `index` of a layout.
    pub fn new(sprite: &Sprite, layout: &Layout, index: usize, span: UvSpan) -> Self {
        let packed = layout.slots[index].ok().map(|placed| (layout.pages[placed.page].clone(), placed.frame));
        let triangles_px = sprite.imported.as_ref().and_then(|imported| imported.triangles_px.clone());
        let mut subject = Self {
            name: sprite.name.clone(),
            alone: sprite.texels.clone(),
            packed,
            triangles_px,
            borders_px: sprite.borders_px,
        };
        if let Some((_, frame)) =
            subject.packed.as_mut().filter(|(_, frame)| span == UvSpan::Trimmed && frame.is_trimmed())
        {
            let shift = frame.kept.min.as_vec2();
            subject.alone = Texels::with_alpha(sprite.texels.cropped(frame.kept), sprite.texels.premultiplied);
            subject.triangles_px = subject
                .triangles_px
                .map(|all| all.iter().map(|corners| corners.map(|corner| corner - shift)).collect());
            *frame = frame.without_margins();
        }
        subject
    }

    /// The same sprite as a reference to compare with: without the colours that a static atlas changes
    /// and a plain draw would lose too, under trimmed margins, bled or premultiplied alpha.
    pub fn comparable(self) -> Self {
        let Some((page, frame)) = self.packed.as_ref().filter(|(page, _)| page.kind == PageKind::Static) else {
            return self;
        };
        let is_blank = |rect| self.alone.rows(rect).flatten().filter(|texel| **texel == [0; 4]).count() as u64;
        let (whole, margins) =
            (Rect::of_size(frame.source_px), Rect::of_size(frame.source_px).area() - frame.kept.area());
        if page.keeps_colors() && (margins == 0 || is_blank(whole) - is_blank(frame.kept) == margins) {
            return self;
        }
        Self { alone: cutout::cut(page.texels(), *frame, None), ..self }
    }

    /// Where its pixels lie in the texture that is bound, and that texture's size.
    pub fn frame(&self, way: Way) -> (Frame, UVec2) {
        match &self.packed {
            Some((page, frame)) if way == Way::Packed => (*frame, page.size_px),
            _ => (Frame::upright(UVec2::ZERO, self.alone.size_px()), self.alone.size_px()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// From its own texture, whole.
    Alone,
    /// From its own texture, on the quad that the atlas would draw: without trimmed margins.
    AloneInFrame,
    /// From the page, with raw UVs. The same as alone if the sprite is not packed.
    Packed,
}

/// How a sprite is shown, whatever the shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub zoom: f32,
    pub flip: BVec2,
    pub sampling: Sampling,
    /// The size that the sprite is stretched to, in nine slices if it has borders.
    pub stretch_px: Option<UVec2>,
}

impl Default for Pose {
    fn default() -> Self {
        Self { zoom: 1.0, flip: BVec2::FALSE, sampling: Sampling::default(), stretch_px: None }
    }
}

#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub subject: &'a Subject,
    pub tuning: &'a Tuning,
    pub time: f32,
    pub pose: Pose,
}

/// A change as small as rounding, in texels, to the UV and to each read of the sprite.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nudge {
    pub uv_px: Vec2,
    pub read_px: Vec2,
}

/// The inputs `uvrt_vertex0` to `uvrt_vertex4` of a lowered vertex stage.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position_px: Vec2,
    pub uv: Vec2,
    pub local_uv: Vec4,
    pub frame: [Vec4; 3],
}

/// One draw call.
pub struct Draw<'a> {
    pub viewport: Rect,
    pub scissor: Rect,
    pub texels: &'a Arc<Texels>,
    pub sampling: Sampling,
    pub tuning: &'a Tuning,
    pub uniforms: Vec<f32>,
    pub vertices: Vec<Vertex>,
}

impl<'a> Shot<'a> {
    /// The picture's size before zoom.
    pub fn canvas_px(&self) -> UVec2 {
        self.pose.stretch_px.unwrap_or(self.subject.alone.size_px())
    }

    pub fn size_px(&self) -> UVec2 {
        (self.canvas_px().as_vec2() * self.pose.zoom).round().as_uvec2().max(UVec2::ONE)
    }

    /// For each axis, where the slices begin and end: on the sprite, and on the canvas.
    fn slices(&self) -> [[(f32, f32); 4]; 2] {
        let (source, canvas) = (self.subject.alone.size_px().as_vec2(), self.canvas_px().as_vec2());
        let borders = self.subject.borders_px.filter(|_| self.pose.stretch_px.is_some()).unwrap_or_default();
        [0, 1].map(|axis| {
            let room = source[axis].min(canvas[axis]);
            let low = (borders[axis] as f32).min(room);
            let high = (borders[axis + 2] as f32).min(room - low);
            [(0.0, 0.0), (low, low), (source[axis] - high, canvas[axis] - high), (source[axis], canvas[axis])]
        })
    }

    fn flipped(&self, canvas_px: Vec2) -> Vec2 {
        Vec2::select(self.pose.flip, self.canvas_px().as_vec2() - canvas_px, canvas_px)
    }

    fn canvas_from_sprite(&self, sprite_px: Vec2) -> Vec2 {
        let slices = self.slices();
        self.flipped(vec2(along(slices[0], sprite_px.x), along(slices[1], sprite_px.y)))
    }

    /// The UV at a point of the picture, given as 0..1 across it.
    pub fn normalized_at(&self, across: Vec2) -> NormalizedUv {
        let point = self.flipped(across * self.canvas_px().as_vec2());
        let slices = self.slices().map(|stops| stops.map(|(sprite, canvas)| (canvas, sprite)));
        NormalizedUv(
            vec2(along(slices[0], point.x), along(slices[1], point.y)) / self.subject.alone.size_px().as_vec2(),
        )
    }

    /// The pixels of the picture that the frame covers.
    pub fn frame_px(&self) -> Rect {
        let kept = self.subject.frame(Way::Packed).0.kept;
        let scale = self.size_px().as_vec2() / self.canvas_px().as_vec2();
        let [a, b] =
            [kept.min, kept.max()].map(|corner| (self.canvas_from_sprite(corner.as_vec2()) * scale).round().as_uvec2());
        Rect { min: a.min(b), size: a.max(b) - a.min(b) }
    }

    /// Triangles in pixels of the sprite.
    fn outline(&self, way: Way) -> Vec<Vec2> {
        let kept = self.subject.frame(if way == Way::Alone { way } else { Way::Packed }).0.kept;
        if let Some(triangles) =
            self.subject.triangles_px.as_ref().filter(|_| way != Way::Alone && self.subject.packed.is_some())
        {
            return triangles.as_flattened().to_vec();
        }
        let slices = self.slices();
        let [xs, ys] =
            [0, 1].map(|axis| slices[axis].map(|(stop, _)| stop.clamp(kept.min[axis] as f32, kept.max()[axis] as f32)));
        let cells = ys.windows(2).flat_map(|y| xs.windows(2).map(move |x| (vec2(x[0], y[0]), vec2(x[1], y[1]))));
        let quad = |(a, b): (Vec2, Vec2)| [a, vec2(a.x, b.y), vec2(b.x, a.y), vec2(b.x, a.y), vec2(a.x, b.y), b];
        cells.filter(|(a, b)| a.cmplt(*b).all()).flat_map(quad).collect()
    }

    /// The draw call for this shot with its picture's top left corner at `origin_px`.
    pub fn draw(&self, program: &Program, way: Way, origin_px: UVec2, nudge: Nudge) -> Draw<'a> {
        let (frame, bound_px) = self.subject.frame(way);
        let page = self.subject.packed.as_ref().map(|(page, _)| page).filter(|_| way == Way::Packed);
        let engine = |uv: Vec2| if program.v_is_up { vec2(uv.x, 1.0 - uv.y) } else { uv };
        // The editor runs no script, so there a patch's inputs are zero.
        let values = page
            .map(|_| fix::frame_values(&frame, bound_px, program.v_is_up, self.pose.sampling.filter))
            .unwrap_or_default();
        let canvas = self.canvas_px().as_vec2();
        let vertex = |sprite_px: Vec2| {
            let at = self.canvas_from_sprite(sprite_px);
            Vertex {
                position_px: self.position_px(sprite_px),
                uv: engine(frame.page_from_sprite(sprite_px + nudge.uv_px) / bound_px.as_vec2()),
                local_uv: (engine(self.flipped(at) / canvas), 0.0, 1.0).into(),
                frame: values,
            }
        };
        let viewport = Rect { min: origin_px, size: self.size_px() };
        let sampling = page.map_or(self.pose.sampling, |page| page.sampling(self.pose.sampling));
        let stage = Surroundings {
            frame,
            bound_px,
            values,
            time: self.time,
            viewport,
            projection: Mat4::from_scale((2.0 / canvas).extend(1e-4)),
        };
        let mut uniforms = stage.uniforms(program, self.tuning);
        (nudge.read_px / bound_px.as_vec2()).extend(sampling.wrap as u8 as f32).write_to_slice(&mut uniforms[4..]);
        Draw {
            viewport,
            scissor: viewport,
            texels: page.map_or(&self.subject.alone, |page| page.texels()),
            sampling,
            tuning: self.tuning,
            uniforms,
            vertices: self.outline(way).into_iter().map(vertex).collect(),
        }
    }

    /// The same call, marking the pixels that would say nothing about the shader: those in the frame's
    /// outer half texel, and those whose read is undefined even alone.
    pub(super) fn draw_to_compare(&self, program: &Program, way: Way, origin_px: UVec2, nudge: Nudge) -> Draw<'a> {
        let mut draw = self.draw(program, way, origin_px, nudge);
        let kept = self.subject.frame(if way == Way::Alone { way } else { Way::Packed }).0.kept;
        // Just short of half, so that the centres of the outer texels count. A derivative of an outer pixel's
        // read looks one pixel past the quad, which is the seam again.
        let looks_past = program.takes_derivatives && program.reads_in_place;
        let inset = 0.496 + if looks_past { 1.0 / self.pose.zoom.max(1.0) } else { 0.0 };
        let [a, b] = [kept.min.as_vec2() + inset, kept.max().as_vec2() - inset].map(|corner| self.position_px(corner));
        draw.uniforms[7] = f32::from(way != Way::Packed);
        Vec4::from((a.min(b), a.max(b))).write_to_slice(&mut draw.uniforms[16..]);
        draw
    }

    /// From the middle of the canvas, with y up.
    fn position_px(&self, sprite_px: Vec2) -> Vec2 {
        (self.canvas_from_sprite(sprite_px) - self.canvas_px().as_vec2() / 2.0) * vec2(1.0, -1.0)
    }
}

/// Piecewise linear through the stops.
fn along(stops: [(f32, f32); 4], at: f32) -> f32 {
    let pieces = || stops.windows(2).filter(|piece| piece[1].0 > piece[0].0);
    let piece = pieces().find(|piece| at <= piece[1].0).or(pieces().next_back()).expect("a sprite has a size");
    piece[0].1 + (at - piece[0].0) * ((piece[1].1 - piece[0].1) / (piece[1].0 - piece[0].0))
}

/// Everything that a role's value is made from.
pub struct Surroundings {
    pub frame: Frame,
    /// The size of the texture that is bound.
    pub bound_px: UVec2,
    /// See [`fix::frame_values`].
    pub values: [Vec4; 3],
    pub time: f32,
    pub viewport: Rect,
    pub projection: Mat4,
}

impl Surroundings {
    /// The uniform buffer of one draw.
    pub fn uniforms(&self, program: &Program, tuning: &Tuning) -> Vec<f32> {
        let mut floats = vec![0.0; program.slots * 4];
        Vec4::from((self.viewport.min.as_vec2(), self.viewport.size.as_vec2())).write_to_slice(&mut floats);
        let mut write =
            |offsets: &[usize], values: &[f32]| offsets.iter().zip(values).for_each(|(&at, &value)| floats[at] = value);
        for param in &program.params {
            write(&param.offsets, &param.value(tuning));
        }
        for input in program.inputs.iter().filter(|input| input.role != Role::Value && !input.offsets.is_empty()) {
            write(&input.offsets, &self.value(input, program.v_is_up));
            write(&input.offsets, tuning.values.get(&input.name).map_or(&[], Vec::as_slice));
        }
        floats
    }

    fn value(&self, input: &Input, v_is_up: bool) -> Vec<f32> {
        let page = self.bound_px.as_vec2();
        let sized = |size: UVec2| Vec4::from((size.as_vec2(), 1.0 / size.as_vec2()));
        let rect = self.frame.on_page();
        let (mut min, size) = (rect.min.as_vec2(), rect.size.as_vec2());
        if v_is_up {
            min.y = page.y - min.y - size.y;
        }
        let in_uv = |a: Vec2, b: Vec2| Vec4::from((a / page, b / page));
        let t = self.time;
        let cocos2dx_times = vec4(t / 8.0, t / 4.0, t / 2.0, t);
        let vector = match input.role {
            Role::Time => match &*input.name {
                "cc_time" => vec4(t, 1.0 / 60.0, (t * 60.0).floor(), t),
                "CC_Time" => vec4(t / 10.0, t, t * 2.0, t * 4.0),
                "CC_SinTime" => cocos2dx_times.map(f32::sin),
                "CC_CosTime" => cocos2dx_times.map(f32::cos),
                _ => Vec4::splat(t),
            },
            Role::Frame => in_uv(min, min + size),
            Role::FrameXywh => in_uv(min, size),
            Role::FrameClamp => in_uv(min + 0.5, min + size - 0.5),
            Role::FramePx => (min, min + size).into(),
            Role::FrameXywhPx => (min, size).into(),
            Role::Turn => Vec4::splat(self.frame.turn.is_sideways().into()),
            Role::SpriteSize => sized(self.frame.source_px),
            Role::SpriteTexel => sized(self.frame.source_px).zwxy(),
            Role::PageSize => sized(self.bound_px),
            Role::PageTexel => sized(self.bound_px).zwxy(),
            Role::ScreenSize => sized(self.viewport.size),
            Role::FixFrame => self.values[0],
            Role::FixSize => self.values[1],
            Role::FixTrim => self.values[2],
            Role::FrameMatrix => {
                let [frame, size, _] =
                    fix::frame_values(&self.frame.without_margins(), self.bound_px, v_is_up, Default::default());
                let (u, v) = (vec3(frame.z, 0.0, 0.0), vec3(0.0, frame.w, 0.0));
                let (u, v) = if size.z > 0.5 { (vec3(0.0, u.x, 0.0), vec3(v.y, 0.0, 0.0)) } else { (u, v) };
                return Mat3::from_cols(u, v, frame.xy().extend(1.0)).to_cols_array().into();
            }
            Role::Projection if input.shape.columns == 3 => {
                let m = self.projection;
                return Mat3::from_cols(m.x_axis.xyw(), m.y_axis.xyw(), m.w_axis.xyw()).to_cols_array().into();
            }
            Role::Projection => return self.projection.to_cols_array().into(),
            Role::Value | Role::Uv | Role::LocalUv | Role::Position | Role::Sampler | Role::Screen => Vec4::ZERO,
        };
        vector.to_array().into()
    }
}
