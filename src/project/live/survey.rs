//! The slow answers: which sprites are broken as things are set, what each remedy costs, and the verdict.

use std::time::Duration;

use super::{Compiled, Packed};
use crate::atlas::Layout;
use crate::atlas::static_atlas::Effort;
use crate::check::batching::{self, Batch, Drawn, Remedy};
use crate::check::pictures::Runnable;
use crate::check::{self, Checker, Finding, Match, Report};
use crate::gpu::shot::{Pose, Shot};
use crate::gpu::{Device, RenderError};
use crate::progress::Progress;
use crate::project::Edit;
use crate::project::job::Same;
use crate::shader::fix;

use crate::shader::{Instruments, Tuning};

/// Lets the pictures go first, and a dragged slider come to rest.
const SETTLE: Duration = Duration::from_millis(150);

#[derive(Clone, PartialEq)]
pub struct Question {
    pub compiled: Same<Compiled>,
    pub packed: Same<Packed>,
    pub tuning: Tuning,
}

pub struct Survey {
    /// For each sprite, its raw picture against alone.
    pub marks: Vec<Match>,
    /// For each remedy that the engine allows: the draw calls, and whether every picture is right.
    pub remedies: Vec<(Remedy, usize, bool)>,
}

pub struct Verdict {
    pub report: Report,
    pub atlas: Vec<Finding>,
}

impl Packed {
    /// The layout once a remedy is taken.
    pub fn layout_under(&self, remedy: Remedy) -> Layout {
        let mut document = self.document.clone();
        document.atlas.packing.effort = Effort::Fast;
        match remedy {
            Remedy::AtlasOff if document.atlas.kind == crate::atlas::AtlasKind::Dynamic => {
                document.atlas.dynamic.enabled = false
            }
            Remedy::Unpackable => {
                let carriers = (0..document.entries.len()).filter(|&at| document.entries[at].has_effect).collect();
                Edit::SetPackable(carriers, false).apply(&mut document);
            }
            _ => return self.layout.clone(),
        }
        document.layout(&Progress::default())
    }

    /// `effect` is the shader that is drawn with: its uniforms may end batches too.
    pub fn batches(&self, layout: &Layout, effect: Option<&Runnable>) -> Vec<Batch> {
        let takes_uniform = effect.is_some_and(|effect| effect.shader.ends_batches(effect.programs()));
        let drawn: Vec<Drawn> = self
            .document
            .entries
            .iter()
            .map(|entry| Drawn { texels: entry.sprite.texels.id(), has_effect: entry.has_effect })
            .collect();
        batching::batches(&drawn, layout, takes_uniform.then_some(self.document.atlas.dynamic.cocos))
    }
}

pub fn survey(
    (question, time): &(Question, f32),
    device: &mut Device,
    progress: &Progress,
) -> Result<Survey, RenderError> {
    std::thread::sleep(SETTLE);
    let (Question { compiled, packed, tuning }, renderer) = (question, device.renderer()?);
    let original =
        Runnable::new(&renderer, compiled.original.shader.clone(), &compiled.tuning, Instruments::default())?;
    let subjects = packed.document.subjects(&packed.layout);
    let pose = Pose { sampling: packed.document.sampling.without_mipmaps(), ..Default::default() };
    let placed: Vec<usize> = (0..subjects.len()).filter(|&at| subjects[at].packed.is_some()).collect();
    let shots: Vec<Shot> =
        placed.iter().map(|&at| Shot { subject: &subjects[at], tuning, time: *time, pose }).collect();
    let marks_under = |candidate: &Runnable| {
        let mut marks = vec![Match::Same; subjects.len()];
        placed
            .iter()
            .zip(check::survey(&renderer, &original.passes, &candidate.passes, &shots, progress)?)
            .for_each(|(&at, mark)| marks[at] = mark);
        Ok::<_, RenderError>(marks)
    };
    let marks = marks_under(&original)?;
    let mut remedies = Vec::new();
    for remedy in Remedy::ALL.into_iter().take_while(|_| !progress.is_cancelled()) {
        let patched = remedy
            .pass()
            .map(|pass| original.patched(&renderer, &compiled.tuning, fix::Options { pass, ..compiled.options }));
        let Ok(patched) = patched.transpose() else { continue };
        let effect = patched.as_ref().map_or(&original, |(_, patched)| patched);
        let own_marks = patched.as_ref().map(|_| marks_under(effect)).transpose()?;
        let layout = packed.layout_under(remedy);
        let is_right = |(at, mark): (usize, &Match)| {
            matches!(mark, Match::Same | Match::Rounding)
                || layout.slots[at].is_err()
                || !packed.document.entries[at].has_effect
        };
        remedies.push((
            remedy,
            packed.batches(&layout, Some(effect)).len(),
            own_marks.as_ref().unwrap_or(&marks).iter().enumerate().all(is_right),
        ));
    }
    Ok(Survey { marks, remedies })
}

/// On the user's layout, or on the probes alone while nothing is packed.
pub fn verdict(
    Question { compiled, packed, tuning }: &Question,
    device: &mut Device,
    progress: &Progress,
) -> Result<Verdict, RenderError> {
    std::thread::sleep(SETTLE);
    let (renderer, subjects) = (device.renderer()?, packed.document.subjects(&packed.layout));
    let options = fix::Options { sampling: packed.document.sampling, ..compiled.options };
    let is_packed = subjects.iter().any(|subject| subject.packed.is_some());
    let report = Checker { renderer: &renderer, subjects: is_packed.then_some(&subjects), options, progress }
        .check(&compiled.original.shader, tuning);
    let subjects = if progress.is_cancelled() { &[][..] } else { &subjects };
    let atlas = check::atlas::findings(device, subjects, options.sampling, report.low_precision_uv.as_ref())?;
    Ok(Verdict { report, atlas })
}
