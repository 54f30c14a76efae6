//! One shader's check from start to end: the sweep, the verdict, the findings and the verified patch.

use rust_i18n::t;

use super::diagnose::Doctor;
use super::hunt::{Difference, Hunt, Pair};
use super::probes::{self, Specimen};
use super::sweep::{self, Setting};
use super::{Cause, Finding, FixState, Report, Severity, Tried, Verdict};
use crate::gpu::compare::Side;
use crate::gpu::shot::{Pose, Subject, Way};
use crate::gpu::{Effect, RenderError, Renderer};
use crate::progress::Progress;
use crate::shader::fix::{self, Pass, Patch};
use crate::shader::lower::{LOOP_BUDGET, Storage};
use crate::shader::{Diagnostic, Instruments, Role, Shader, Span, Tuning, role};
use crate::sprite::Sampling;

/// Pixels of the user's sprites that are compared for one shader, beyond the settings that the probes single out.
const SPRITE_BUDGET_PX: u64 = 24 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    pub sampling: Sampling,
    pub pass: Pass,
}

pub struct Checker<'a> {
    pub renderer: &'a Renderer,
    /// The user's real layout, as from [`Subject::comparable`]. Without it, the probes decide.
    pub subjects: Option<&'a [Subject]>,
    pub options: Options,
    pub progress: &'a Progress,
}

/// One pass under one set of switches, and the settings to try it at.
struct Case {
    effect: Effect,
    pass: usize,
    tuning: Tuning,
    settings: Vec<Setting>,
}

/// One shader under check.
struct Run<'a> {
    checker: &'a Checker<'a>,
    shader: &'a Shader,
    cases: Vec<Case>,
    probes: Vec<Specimen>,
    sprites: Vec<Specimen>,
    tried: Tried,
    /// Whether the shader spends the loop budget as it is set now.
    is_endless: bool,
}

/// For each case, what the probes and the user's sprites showed.
struct Evidence(Vec<(Hunt, Hunt)>);

impl Evidence {
    fn hunts(&self) -> impl Iterator<Item = &Hunt> {
        self.0.iter().flat_map(|(probes, sprites)| [probes, sprites])
    }

    fn worst(&self) -> Option<&Difference> {
        self.hunts().flat_map(|hunt| &hunt.differences).max_by(|a, b| a.share.total_cmp(&b.share))
    }
}

impl Checker<'_> {
    /// The verdict and the findings, and for a broken shader the best patch.
    pub fn check(&self, shader: &Shader, tuning: &Tuning) -> Report {
        let report = self.try_check(shader, tuning).unwrap_or_else(|error| match error {
            RenderError::Shader(diagnostic) => Report::failed(diagnostic),
            RenderError::Gpu(error) => Report::failed(Diagnostic::of_file(shader.path(), error)),
        });
        Report {
            path: shader.path().into(),
            dialect: Some(shader.dialect.id()),
            engine: Some(shader.dialect.title()),
            ..report
        }
    }

    /// Whether a patch, loaded afresh, draws in the atlas what the original draws alone. If not, what is left.
    pub fn verify(
        &self,
        shader: &Shader,
        tuning: &Tuning,
        patch: &Patch,
    ) -> Result<(FixState, Option<String>), RenderError> {
        let run = Run::new(self, shader, tuning, sweep::USUAL_MIXES)?;
        run.verify(patch, &run.gather(shader, None)?)
    }

    fn try_check(&self, shader: &Shader, tuning: &Tuning) -> Result<Report, RenderError> {
        let tuning = &self.bind_frame(shader, tuning)?;
        let mut run = Run::new(self, shader, tuning, sweep::USUAL_MIXES)?;
        let mut evidence = run.gather(shader, None)?;
        if evidence.worst().is_none()
            && (run.suspect_line().is_some() || !evidence.hunts().any(|hunt| hunt.saw_anything))
        {
            run = Run::new(self, shader, tuning, sweep::DOGGED_MIXES)?;
            evidence = run.gather(shader, None)?;
        }
        let mut report = Report::new(shader.path().into(), Verdict::Safe);
        report.tried = Tried { pictures: evidence.hunts().map(|hunt| hunt.pictures).sum(), ..run.tried };
        let programs = || run.cases.iter().map(|case| &*case.effect.program);
        let inputs = programs()
            .flat_map(|program| &program.inputs)
            .filter(|input| input.role != Role::Value && !input.name.starts_with("uvrt_"));
        let named = inputs
            .map(|input| (input.name.clone(), input.role))
            .filter(|(_, role)| *role != Role::Projection && *role != Role::Position);
        report.bindings =
            named.chain(programs().filter_map(|program| Some((program.sampler.clone()?, Role::Sampler)))).collect();
        report.low_precision_uv = programs().find_map(|program| shader.sources.locate(program.low_precision_uv?));

        report.findings = run.findings(&evidence)?;
        let is_broken = report.findings.iter().any(|finding| finding.severity == Severity::Error);
        if let Some((span, reason)) = run.doubt(&evidence, is_broken) {
            report.findings.retain(|finding| finding.severity != Severity::Error);
            (report.verdict, report.reason) = (Verdict::Inconclusive, Some(reason));
            report.location = span.and_then(|span| shader.sources.locate(span));
        } else if is_broken {
            report.verdict = Verdict::Broken;
            run.mend(tuning, &evidence, &mut report)?;
        }
        report.findings.extend(run.remarks(&evidence, &report)?);
        report
            .findings
            .sort_by_key(|finding| (finding.severity, finding.location.as_ref().map(|at| at.line), finding.cause));
        Ok(report)
    }

    /// A name such as `region_rect` says that the game passes the frame, but not how. Rendering tells.
    fn bind_frame(&self, shader: &Shader, tuning: &Tuning) -> Result<Tuning, RenderError> {
        let effects = self.renderer.effects(shader, tuning, Instruments::default())?;
        let is_rect =
            |name: &str| role::has_any(&role::stem(name), &["rect", "region", "frame", "bounds", "atlas", "uv"]);
        let is_free = |name: &String| !tuning.bindings.contains_key(name) && !tuning.values.contains_key(name);
        let inputs =
            effects[0].program.inputs.iter().filter(|input| input.role == Role::Value && input.shape.len() == 4);
        let names: Vec<&String> =
            inputs.map(|input| &input.name).filter(|name| is_rect(name) && is_free(name)).take(4).collect();
        let probes = probes::all(false, Sampling { mipmaps: false, ..self.options.sampling });
        let score = |tuning: &Tuning| -> Result<Option<u32>, RenderError> {
            let effect = &self.renderer.effects(shader, tuning, Instruments::default())?[0];
            let pair = Pair::new(self.renderer, effect, effect, self.progress);
            let settings = sweep::settings(&effect.program, tuning, 0);
            let shots: Vec<_> =
                settings.iter().take(3).flat_map(|setting| probes.iter().map(|probe| setting.shot(probe))).collect();
            let tallies = if pair.finish(&shots)?.contains(&false) { Vec::new() } else { pair.tallies(&shots)? };
            let differing: u32 = tallies.iter().map(|tally| tally.differing).sum();
            Ok(tallies.iter().any(|tally| tally.visible > 0).then(|| differing / tallies.len() as u32))
        };
        let mut best = tuning.clone();
        let Some(mut bar) =
            names.first().map(|_| score(tuning)).transpose()?.map(|unbound| unbound.unwrap_or(u32::MAX) / 4)
        else {
            return Ok(best);
        };
        for (name, role) in names
            .iter()
            .flat_map(|name| [Role::FrameXywh, Role::Frame, Role::FrameXywhPx, Role::FramePx].map(|role| (name, role)))
        {
            let mut bound = tuning.clone();
            bound.bindings.insert((*name).clone(), role);
            if let Some(score) = score(&bound)?.filter(|&score| score < bar) {
                (best, bar) = (bound, score);
            }
        }
        Ok(best)
    }
}

impl<'a> Run<'a> {
    fn new(checker: &'a Checker<'a>, shader: &'a Shader, tuning: &Tuning, mixes: usize) -> Result<Self, RenderError> {
        // What mipmaps do to a frame is the atlas's fault, and is reported there.
        let sampling = Sampling { mipmaps: false, ..checker.options.sampling };
        let packed = checker.subjects.unwrap_or_default().iter().filter(|subject| subject.packed.is_some());
        let sprites: Vec<Specimen> = packed
            .map(|subject| Specimen { subject: subject.clone(), pose: Pose { sampling, ..Pose::default() } })
            .collect();
        let probes = probes::all(!shader.dialect.is_godot(), sampling);
        let (variants, skipped) = sweep::variants(shader, tuning)?;
        let tried = Tried { probes: probes.len(), sprites: sprites.len(), skipped, ..Tried::default() };
        let mut run = Self { checker, shader, cases: Vec::new(), probes, sprites, tried, is_endless: false };
        for (index, variant) in variants.into_iter().enumerate() {
            let effects: Result<Vec<Effect>, _> =
                variant.passes.into_iter().map(|program| checker.renderer.effect(shader, program, false)).collect();
            let effects = match effects {
                Err(RenderError::Shader(_)) if index > 0 => {
                    run.tried.skipped += 1;
                    continue;
                }
                effects => effects?,
            };
            run.tried.variants += 1;
            for (pass, effect) in effects.into_iter().enumerate() {
                let mut settings = sweep::settings(&effect.program, &variant.tuning, mixes);
                let shots: Vec<_> = settings.iter().map(|setting| setting.shot(&run.probes[0])).collect();
                let finishes = run.pair(&effect, &effect).finish(&shots)?;
                run.is_endless |= finishes.first() == Some(&false);
                run.tried.skipped += finishes.iter().filter(|finishes| !**finishes).count();
                let mut finishes = finishes.into_iter();
                settings.retain(|_| finishes.next() == Some(true));
                run.tried.settings += settings.len();
                run.cases.push(Case { effect, pass, tuning: variant.tuning.clone(), settings });
            }
        }
        Ok(run)
    }

    fn pair<'b>(&'b self, original: &'b Effect, candidate: &'b Effect) -> Pair<'b> {
        Pair::new(self.checker.renderer, original, candidate, self.checker.progress)
    }

    fn effect_of(&self, shader: &Shader, case: &Case) -> Result<Effect, RenderError> {
        let program = shader.lower(&case.tuning, Instruments::default())?.swap_remove(case.pass);
        self.checker.renderer.effect(shader, program.into(), false)
    }

    /// Compares `candidate` in the atlas with the original alone, in every case.
    ///
    /// The probes get every setting. The user's sprites get each setting at which the probes differ,
    /// until one shows, and as many others as the budget allows, those that `earlier` singled out first.
    fn gather(&self, candidate: &Shader, earlier: Option<&Evidence>) -> Result<Evidence, RenderError> {
        let sprites_px: u64 = self.sprites.iter().map(|sprite| sprite.subject.alone.image.len() as u64 / 4).sum();
        let affordable = (SPRITE_BUDGET_PX / sprites_px.max(1) / self.cases.len() as u64).max(2) as usize;
        let mut evidence = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            let effect = if std::ptr::eq(candidate, self.shader) {
                case.effect.clone()
            } else {
                self.effect_of(candidate, case)?
            };
            let pair = self.pair(&case.effect, &effect);
            let on_probes = pair.hunt(&Vec::from_iter(&case.settings), &self.probes)?;
            let mut on_sprites = Hunt::default();
            if !self.sprites.is_empty() && !self.checker.progress.is_cancelled() {
                let shares = &earlier.map_or(&on_probes, |earlier| &earlier.0[index].0).shares;
                let mut order: Vec<usize> = (0..case.settings.len()).collect();
                order.get_mut(1..).unwrap_or_default().sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
                for (round, group) in order.chunks(affordable).enumerate() {
                    let is_suspect = !on_probes.differences.is_empty() && on_probes.shares[group[0]] > 0.0;
                    if round > 0 && !(is_suspect && on_sprites.differences.is_empty()) {
                        break;
                    }
                    let more = pair.hunt(&Vec::from_iter(group.iter().map(|&at| &case.settings[at])), &self.sprites)?;
                    on_sprites = Hunt {
                        pictures: on_sprites.pictures + more.pictures,
                        saw_anything: on_sprites.saw_anything || more.saw_anything,
                        spent_budget: on_sprites.spent_budget || more.spent_budget,
                        rounding: on_sprites.rounding.or(more.rounding),
                        ..more
                    };
                }
            }
            evidence.push((on_probes, on_sprites));
        }
        Ok(Evidence(evidence))
    }

    fn findings(&self, evidence: &Evidence) -> Result<Vec<Finding>, RenderError> {
        let doctor = Doctor {
            renderer: self.checker.renderer,
            shader: self.shader,
            subjects: self.checker.subjects.unwrap_or_default(),
        };
        let mut findings: Vec<Finding> = Vec::new();
        for (case, (on_probes, on_sprites)) in self.cases.iter().zip(&evidence.0) {
            // On a frame whose UVs are not exact, noise from the raw UV looks just like noise from rounding.
            let is_masked = on_sprites.rounding.as_ref().is_some_and(|rounding| rounding.share > 0.05);
            let probes_decide = self.checker.subjects.is_none() || is_masked;
            let differences =
                if on_sprites.differences.is_empty() { &on_probes.differences } else { &on_sprites.differences };
            for difference in differences {
                let mut found = doctor.examine(&case.effect, case.pass, difference)?;
                let frame = difference.scenario.subject.frame(Way::Packed).0;
                let upright_probes_match = on_probes.differences.iter().all(Difference::is_turned);
                if difference.is_turned() && differences.iter().any(|other| !other.is_turned()) {
                    found.retain(|finding| finding.cause == Cause::Rotation);
                } else if upright_probes_match && (frame.is_trimmed() || difference.is_turned()) {
                    blame_frame(
                        &mut found,
                        difference.is_turned() && !on_probes.differences.is_empty() || !frame.is_trimmed(),
                    );
                }
                for mut finding in found {
                    if on_sprites.differences.is_empty() && !probes_decide {
                        finding.severity = Severity::Warning;
                        finding.help = Some(t!("none of your sprites shows this as they are packed now, but another sprite or layout would").into());
                    }
                    let line = |finding: &Finding| finding.location.as_ref().map(|at| (at.path.clone(), at.line));
                    match findings
                        .iter_mut()
                        .find(|other| other.cause == finding.cause && line(other) == line(&finding))
                    {
                        Some(twin) if finding.severity < twin.severity => *twin = finding,
                        Some(_) => {}
                        None => findings.push(finding),
                    }
                }
            }
        }
        Ok(findings)
    }

    /// A line that computes with the UV in a shader that knows neither its frame nor its texture's size.
    fn suspect_line(&self) -> Option<Span> {
        let is_aware = |case: &Case| case.effect.program.inputs.iter().any(|input| input.role.follows_page());
        let naive = self.cases.iter().filter(|case| !is_aware(case) && !self.shader.mentions("textureSize"));
        naive
            .map(|case| &case.effect.program.flow)
            .find_map(|flow| flow.position_use().or_else(|| (0..flow.sites.len()).find_map(|site| flow.warp_of(site))))
    }

    /// Why the pictures cannot be trusted to give a verdict, if they cannot.
    fn doubt(&self, evidence: &Evidence, is_broken: bool) -> Option<(Option<Span>, String)> {
        let programs = || self.cases.iter().map(|case| &*case.effect.program);
        let unfed = programs().find_map(|program| {
            let unset = program.inputs.iter().filter(|input| !self.cases[0].tuning.values.contains_key(&input.name));
            unset
                .filter(|input| input.is_unfed() && input.shape.len() >= 4)
                .find(|input| program.flow.steers_a_read(&input.name))
        });
        let first_loop = programs().find_map(|program| program.first_loop);
        let (span, reason) = match () {
            () if self.checker.subjects.is_some() && self.sprites.is_empty() => {
                (None, t!("nothing was packed, so there is no atlas to compare with"))
            }
            () if let Some(input) = unfed => (
                None,
                t!(
                    "`%{name}` decides where the texture is read, and only the game knows its value; bind it to a role or set it",
                    name = input.name
                ),
            ),
            () if is_broken => return None,
            () if self.is_endless || evidence.hunts().any(|hunt| hunt.spent_budget) => (
                first_loop,
                t!("a loop did not finish within the budget of %{budget} turns a pixel", budget = LOOP_BUDGET),
            ),
            () if !evidence.hunts().any(|hunt| hunt.saw_anything) => {
                (None, t!("its output was blank at every setting"))
            }
            () if let Some((span, reason)) = self.shader.not_run => (Some(span), reason.into()),
            () if evidence.worst().is_none()
                && let Some(span) = self.suspect_line() =>
            {
                (
                    Some(span),
                    t!("this computes with the UV, but at no setting that was tried did that change the picture"),
                )
            }
            () => return None,
        };
        Some((span, reason.into()))
    }

    fn mend(&self, tuning: &Tuning, evidence: &Evidence, report: &mut Report) -> Result<(), RenderError> {
        let options = fix::Options { pass: self.checker.options.pass, sampling: self.checker.options.sampling };
        report.fix = FixState::Failed;
        let patches = fix::candidates(self.shader, tuning, options).unwrap_or_else(|obstacle| {
            report.fix_remark = Some(obstacle.message);
            Vec::new()
        });
        for patch in patches {
            let (state, remark) = self.verify(&patch, evidence)?;
            if report.patch.is_none() || state < report.fix {
                (report.fix, report.fix_remark, report.patch) = (state, remark, Some(patch));
            }
            if state == FixState::Verified {
                break;
            }
        }
        Ok(())
    }

    fn verify(&self, patch: &Patch, before: &Evidence) -> Result<(FixState, Option<String>), RenderError> {
        let outcome = patch
            .load()
            .map_err(RenderError::from)
            .and_then(|patched| Ok((self.gather(&patched, Some(before))?, patched)));
        let (after, patched) = match outcome {
            Err(RenderError::Shader(error)) => {
                return Ok((
                    FixState::Failed,
                    Some(t!("the patched shader does not compile: %{error}", error = error).into()),
                ));
            }
            outcome => outcome?,
        };
        if let Some(left) = after.worst() {
            let total = |evidence: &Evidence| evidence.hunts().flat_map(|hunt| &hunt.shares).sum::<f32>();
            let remark = t!(
                "%{percent}% of \"%{name}\" still differs at %{setting}",
                percent = (left.share * 100.0).ceil(),
                name = left.scenario.subject.name,
                setting = left.scenario.describe()
            );
            return Ok((
                if total(&after) < total(before) * 0.9 { FixState::Partial } else { FixState::Failed },
                Some(remark.into()),
            ));
        }
        // In the editor the sprite is alone and no script has run.
        for case in &self.cases {
            let effect = self.effect_of(&patched, case)?;
            let pair = Pair {
                candidate: Side { effect: &effect, way: Way::AloneInFrame },
                ..self.pair(&case.effect, &effect)
            };
            if !pair.hunt(&Vec::from_iter(&case.settings), &self.probes[..1])?.differences.is_empty() {
                return Ok((
                    FixState::Failed,
                    Some(t!("the patch changes the picture of a sprite that is not packed").into()),
                ));
            }
        }
        Ok((FixState::Verified, None))
    }

    /// What no shader edit can mend, and what is worth knowing besides.
    fn remarks(&self, evidence: &Evidence, report: &Report) -> Result<Vec<Finding>, RenderError> {
        let mut remarks = Vec::new();
        let trimmed: Vec<Specimen> =
            self.sprites.iter().filter(|sprite| sprite.subject.frame(Way::Packed).0.is_trimmed()).cloned().collect();
        for (case, (on_probes, _)) in self.cases.iter().zip(&evidence.0).filter(|_| !trimmed.is_empty()) {
            let side = |way| Side { effect: &case.effect, way };
            let pair = Pair {
                reference: side(Way::Alone),
                candidate: side(Way::AloneInFrame),
                ..self.pair(&case.effect, &case.effect)
            };
            let worst = case
                .settings
                .iter()
                .zip(&on_probes.shares)
                .max_by(|a, b| a.1.total_cmp(b.1))
                .map(|(setting, _)| setting);
            if let Some(lost) = pair
                .hunt(&Vec::from_iter(case.settings.first().into_iter().chain(worst)), &trimmed)?
                .differences
                .into_iter()
                .next()
            {
                let message = t!(
                    "alone, it draws in the margin that trimming took from \"%{name}\"; in the atlas the quad ends there",
                    name = lost.scenario.subject.name
                );
                let mut finding = Finding::new(Cause::Trim, Severity::Warning, message).shown_by(lost.scenario);
                finding.sprites.extend(lost.others);
                finding.location = report.findings.iter().find_map(|finding| finding.location.clone());
                remarks.push(
                    finding.with_help(t!("no shader can draw outside its quad: turn trimming off for these sprites")),
                );
                break;
            }
        }
        let sliced = self.checker.subjects.unwrap_or_default().iter().find(|subject| subject.borders_px.is_some());
        let position = self.cases.iter().find_map(|case| case.effect.program.flow.position_use());
        let position = position.and_then(|span| self.shader.sources.locate(span));
        let mask = report
            .findings
            .iter()
            .find(|finding| finding.cause == Cause::SecondTexture)
            .and_then(|finding| finding.location.clone());
        if let (Some(subject), Some(location)) = (sliced, position.or(mask)) {
            let message = t!(
                "\"%{name}\" is nine-sliced: its UV runs unevenly over the panel, quickly in the borders and slowly between, so normalizing is not enough",
                name = subject.name
            );
            let finding = Finding {
                location: Some(location),
                sprites: vec![subject.name.clone()],
                ..Finding::new(Cause::RawUv, Severity::Warning, message)
            };
            remarks.push(finding.with_help(t!(
                "pass a coordinate that runs 0..1 over the whole panel from the vertex stage, and use that here"
            )));
        }
        if let Some(rounding) =
            evidence.hunts().find_map(|hunt| hunt.rounding.as_ref()).filter(|_| report.verdict == Verdict::Safe)
        {
            let message = t!(
                "up to %{percent}% of the pixels differ, but no more than the rounding of UVs explains: hash noise, or a hard edge",
                percent = (rounding.share * 100.0).ceil()
            );
            remarks.push(Finding::new(Cause::Rounding, Severity::Note, message).shown_by(rounding.scenario.clone()));
        }
        let takes_uniforms = self.cases[0]
            .effect
            .program
            .inputs
            .iter()
            .any(|input| input.role.knows_frame() && input.storage == Storage::Uniform);
        let is_batched = self.shader.mentions("instance") || self.shader.mentions("REGION_RECT");
        if report.patch.is_some() && self.checker.options.pass == Pass::Uniform
            || report.verdict == Verdict::Safe && takes_uniforms && !is_batched
        {
            let note = Finding::new(
                Cause::Batching,
                Severity::Note,
                t!("the frame is passed as a uniform, so sprites with different frames take a draw call each"),
            );
            let has_cure = Pass::Vertex.obstacle(self.shader.dialect).is_none();
            remarks.push(if has_cure {
                note.with_help(t!("passing it as vertex data (`--pass vertex`) keeps them in one batch"))
            } else {
                note
            });
        }
        Ok(remarks)
    }
}

/// The shader is right on plain frames, so whatever differs is down to this one's turn or trim.
fn blame_frame(findings: &mut Vec<Finding>, is_turn: bool) {
    findings.truncate(1);
    for finding in findings {
        let name = &finding.sprites[0];
        (finding.cause, finding.message) = match is_turn {
            true => (
                Cause::Rotation,
                t!("\"%{name}\" lies turned on the page, and this does not allow for it", name = name).into(),
            ),
            false => (
                Cause::Trim,
                t!("\"%{name}\" is trimmed, and this takes what is left for the whole sprite", name = name).into(),
            ),
        };
    }
}
