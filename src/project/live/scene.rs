//! All sprites in draw order on a grid, drawn in the batches that an engine would make.

use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, UVec2, Vec2, uvec2, vec2, vec3};

use super::{Compiled, Packed};
use crate::atlas::Layout;
use crate::check::batching::{Batch, Remedy};
use crate::check::pictures::Runnable;
use crate::gpu::shot::{Draw, Nudge, Pose, Shot, Surroundings, Way};
use crate::gpu::{Effect, Layer, RenderError};
use crate::project::ShaderSource;
use crate::project::job::Same;
use crate::shader::lower::Storage;
use crate::shader::{Tuning, fix};
use crate::sprite::Texels;
use crate::uv::Rect;

/// The side of each sprite's cell, in scene units. A larger sprite is shrunk to fit.
pub const CELL: f32 = 160.0;

/// The cells that a number of sprites take.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub count: usize,
    pub columns: usize,
}

impl Grid {
    pub fn new(count: usize) -> Self {
        Self { count, columns: ((count as f32 * 1.8).sqrt().ceil() as usize).clamp(1, count.max(1)) }
    }

    pub fn size(self) -> Vec2 {
        vec2(self.columns as f32, self.count.div_ceil(self.columns).max(1) as f32) * CELL
    }

    pub fn corner(self, index: usize) -> Vec2 {
        vec2((index % self.columns) as f32, (index / self.columns) as f32) * CELL
    }

    /// The indices of the cells that touch an area, ascending.
    pub fn within(self, [min, max]: [Vec2; 2]) -> impl Iterator<Item = usize> {
        let span = |low: f32, high: f32, end: usize| -> Range<usize> {
            (low / CELL) as usize..((high / CELL).ceil() as usize).min(end)
        };
        let rows = span(min.y, max.y, self.count.div_ceil(self.columns));
        rows.flat_map(move |row| span(min.x, max.x, self.columns).map(move |column| row * self.columns + column))
            .filter(move |&at| at < self.count)
    }
}

#[derive(Clone, PartialEq)]
pub struct Question {
    pub compiled: Same<Compiled>,
    pub packed: Same<Packed>,
    pub remedy: Remedy,
    pub tuning: Tuning,
    pub time: f32,
    pub pose: Pose,
    /// The corners of the part of the scene that is seen.
    pub area: [Vec2; 2],
    pub size_px: UVec2,
}

pub struct ScenePicture {
    pub picture: Arc<Texels>,
    pub batches: Arc<[Batch]>,
}

/// What stays the same while time runs.
struct Stage {
    key: (Same<Compiled>, Same<Packed>, Remedy),
    layout: Layout,
    batches: Arc<[Batch]>,
    effect: Runnable,
    plain: Runnable,
}

#[derive(Default)]
pub struct Painter {
    stage: Option<Stage>,
}

impl Stage {
    fn new(key: (Same<Compiled>, Same<Packed>, Remedy)) -> Result<Self, RenderError> {
        let (Compiled { renderer, original, tuning, options, .. }, packed, remedy) = (&*key.0, &key.1, key.2);
        let patched = remedy
            .pass()
            .map(|pass| original.patched(renderer, tuning, fix::Options { pass, ..*options }))
            .transpose()?;
        let plain = ShaderSource::plain().load(&[])?;
        let plain = Runnable::new(renderer, plain.into(), &Tuning::default(), original.passes[0].program.instruments)?;
        let effect = patched.as_ref().map_or(original, |(_, patched)| patched).blending(renderer)?;
        let plain = plain.blending(renderer)?;
        let layout = packed.layout_under(remedy);
        Ok(Self { batches: packed.batches(&layout, Some(&effect)).into(), layout, effect, plain, key })
    }
}

impl Painter {
    pub fn paint(&mut self, question: &Question) -> Result<ScenePicture, RenderError> {
        let key = (question.compiled.clone(), question.packed.clone(), question.remedy);
        let stage = self.stage.take().filter(|stage| stage.key == key).map_or_else(|| Stage::new(key), Ok)?;
        let stage = self.stage.insert(stage);
        let (document, renderer) = (&question.packed.document, &question.compiled.renderer);
        let grid = Grid::new(document.entries.len());
        let visible: Vec<_> = grid.within(question.area).map(|at| (at, document.subject(&stage.layout, at))).collect();
        let shots: Vec<(usize, Shot)> = visible
            .iter()
            .map(|(at, subject)| {
                (*at, Shot { subject, tuning: &question.tuning, time: question.time, pose: question.pose })
            })
            .collect();
        if let Some((_, shot)) =
            shots.first().filter(|_| stage.effect.passes.iter().any(|pass| pass.program.first_loop.is_some()))
        {
            let zoom = 4.0 / shot.canvas_px().max_element() as f32;
            question.compiled.original.picture(
                renderer,
                &Shot { pose: Pose { zoom, ..shot.pose }, ..*shot },
                Way::Packed,
            )?;
        }
        let batch_of = |at: usize| stage.batches.partition_point(|batch| batch.sprites.end <= at);
        let mut layers: Vec<Layer> = Vec::new();
        for batch in shots.chunk_by(|a, b| batch_of(a.0) == batch_of(b.0)) {
            for effect in &if document.entries[batch[0].0].has_effect { &stage.effect } else { &stage.plain }.passes {
                // Godot's per-item data is a uniform here, so its batches are drawn an item at a time.
                let per_item = effect
                    .program
                    .inputs
                    .iter()
                    .any(|input| input.role.knows_frame() && input.storage == Storage::Uniform);
                let calls = batch.chunks(if per_item { 1 } else { batch.len() });
                layers.push(Layer { effect, draws: calls.map(|call| draw(effect, call, grid, question)).collect() });
            }
        }
        let picture = Texels::with_alpha(renderer.paint(question.size_px, &layers)?, true);
        Ok(ScenePicture { picture, batches: stage.batches.clone() })
    }
}

/// One draw call for several sprites: the first one's texture and uniforms, and everybody's vertices.
fn draw<'a>(effect: &Effect, shots: &[(usize, Shot<'a>)], grid: Grid, question: &Question) -> Draw<'a> {
    let program = &*effect.program;
    let mut draws = shots.iter().map(|(at, shot)| {
        let mut draw = shot.draw(program, Way::Packed, uvec2(0, 0), Nudge::default());
        let (centre, scale) =
            (grid.corner(*at) + CELL / 2.0, (CELL * 0.86 / shot.canvas_px().max_element() as f32).min(1.5));
        draw.vertices
            .iter_mut()
            .for_each(|vertex| vertex.position_px = vertex.position_px * scale + centre * vec2(1.0, -1.0));
        draw
    });
    let mut first = draws.next().expect("a batch has a sprite");
    first.vertices.extend(draws.flat_map(|draw| draw.vertices));
    let [min, max] = question.area;
    let projection = Mat4::from_scale((2.0 / (max - min)).extend(1e-4))
        * Mat4::from_translation(vec3(-min.x - max.x, min.y + max.y, 0.0) / 2.0);
    let ((frame, bound_px), viewport) = (shots[0].1.subject.frame(Way::Packed), Rect::of_size(question.size_px));
    let values = first.vertices.first().map(|vertex| vertex.frame).unwrap_or_default();
    let uniforms = Surroundings { frame, bound_px, values, time: question.time, viewport, projection }
        .uniforms(program, &question.tuning);
    Draw { viewport, scissor: viewport, uniforms, ..first }
}
