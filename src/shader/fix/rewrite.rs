//! Finds the edits for one stage, following the sprite's sampler through functions and macros.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use rust_i18n::t;

use super::edit::{self, Edit, Style};
use super::helpers::{self, CONTEXT, CONTEXT_TYPE, Needs, TO_SPRITE, Target};
use super::outline::{Form, Outline, Routine};
use super::twins::{Call, Twin};
use super::{Options, Pass};
use crate::shader::builtin::Read;
use crate::shader::dialect::{self, Stage, Written, godot};
use crate::shader::include::Unit;
use crate::shader::lex::Token;
use crate::shader::role::{self, Role};
use crate::shader::source::Fault;
use crate::shader::types::Shape;
use crate::shader::{Shader, Span, Tuning, syntax};

/// In the vertex stage, one edit covers every use of the UV. In the fragment stage, only one file changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normalize {
    InVertex,
    InFragment,
}

pub struct Task<'a> {
    pub stage: &'a Stage,
    pub is_vertex: bool,
    pub normalize: Normalize,
    pub options: Options,
}

/// A routine, and a bit for each of its parameters that is the sprite's sampler.
type Instance = (usize, u64);

/// What one token of an instance needs.
#[derive(Clone)]
enum Use {
    /// A value to pass through a helper, and the last token of it.
    Value {
        wrapper: &'static str,
        ty: String,
        last: usize,
    },
    Sampler(Call),
    Routine(Vec<Instance>),
}

/// How an instance came out.
#[derive(Clone, Default)]
struct Rewritten {
    /// What its callers must put in front of its name.
    prefix: String,
    uses_frame: bool,
}

pub fn stage(shader: &Shader, tuning: &Tuning, task: &Task) -> Result<Vec<Edit>, Fault> {
    let outline = Outline::new(shader, &task.stage.code);
    let tokens = &outline.tokens[..];
    let is_block = |three: &[Token]| three[0].is("uniform") && three[2].is("{");
    let target = Target {
        dialect: shader.dialect,
        options: task.options,
        is_vertex: task.is_vertex,
        is_shared: task.normalize == Normalize::InVertex,
        is_es100: !shader.dialect.is_godot()
            && tokens.iter().any(|token| token.is_any(&["varying", "attribute", "gl_TexCoord"])),
        uses_blocks: shader.dialect.is_cocos() || tokens.windows(3).any(is_block),
    };
    // Godot samples at whatever `vertex()` leaves in UV, so where that writes it, it is normalized there.
    let vertex = godot::function(tokens, "vertex").filter(|_| shader.dialect.is_godot()).unwrap_or_default();
    let moves_uv = (0..vertex.len()).any(|at| vertex[at].is("UV") && syntax::is_assigned(vertex, at));
    for name in ["vertex", "light"].into_iter().filter(|_| task.options.pass == Pass::Region) {
        let body = godot::function(tokens, name).unwrap_or_default();
        if let Some(token) = body.iter().find(|token| token.is_any(&["UV", "TEXTURE", "TEXTURE_PIXEL_SIZE"])) {
            return Err(Fault::at(
                token.span,
                t!(
                    "`REGION_RECT` is not available in `%{name}()`; use `--pass uniform` or `--pass vertex`",
                    name = name
                ),
            ));
        }
    }
    let normalizes = !moves_uv && task.is_vertex == (task.normalize == Normalize::InVertex);
    let units: Vec<Unit> =
        shader.includes.reachable(&task.stage.code).into_iter().chain(task.stage.before.clone()).collect();
    let is_layered = |variable: &Written| {
        variable.ty == "sampler2DArray" && shader.role(&variable.name.text, tuning, || Role::Value) == Role::Sampler
    };
    if let Some(variable) = variables(&units).find(is_layered) {
        return Err(Fault::at(variable.name.span, t!("a patch cannot read an array texture, such as a paged atlas")));
    }
    let mut rewriter = Rewriter {
        shader,
        outline: &outline,
        file: task.stage.code.first().map_or(0, |first| first.span.file),
        globals: globals(shader, tuning, &units, normalizes),
        arrays: variables(&units)
            .filter(|variable| variable.is_array)
            .map(|variable| variable.name.text.to_string())
            .collect(),
        entry: task.stage.entry.as_deref().unwrap_or("main"),
        target,
        uses: BTreeMap::new(),
        rewritten: HashMap::default(),
        needs: Needs::default(),
        edits: Vec::new(),
        copies: Vec::new(),
    };
    rewriter.rewrite_all();
    rewriter.add_support(moves_uv, &task.stage.code);
    Ok(rewriter.edits)
}

fn variables(units: &[Unit]) -> impl Iterator<Item = Written<'_>> {
    units.iter().flat_map(|unit| dialect::written_interface(unit)).filter(|variable| variable.storage != "out")
}

/// The global names that matter, each with its role and type.
fn globals(shader: &Shader, tuning: &Tuning, units: &[Unit], normalizes: bool) -> HashMap<String, (Role, String)> {
    let is_vertex = units.iter().any(|unit| syntax::mentions(unit, "attribute")) && !shader.dialect.is_godot();
    let mut globals: HashMap<String, (Role, String)> = variables(units)
        .filter(|variable| !(is_vertex && variable.storage == "varying"))
        .map(|variable| {
            let name = &*variable.name.text;
            let guess = || match Shape::parse(variable.ty) {
                Some(shape) if variable.storage == "uniform" => role::guess_uniform(name, shape, false),
                Some(shape) => role::guess_vertex_data(name, shape),
                None => Role::Value,
            };
            (name.into(), (shader.role(name, tuning, guess), variable.ty.into()))
        })
        .collect();
    if shader.dialect.is_godot() {
        globals.insert("UV".into(), (Role::Uv, "vec2".into()));
    }
    globals.retain(|_, (role, _)| *role != Role::Uv || normalizes);
    globals
}

struct Rewriter<'a> {
    shader: &'a Shader,
    outline: &'a Outline,
    /// The only file that is edited. Code in an included one is shared with other shaders, so it is copied.
    file: usize,
    globals: HashMap<String, (Role, String)>,
    arrays: HashSet<String>,
    entry: &'a str,
    target: Target,
    uses: BTreeMap<Instance, Vec<(usize, Use)>>,
    rewritten: HashMap<Instance, Rewritten>,
    needs: Needs,
    edits: Vec<Edit>,
    /// Each copied routine or prototype, with the place of the one that it was copied from.
    copies: Vec<(Span, Vec<u8>)>,
}

impl<'a> Rewriter<'a> {
    fn text(&self, at: usize) -> &'a str {
        &self.outline.tokens[at].text
    }

    fn is_entry(&self, routine: &Routine) -> bool {
        let name = self.text(routine.name);
        routine.form == Form::Function
            && if self.shader.dialect.is_godot() {
                ["vertex", "fragment", "light"].contains(&name)
            } else {
                name == self.entry
            }
    }

    /// Rewrites every routine once for each way in which it is given the sprite's sampler.
    fn rewrite_all(&mut self) {
        let routines = &self.outline.routines[..];
        let called: BTreeSet<&str> =
            routines.iter().flat_map(|routine| routine.body.clone()).map(|at| self.text(at)).collect();
        let is_root = |&index: &usize| {
            let routine = &routines[index];
            routine.form == Form::Global || self.is_entry(routine) || !called.contains(self.text(routine.name))
        };
        let mut queue: Vec<Instance> = (0..routines.len()).filter(is_root).map(|index| (index, 0)).collect();
        while let Some(instance) = queue.pop() {
            if !self.uses.contains_key(&instance) {
                let uses = self.find_uses(instance);
                queue.extend(
                    uses.iter()
                        .filter_map(|(_, found)| if let Use::Routine(callees) = found { Some(callees) } else { None })
                        .flatten(),
                );
                self.uses.insert(instance, uses);
            }
        }
        for instance in Vec::from_iter(self.uses.keys().copied()) {
            self.rewrite(instance, 0);
        }
    }

    /// Adds the helpers, the copies and the statements that the rewritten routines need.
    fn add_support(&mut self, moves_uv: bool, code: &[Token]) {
        let (tokens, routines) = (&self.outline.tokens[..], &self.outline.routines[..]);

        let own = || {
            routines
                .iter()
                .enumerate()
                .filter(|(_, routine)| routine.span.file == self.file && routine.form == Form::Function)
        };
        let Some((_, first)) = own().next() else { return };
        let inner = tokens[(first.body.start + 1).min(first.body.end - 1)].span;
        let style = Style::new(
            &self.shader.sources.files[self.file],
            first.span,
            if inner.file == self.file { inner } else { first.span },
        );
        let handed = self.target.handed();
        let resamples = moves_uv && godot::samples_before_fragment(self.shader.dialect, tokens);
        let resample = format!("COLOR = uvs_tint * uvs_texture(TEXTURE, UV{handed});");
        if moves_uv {
            self.needs.wrappers.insert((TO_SPRITE, "vec2".into()));
        }
        let plain = Twin { name: "texture".into(), call: Call::Read(Read::Plain), arguments: 2, page: 0 };
        if resamples && !self.needs.calls.contains(&plain) {
            self.needs.calls.push(plain);
        }
        let feeds_fragment = self.target.is_vertex && self.target.options.pass == Pass::Vertex;
        if self.needs.wrappers.is_empty() && self.needs.calls.is_empty() && !feeds_fragment {
            return;
        }

        let mut statements = Vec::new();
        for (index, routine) in own().filter(|(_, routine)| self.is_entry(routine)) {
            let extra = match self.text(routine.name) {
                "vertex" if moves_uv => Some(format!("UV = {TO_SPRITE}(UV{handed});")),
                "fragment" if resamples => Some(resample.clone()),
                _ => None,
            };
            let uses_frame = feeds_fragment
                || extra.is_some()
                || self.rewritten.get(&(index, 0)).is_some_and(|done| done.uses_frame);
            let opening = self
                .target
                .prologue()
                .filter(|_| uses_frame)
                .into_iter()
                .chain(extra)
                .map(|text| (routine.body.start, text));
            let closing = (resamples && self.text(routine.name) == "vertex")
                .then(|| (routine.body.end - 2, "uvs_tint = COLOR;".into()));
            statements.extend(
                opening
                    .chain(closing)
                    .map(|(after, text)| style.statement_after(tokens[after].span, routine.span, &text)),
            );
        }
        if resamples && !own().any(|(_, routine)| self.text(routine.name) == "fragment") {
            let prologue = self.target.prologue().map(|text| format!("    {text}\n")).unwrap_or_default();
            statements
                .push(style.block_at_end(self.file, &format!("void fragment() {{\n{prologue}    {resample}\n}}")));
        }

        let is_edited = |routine: &&Routine| {
            routine.form == Form::Global
                && self.edits.iter().any(|edit| {
                    edit.file == routine.span.file && (routine.span.start..routine.span.end).contains(&edit.at)
                })
        };
        let anchor = routines.iter().filter(is_edited).map(|routine| routine.anchor).fold(first.anchor, Ord::min);
        let (beside, included): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.copies).into_iter().partition(|(from, _)| from.file == self.file);
        let tint = if resamples { "\n\nvarying vec4 uvs_tint;" } else { "" };
        let included: Vec<Vec<u8>> = included.into_iter().map(|(_, copy)| copy).collect();
        let start = code
            .iter()
            .position(|token| token.is("version"))
            .map_or(0, |at| at + code[at..].iter().take_while(|token| !token.starts_line).count());
        let mut blocks = Vec::from_iter(
            self.target
                .extensions(&self.needs)
                .map(|text| style.block_before(code[start.min(code.len() - 1)].span, text, &[])),
        );
        blocks.push(style.block_before(anchor, &(self.target.text(&self.needs) + tint), &included));
        blocks.extend(beside.into_iter().map(|(from, copy)| style.block_before(from, "", &[copy])));
        self.edits.splice(0..0, blocks.into_iter().chain(statements));
    }

    fn find_uses(&self, (index, samplers): Instance) -> Vec<(usize, Use)> {
        let (tokens, routines) = (&self.outline.tokens[..], &self.outline.routines[..]);
        let routine = &routines[index];
        let scopes = self.outline.scopes(routine);
        let is_local = |at: usize| scopes.hold(self.text(at), at);
        let is_sprite = |argument: &Range<usize>| {
            let Some(at) = argument.clone().find(|&at| !tokens[at].is("(")) else { return false };
            match routine.parameters.iter().position(|&parameter| self.text(parameter) == self.text(at)) {
                Some(parameter) => samplers.checked_shr(parameter as u32).is_some_and(|bits| bits & 1 == 1),
                None => {
                    !is_local(at)
                        && self
                            .outline
                            .meanings(self.text(at))
                            .any(|name| self.globals.get(name).is_some_and(|global| global.0 == Role::Sampler))
                }
            }
        };
        let mut uses = Vec::new();
        // A token with an empty span is the engine's, filled into a template.
        for at in routine
            .body
            .clone()
            .filter(|&at| syntax::is_free_name(tokens, at) && tokens[at].span.end > tokens[at].span.start)
        {
            let is_call = at + 1 < routine.body.end && tokens[at + 1].is("(");
            let arguments = if is_call { syntax::arguments(tokens, at) } else { Vec::new() };
            let call = self.outline.meanings(self.text(at)).find_map(Call::named).filter(|_| is_call);
            let is_callee = |callee: &Routine| match callee.form {
                Form::Function | Form::Macro => is_call && callee.parameters.len() == arguments.len(),
                Form::Alias => call.is_none(),
                Form::Global => false,
            };
            let mask = arguments
                .iter()
                .take(64)
                .enumerate()
                .map(|(bit, argument)| u64::from(is_sprite(argument)) << bit)
                .sum();
            let callees = self.outline.named(self.text(at)).filter(|&callee| is_callee(&routines[callee]));
            let callees: Vec<Instance> =
                callees.map(|callee| (callee, if routines[callee].form == Form::Alias { 0 } else { mask })).collect();
            let global = self.globals.get(self.text(at)).filter(|_| !is_call && !is_local(at));
            if !callees.is_empty() {
                uses.push((at, Use::Routine(callees)));
            } else if let Some(call) = call.filter(|_| mask & 1 == 1) {
                uses.push((at, Use::Sampler(call)));
            } else if let Some((wrapper, ty)) =
                global.and_then(|(role, ty)| Some((helpers::wrapper_for(*role)?, ty.clone())))
            {
                let index = syntax::is_at(tokens, at + 1, "[").then(|| syntax::closing(tokens, at + 1)).flatten();
                let is_array = self.arrays.contains(self.text(at));
                if !syntax::is_assigned(tokens, at) {
                    uses.push((at, Use::Value { wrapper, ty, last: index.filter(|_| is_array).unwrap_or(at) }));
                }
            }
        }
        uses
    }

    fn rewrite(&mut self, instance: Instance, depth: usize) -> Rewritten {
        if let Some(done) = self.rewritten.get(&instance) {
            return done.clone();
        }
        // Stands for the instance while it is under way, in case it reaches itself.
        self.rewritten.insert(instance, Rewritten::default());
        let (tokens, routine) = (&self.outline.tokens[..], &self.outline.routines[instance.0]);
        let hands_down = self.target.hands_down();
        let add_argument = |name: usize, text: &str| {
            let close = syntax::closing(tokens, name + 1).filter(|_| hands_down)?;
            Some(Edit::before(tokens[close].span, format!("{}{text}", if close == name + 2 { "" } else { ", " })))
        };
        let (mut edits, mut uses_frame) = (Vec::new(), false);
        // Backwards, so that where two calls end at one place, the inner one is closed first.
        for (at, found) in self.uses[&instance].clone().into_iter().rev() {
            let span = tokens[at].span;
            match found {
                Use::Value { wrapper, ty, last } => {
                    let handed = self.target.handed();
                    edits.extend([
                        Edit::before(span, format!("{wrapper}(")),
                        Edit::after(tokens[last].span, format!("{handed})")),
                    ]);
                    self.needs.wrappers.insert((wrapper, ty));
                    uses_frame = true;
                }
                Use::Sampler(call) => {
                    let page = godot::PAGES.iter().position(|page| tokens[at + 2].is(page)).unwrap_or(0);
                    let arguments = syntax::arguments(tokens, at).len();
                    let needed = Twin { name: self.text(at).into(), call, arguments, page };
                    edits.push(Edit::before(span, needed.prefix()));
                    edits.extend(add_argument(at, CONTEXT));
                    // Cocos's macro ends its own statement, and a function does not.
                    let close = syntax::closing(tokens, at + 1)
                        .filter(|&close| matches!(call, Call::Multiply(_)) && !syntax::is_at(tokens, close + 1, ";"));
                    edits.extend(close.map(|close| Edit::after(tokens[close].span, ";")));
                    self.needs.calls.extend((!self.needs.calls.contains(&needed)).then_some(needed));
                    uses_frame = true;
                }
                Use::Routine(callees) if depth < syntax::MAX_NESTING => {
                    let done: Vec<Rewritten> = callees.iter().map(|&callee| self.rewrite(callee, depth + 1)).collect();
                    edits.extend(
                        done.iter().find(|done| !done.prefix.is_empty()).map(|done| Edit::before(span, &*done.prefix)),
                    );
                    let callee_uses_frame = done.iter().any(|done| done.uses_frame);
                    if callee_uses_frame && self.outline.routines[callees[0].0].form == Form::Function {
                        edits.extend(add_argument(at, CONTEXT));
                    }
                    uses_frame |= callee_uses_frame;
                }
                Use::Routine(_) => {}
            }
        }
        if uses_frame && routine.form == Form::Function && !self.is_entry(routine) {
            edits.extend(add_argument(routine.name, &format!("{CONTEXT_TYPE} {CONTEXT}")));
        }

        // A routine that is also given other textures keeps its text for those, and is copied for the sprite's.
        let variant = self.uses.range((instance.0, 0)..instance).count();
        let is_own = routine.span.file == self.file;
        let mut prefix = String::new();
        if is_own && variant == 0 {
            self.edits.extend(edits);
        } else if !edits.is_empty() {
            prefix = if variant > 1 {
                format!("uvs{variant}_")
            } else if is_own || variant == 1 {
                "uvs_".into()
            } else {
                "uvs0_".into()
            };
            edits.push(Edit::before(tokens[routine.name].span, &*prefix));
            let copy = |span: Span| edit::apply(&self.shader.sources.files[span.file].bytes, span, &edits);
            if let Some(&prototype) = self.outline.prototypes.get(self.text(routine.name)) {
                let head = Span { end: tokens[routine.body.start - 1].span.end, ..routine.span };
                let is_whole = routine.form == Form::Function && (head.start..=routine.span.end).contains(&head.end);
                self.copies.extend(is_whole.then(|| (prototype, [copy(head), b";".into()].concat())));
            }
            self.copies.push((routine.span, copy(routine.span)));
        }
        let done = Rewritten { prefix, uses_frame };
        self.rewritten.insert(instance, done.clone());
        done
    }
}
