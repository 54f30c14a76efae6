//! The three pictures of one sprite under one shader.

use std::sync::Arc;

use rust_i18n::t;
use serde::{Deserialize, Serialize};

use super::hunt::{Match, Pair};
use super::{probes, survey};
use crate::gpu::shot::{Shot, Way};
use crate::gpu::{Effect, RenderError, Renderer};
use crate::progress::Progress;
use crate::shader::fix::{self, Patch};
use crate::shader::lower::LOOP_BUDGET;
use crate::shader::{Instruments, Shader, Tuning};
use crate::sprite::{Sampling, Texels};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum View {
    /// From the sprite's own texture, with the shader as written
    Alone,
    /// From the page, with raw UVs, as the engine would draw it
    Raw,
    /// From the page, with the patched shader
    Normalized,
}

impl View {
    pub const ALL: [Self; 3] = [Self::Alone, Self::Raw, Self::Normalized];

    pub fn title(self) -> String {
        match self {
            Self::Alone => t!("Alone"),
            Self::Raw => t!("In atlas, raw UV"),
            Self::Normalized => t!("In atlas, normalized"),
        }
        .into()
    }

    pub fn way(self) -> Way {
        if self == Self::Alone { Way::Alone } else { Way::Packed }
    }
}

/// A shader with its passes ready to draw.
#[derive(Clone)]
pub struct Runnable {
    pub shader: Arc<Shader>,
    pub passes: Vec<Effect>,
}

impl Runnable {
    pub fn new(
        renderer: &Renderer,
        shader: Arc<Shader>,
        tuning: &Tuning,
        instruments: Instruments,
    ) -> Result<Self, RenderError> {
        Ok(Self { passes: renderer.effects(&shader, tuning, instruments)?, shader })
    }

    /// The same passes, each blending its output with the target as its file says.
    pub fn blending(&self, renderer: &Renderer) -> Result<Self, RenderError> {
        let passes = self.passes.iter().map(|pass| renderer.effect(&self.shader, pass.program.clone(), true));
        Ok(Self { passes: passes.collect::<Result<_, _>>()?, shader: self.shader.clone() })
    }

    /// The patch and the shader that it gives. Where there is a choice, the first that draws the probes rightly.
    pub fn patched(
        &self,
        renderer: &Renderer,
        tuning: &Tuning,
        options: fix::Options,
    ) -> Result<(Patch, Self), RenderError> {
        let mut candidates = fix::candidates(&self.shader, tuning, options)?;
        let instruments = self.passes[0].program.instruments;
        loop {
            let patch = candidates.remove(0);
            let patched = patch
                .load()
                .map_err(RenderError::from)
                .and_then(|shader| Self::new(renderer, shader.into(), tuning, instruments));
            if candidates.is_empty() {
                return Ok((patch, patched?));
            }
            let Ok(patched) = patched else { continue };
            let probes = probes::all(true, Sampling { mipmaps: false, ..options.sampling });
            let shots: Vec<Shot> = probes
                .iter()
                .map(|probe| Shot { subject: &probe.subject, tuning, time: 1.21, pose: probe.pose })
                .collect();
            let matches = survey(renderer, &self.passes, &patched.passes, &shots, &Progress::default())?;
            if !matches.iter().any(|state| matches!(state, Match::Differs(_))) {
                return Ok((patch, patched));
            }
        }
    }

    /// An endless loop is an error, found on a few pixels before the whole picture is drawn.
    pub fn picture(&self, renderer: &Renderer, shot: &Shot, way: Way) -> Result<Arc<Texels>, RenderError> {
        let endless = |pass: &Effect| {
            let message =
                t!("a loop did not finish within the budget of %{budget} turns a pixel", budget = LOOP_BUDGET);
            self.shader.sources.error(pass.program.first_loop.unwrap_or_default(), message).into()
        };
        let progress = Progress::default();
        for pass in &self.passes {
            let mut pair = Pair::new(renderer, pass, pass, &progress);
            (pair.reference.way, pair.candidate.way) = (way, way);
            if pair.finish(std::slice::from_ref(shot))? != [true] {
                return Err(endless(pass));
            }
        }
        let picture = renderer.picture(&self.shader, &self.passes, shot, way)?;
        let looping = self.passes.iter().find(|pass| pass.program.first_loop.is_some());
        match looping.filter(|_| picture.image.as_chunks().0.contains(&crate::shader::lower::SPENT_MARKER)) {
            Some(pass) => Err(endless(pass)),
            None => Ok(picture),
        }
    }
}
