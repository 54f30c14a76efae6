//! Faults of the atlas itself, which a plain textured draw would suffer too. They are never charged to a shader.

use std::sync::Arc;

use glam::{IVec2, UVec2, ivec2};
use rayon::prelude::*;
use rust_i18n::t;

use super::hunt::Pair;
use super::{Cause, Finding, Scenario, Severity};
use crate::atlas::Page;
use crate::gpu::shot::{Pose, Shot, Subject};
use crate::gpu::{Device, RenderError, Renderer};
use crate::progress::Progress;
use crate::shader::{File, Instruments, Location, Shader, Tuning, bundled};
use crate::sprite::{Filter, Sampling, Texels};
use crate::uv::Frame;

/// A step in a channel, premultiplied, that is plain to see.
const VISIBLE: u8 = 32;
/// Mip bleeding is looked for down to this fraction of full size.
const SMALLEST_MIP: i32 = 8;

/// Each kind of fault once, with the sprites that have it, worst first.
///
/// `low_precision` is where a shader takes its UV as `mediump`, if one does.
pub fn findings(
    device: &mut Device,
    subjects: &[Subject],
    sampling: Sampling,
    low_precision: Option<&Location>,
) -> Result<Vec<Finding>, RenderError> {
    let packed: Vec<(&Subject, &Arc<Page>, Frame)> = subjects
        .iter()
        .filter_map(|subject| subject.packed.as_ref().map(|(page, frame)| (subject, page, *frame)))
        .collect();
    // Composing uses the thread pool, so it must be over before the pool waits for it.
    packed.iter().for_each(|(_, page, _)| _ = page.texels());
    let measure = |fault: &(dyn Fn(&Texels, Frame) -> usize + Sync)| -> Vec<usize> {
        packed
            .par_iter()
            .map(|(subject, page, frame)| if subject.triangles_px.is_some() { 0 } else { fault(page.texels(), *frame) })
            .collect()
    };
    let mut findings = Vec::new();
    let mut report = |cause, scores: Vec<usize>, zoom: f32, message: &dyn Fn(&str, usize) -> String, help: String| {
        let mut order: Vec<usize> = (0..scores.len()).filter(|&at| scores[at] > 0).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(scores[at]));
        let Some(&worst) = order.first() else { return };
        let pose = Pose { zoom, sampling, ..Pose::default() };
        let scenario = Scenario { subject: packed[worst].0.clone(), tuning: Tuning::default(), time: 0.0, pose };
        let finding = Finding::new(cause, Severity::Warning, message(&scenario.subject.name, order.len()))
            .with_help(help)
            .shown_by(scenario);
        let location = low_precision.filter(|_| cause == Cause::Precision).cloned();
        findings.push(Finding {
            sprites: order.iter().map(|&at| packed[at].0.name.clone()).collect(),
            location,
            ..finding
        });
    };
    if sampling.filter == Filter::Linear {
        let seam = |name: &str, count| {
            t!("linear filtering blends the edge of \"%{name}\" with what lies beside it on the page (sprites affected: %{count})", name = name, count = count).into()
        };
        report(
            Cause::Seam,
            measure(&|page, frame| foreign_texels(page, frame, 1)),
            8.0,
            &seam,
            t!("extrude the edges by 1 px (`--extrude 1`)").into(),
        );
        let fringe = |name: &str, count| {
            t!("the transparent texels of \"%{name}\" are black, and filtering drags that into its edge (sprites affected: %{count})", name = name, count = count).into()
        };
        report(
            Cause::Fringe,
            measure(&dark_edge_texels),
            8.0,
            &fringe,
            t!("bleed colour into transparent texels, as `uvscope pack` does, or premultiply alpha").into(),
        );
    }
    if sampling.mipmaps {
        let bleed = |name: &str, count| {
            t!("drawn at 1/8 size, \"%{name}\" is mixed with its surroundings in the page's mipmaps (sprites affected: %{count})", name = name, count = count).into()
        };
        let help = t!(
            "the gutter must double with each level: extrude by 8 px for 1/8 size (`--extrude 8`), or turn mipmaps off"
        );
        report(
            Cause::MipBleed,
            measure(&|page, frame| foreign_texels(page, frame, SMALLEST_MIP)),
            1.0 / SMALLEST_MIP as f32,
            &bleed,
            help.into(),
        );
    }
    if low_precision.is_some() && !packed.is_empty() {
        let blocky = |name: &str, count| {
            t!("with a `mediump` UV, as on many phones, \"%{name}\" is read up to a texel off on this page (sprites affected: %{count})", name = name, count = count).into()
        };
        let scores = blockiness(&*device.renderer()?, packed.iter().map(|(subject, ..)| *subject), sampling)?;
        report(
            Cause::Precision,
            scores,
            4.0,
            &blocky,
            t!("declare the UV `highp`, or use pages of at most 512 px (`--page-size 512`)").into(),
        );
    }
    Ok(findings)
}

fn seen(page: &Texels, at: IVec2) -> [u8; 4] {
    let at = at.clamp(IVec2::ZERO, page.size_px().as_ivec2() - 1).as_uvec2();
    let [r, g, b, a] = page.image[(at.x, at.y)].0;
    let weigh =
        |channel: u8| if page.premultiplied { channel } else { (u16::from(channel) * u16::from(a) / 255) as u8 };
    [weigh(r), weigh(g), weigh(b), a]
}

/// How many texels within `reach` of the frame are not what a texture of its own would show there.
fn foreign_texels(page: &Texels, frame: Frame, reach: i32) -> usize {
    let (kept, source) = (frame.kept, frame.source_px.as_ivec2());
    let (min, last) = (kept.min.as_ivec2(), kept.max().as_ivec2() - 1);
    let on_page = |sprite_px: IVec2| frame.page_from_sprite(sprite_px.as_vec2() + 0.5).floor().as_ivec2();
    let sides = [
        (min, IVec2::X, IVec2::NEG_Y),
        (min, IVec2::Y, IVec2::NEG_X),
        (ivec2(min.x, last.y), IVec2::X, IVec2::Y),
        (ivec2(last.x, min.y), IVec2::Y, IVec2::X),
    ];
    let side = |(start, along, out): (IVec2, IVec2, IVec2)| {
        let length = kept.size.as_ivec2().dot(along);
        let is_trimmed = (start + out).cmpge(IVec2::ZERO).all() && (start + out).cmplt(source).all();
        let (mut foreign, mut faded) = (0, 0);
        for (edge, distance) in
            (0..length).flat_map(|step| (1..=reach).map(move |distance| (start + along * step, distance)))
        {
            let (own, beside) = (seen(page, on_page(edge)), seen(page, on_page(edge + out * distance)));
            let differs = own.iter().zip(beside).any(|(own, beside)| own.abs_diff(beside) > VISIBLE);
            foreign += usize::from(differs && beside[3] > VISIBLE);
            faded += usize::from(differs && beside[3] <= VISIBLE && own[3] == 255);
        }
        // A solid side that fades into an empty gutter is a tile's seam. A round shape touching its edge is not.
        foreign + if !is_trimmed && faded * 2 > length as usize { faded } else { 0 }
    };
    sides.into_iter().map(side).sum()
}

/// How many bright texels have a transparent black one beside them.
fn dark_edge_texels(page: &Texels, frame: Frame) -> usize {
    let rect = frame.on_page();
    let (min, max) = (rect.min.min(page.size_px()), rect.max().min(page.size_px()));
    let is_black = |at: UVec2| {
        page.image
            .get_pixel_checked(at.x, at.y)
            .is_some_and(|texel| texel[3] == 0 && texel.0.iter().all(|&channel| channel < VISIBLE / 2))
    };
    // Halfway between the two, colour and alpha are both halved: a quarter of the light is lost.
    let is_bright = |at: UVec2| seen(page, at.as_ivec2())[..3].iter().any(|&channel| channel / 4 > VISIBLE / 2);
    let texels =
        (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| UVec2::new(x, y))).filter(|_| !page.premultiplied);
    let neighbours = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    texels.filter(|&at| is_bright(at) && neighbours.iter().any(|&step| is_black(at.wrapping_add_signed(step)))).count()
}

/// For each sprite, how many pixels of a plain draw change plainly when its UV has 16 bits.
fn blockiness<'a>(
    renderer: &Renderer,
    subjects: impl Iterator<Item = &'a Subject>,
    sampling: Sampling,
) -> Result<Vec<usize>, RenderError> {
    let plain = bundled::file("plain").expect("it is bundled");
    let file = File {
        bytes: plain.text(0, plain.bytes.len()).replace("highp", "mediump").into_bytes().into(),
        ..plain.clone()
    };
    let (shader, tuning) = (Shader::load(&plain.path, &[file])?, Tuning::default());
    let effect =
        |half_precision| renderer.effects(&shader, &tuning, Instruments { half_precision, ..Instruments::default() });
    let (full, half, progress) = (effect(false)?, effect(true)?, Progress::default());
    let pose = Pose { sampling: Sampling { mipmaps: false, ..sampling }, ..Pose::default() };
    let shots: Vec<Shot> = subjects.map(|subject| Shot { subject, tuning: &tuning, time: 0.0, pose }).collect();
    let tallies = Pair::new(renderer, &full[0], &half[0], &progress).tallies(&shots)?;
    Ok(tallies.iter().map(|tally| if tally.largest_gap > VISIBLE { tally.differing as usize } else { 0 }).collect())
}
