//! What can be told from a shader's names before it is preprocessed: its UV, its main sampler and
//! its switches. Every branch counts, so the answers hold under any setting.

use foldhash::{HashMap, HashSet};

use super::dialect::{Written, godot, written_interface};
use super::include::Unit;
use super::lex::{Kind, Token};
use super::role::{self, Role};
use super::{Dialect, Setter, Shader, Switch, constant, syntax};

/// Names that engines bind the sprite's texture to, likeliest first.
const MAIN_SAMPLERS: &[&str] = &[
    "cc_spriteTexture",
    "gm_BaseTexture",
    "CC_Texture0",
    "uMainSampler",
    "uTexture",
    "uSampler",
    "u_texture",
    "texture",
    "texture_sampler",
    "DIFFUSE_TEXTURE",
    "mainTexture",
    "tDiffuse",
    "map",
    "texture0",
    "tex0",
    "u_sampler2D",
];

/// Cocos switches that the engine sets, besides those that start with `CC_`.
const COCOS_SWITCHES: &[&str] =
    &["USE_TEXTURE", "USE_LOCAL", "USE_PIXEL_ALIGNMENT", "SAMPLE_FROM_RT", "USE_BGRA", "INPUT_IS_GAMMA"];

#[derive(Debug, Default)]
pub struct Names {
    uvs: Vec<String>,
    /// The sprite's texture, and any that share its layout.
    samplers: Vec<String>,
    /// The switches that are 0 when off. The others are left undefined, for `#ifdef`.
    defined_when_off: HashSet<String>,
}

impl Names {
    pub fn new(shader: &Shader) -> Self {
        let units = shader.all_code();
        let is_used = |name: &Token| {
            units.iter().flat_map(|unit| unit.iter()).any(|token| token.text == name.text && shader.is_users(token))
        };
        let all: Vec<Written> = units.iter().flat_map(|unit| written_interface(unit)).collect();
        let written: Vec<Written> =
            all.into_iter().filter(|variable| shader.is_users(variable.name) || is_used(variable.name)).collect();
        let mut defined_when_off: HashSet<String> = overridable(&units).into_keys().map(String::from).collect();
        defined_when_off.extend(tested_by_value(&units).filter(|_| shader.dialect.is_cocos()).map(String::from));
        let (uvs, samplers) = match shader.dialect {
            Dialect::Godot3 | Dialect::Godot4 => (vec!["uvrt_texCoord".into()], godot::PAGES.map(String::from).into()),
            dialect => (uv_names(&written, dialect), Vec::from_iter(main_sampler(&written, &units, dialect))),
        };
        Self { uvs, samplers, defined_when_off }
    }

    pub fn role(&self, name: &str) -> Option<Role> {
        let is_sampler = self.samplers.iter().any(|sampler| sampler == name);
        is_sampler.then_some(Role::Sampler).or(self.uvs.iter().any(|uv| uv == name).then_some(Role::Uv))
    }

    pub fn is_defined_when_off(&self, name: &str) -> bool {
        self.defined_when_off.contains(name)
    }
}

pub fn directives(units: &[Unit]) -> impl Iterator<Item = (&str, &[Token])> {
    units.iter().flat_map(|unit| syntax::lines(unit)).filter_map(syntax::directive)
}

fn tested_by_value(units: &[Unit]) -> impl Iterator<Item = &str> {
    directives(units).filter(|(name, _)| matches!(*name, "if" | "elif")).flat_map(|(_, rest)| {
        let is_bare = |&at: &usize| !rest[at.saturating_sub(2)..at].iter().any(|token| token.is("defined"));
        (0..rest.len()).filter(is_bare).map(|at| &*rest[at].text)
    })
}

fn integer(token: &Token) -> Option<i32> {
    Some(constant::number(&token.text).filter(|_| token.kind == Kind::Number)?.scalar()? as i32)
}

/// The macros that `#if` tests and whose one definition is a whole number under their own `#ifndef`, with that number.
fn overridable(units: &[Unit]) -> HashMap<&str, i32> {
    let (tested, all) = (HashSet::from_iter(tested_by_value(units)), Vec::from_iter(directives(units)));
    let (mut defaults, mut fixed) = (HashMap::default(), HashSet::default());
    for (at, (_, rest)) in all.iter().enumerate().filter(|(_, (word, _))| *word == "define") {
        let is_guarded =
            |name: &Token| matches!(all[..at].last(), Some(("ifndef", [guard])) if guard.text == name.text);
        match rest {
            [name, value]
                if is_guarded(name)
                    && let Some(value) = integer(value) =>
            {
                _ = defaults.insert(&*name.text, value)
            }
            _ => fixed.extend(rest.first().map(|name| &*name.text)),
        }
    }
    defaults.retain(|name, _| tested.contains(name) && !fixed.contains(name));
    defaults
}

fn uv_names(written: &[Written], dialect: Dialect) -> Vec<String> {
    let vectors = || {
        written
            .iter()
            .filter(|variable| !matches!(variable.storage, "uniform" | "out") && variable.ty.starts_with("vec"))
    };
    let has_tex_coord = vectors().any(|variable| variable.name.is("a_texCoord"));
    // Cocos 3 feeds only `a_texCoord`, though effects ported from 2.x often still declare `a_uv0`.
    let is_fed = |name: &str| {
        !dialect.is_cocos() || !name.starts_with("a_") || name == if has_tex_coord { "a_texCoord" } else { "a_uv0" }
    };
    let mut names: Vec<String> = vectors()
        .map(|variable| variable.name.text.to_string())
        .filter(|name| role::is_uv_name(name) && is_fed(name))
        .collect();
    if names.is_empty() {
        let is_plain = |variable: &&Written| {
            let shape = super::types::Shape::parse(variable.ty).filter(|shape| shape.rows == 2);
            shape.is_some_and(|shape| role::guess_vertex_data(&variable.name.text, shape) == Role::Value)
        };
        names.extend(vectors().find(is_plain).map(|variable| variable.name.text.to_string()));
    }
    names
}

fn main_sampler(written: &[Written], units: &[Unit], dialect: Dialect) -> Option<String> {
    let is_declared =
        |name: &&str| written.iter().any(|variable| variable.ty.starts_with("sampler2D") && variable.name.is(name));
    let known = MAIN_SAMPLERS.iter().copied().find(is_declared);
    // Cocos binds the sprite by name. Elsewhere it is on the first texture unit.
    let flat = written.iter().filter(|variable| variable.ty == "sampler2D" && !dialect.is_cocos());
    let is_extra = |name: &&str| {
        role::has_any(&role::stem(name), &["noise", "mask", "normal", "lut", "palette", "ramp", "displace"])
    };
    // A shader can use no more textures than this.
    let others = flat.map(|variable| &*variable.name.text).filter(|name| !is_extra(name)).take(16);
    let likeliest = || others.min_by_key(|name| (is_looked_up(name, units), !role::stem(name).starts_with("main")));
    known.or_else(likeliest).map(String::from)
}

/// Whether a texture is read only at a colour, as a palette is, or at a place on the screen.
fn is_looked_up(sampler: &str, units: &[Unit]) -> bool {
    let reads = units.iter().flat_map(|unit| {
        let calls = (0..unit.len()).filter(|&at| syntax::is_call(unit, at) && syntax::is_at(unit, at + 2, sampler));
        calls.filter_map(|at| Some(&unit[syntax::arguments(unit, at).get(1)?.clone()]))
    });
    let is_lookup = |at: &[Token]| {
        let has_channel = at.windows(2).any(|two| two[0].is(".") && two[1].is_any(&["r", "g", "b", "a", "rg"]));
        (has_channel || syntax::mentions(at, "gl_FragCoord"))
            && !at.iter().any(|token| role::is_uv_name(&token.text) && !token.is("gl_FragCoord"))
    };
    let mut reads = reads.peekable();
    reads.peek().is_some() && reads.all(is_lookup)
}

/// `platforms` count only where the user's own code tests them.
pub fn switches(shader: &Shader, mut platforms: Vec<Switch>) -> Vec<Switch> {
    let units = shader.all_code();
    let (directives, defaults) = (|| directives(&units), overridable(&units));
    let defined: HashSet<&str> =
        directives().filter(|(name, _)| *name == "define").filter_map(|(_, rest)| Some(&*rest.first()?.text)).collect();
    let is_switch = |token: &Token| {
        let is_fixed = ["GL_", "__", "UVRT_"].iter().any(|prefix| token.text.starts_with(prefix));
        let is_defined = defined.contains(&*token.text) && !defaults.contains_key(&*token.text)
            || shader.engine_defines.iter().any(|(name, _)| token.is(name));
        token.is_name() && !token.is_any(&["defined", "true", "false"]) && !is_fixed && !is_defined
    };
    let conditions = || directives().filter(|(word, _)| word.contains("if")).flat_map(|(_, rest)| rest);
    platforms.retain(|platform| conditions().any(|token| token.is(&platform.name) && shader.is_users(token)));
    let mut switches: Vec<Switch> = Vec::new();
    for (directive, rest) in directives() {
        let is_meta = directive == "pragma" && rest.len() > 3 && rest[2].is("meta");
        let tested = if is_meta {
            3..4
        } else {
            0..rest.len() * usize::from(matches!(directive, "if" | "elif" | "ifdef" | "ifndef"))
        };
        for at in tested.filter(|&at| is_switch(&rest[at])) {
            let name = &*rest[at].text;
            let index = switches.iter().position(|switch| switch.name == name).unwrap_or_else(|| {
                let is_engines =
                    shader.dialect.is_cocos() && (name.starts_with("CC_") || COCOS_SWITCHES.contains(&name));
                let default = defaults.get(name).copied().unwrap_or((is_engines && name == "USE_TEXTURE").into());
                let setter = if is_engines { Setter::Engine } else { Setter::User };
                switches.push(Switch { name: name.into(), default, values: vec![0, 1], setter });
                switches.len() - 1
            });
            let switch = &mut switches[index];
            let listed = |word: &str| {
                let after = rest.iter().skip_while(|token| !token.is(word)).take_while(|token| !token.is(")"));
                after.filter_map(integer).collect::<Vec<i32>>()
            };
            match (&listed("range")[..], &rest[at + 1..]) {
                (&[low, high], _) if is_meta && low <= high => {
                    (switch.default, switch.values) = (low, (low..high).take(15).chain([high]).collect());
                }
                (_, [comparison, number, ..]) if !is_meta && let Some(value) = integer(number) => {
                    switch.values.push(value.saturating_add(comparison.is(">").into()));
                }
                _ => {}
            }
            switch.default = listed("default").first().copied().unwrap_or(switch.default);
            switch.values.push(switch.default);
            switch.values.sort_unstable();
            switch.values.dedup();
        }
    }
    [switches, platforms].concat()
}
