//! What can be told from a shader's names before it is preprocessed: its UV, its main sampler and
//! its switches. Every branch counts, so the answers hold under any setting.

use foldhash::HashSet;

use super::dialect::{Written, godot, written_interface};
use super::lex::{Kind, Token};
use super::role::{self, Role};
use super::{Dialect, Shader, Switch, constant, syntax};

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
    tested_by_value: HashSet<String>,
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
        let conditions = units.iter().flat_map(|unit| syntax::lines(unit)).filter_map(syntax::directive);
        let by_value = conditions.filter(|(name, _)| matches!(*name, "if" | "elif")).flat_map(|(_, rest)| {
            (0..rest.len())
                .filter(|&at| !rest[at.saturating_sub(2)..at].iter().any(|token| token.is("defined")))
                .map(|at| rest[at].text.to_string())
        });
        let (uvs, samplers) = match shader.dialect {
            Dialect::Godot3 | Dialect::Godot4 => (vec!["uvrt_texCoord".into()], godot::PAGES.map(String::from).into()),
            dialect => (uv_names(&written, dialect), Vec::from_iter(main_sampler(&written, dialect))),
        };
        Self { uvs, samplers, tested_by_value: by_value.collect() }
    }

    pub fn role(&self, name: &str) -> Option<Role> {
        let is_sampler = self.samplers.iter().any(|sampler| sampler == name);
        is_sampler.then_some(Role::Sampler).or(self.uvs.iter().any(|uv| uv == name).then_some(Role::Uv))
    }

    pub fn is_tested_by_value(&self, name: &str) -> bool {
        self.tested_by_value.contains(name)
    }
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

fn main_sampler(written: &[Written], dialect: Dialect) -> Option<String> {
    let samplers: Vec<&str> =
        written.iter().filter(|variable| variable.ty == "sampler2D").map(|variable| &*variable.name.text).collect();
    let known = MAIN_SAMPLERS.iter().find(|name| samplers.contains(name));
    // Cocos binds the sprite by name. Elsewhere it is on the first texture unit.
    let is_extra = |name: &str| {
        role::has_any(&role::stem(name), &["noise", "mask", "normal", "lut", "palette", "ramp", "displace"])
    };
    let first = samplers.iter().find(|name| !is_extra(name)).filter(|_| !dialect.is_cocos());
    known.or(first).map(|name| (*name).into())
}

pub fn switches(shader: &Shader) -> Vec<Switch> {
    let units = shader.all_code();
    let directives = || units.iter().flat_map(|unit| syntax::lines(unit)).filter_map(syntax::directive);
    let defined: HashSet<&str> =
        directives().filter(|(name, _)| *name == "define").filter_map(|(_, rest)| Some(&*rest.first()?.text)).collect();
    let is_switch = |token: &Token| {
        let is_fixed = ["GL_", "__", "UVRT_"].iter().any(|prefix| token.text.starts_with(prefix));
        let is_defined = defined.contains(&*token.text) || shader.engine_defines.iter().any(|(name, _)| token.is(name));
        token.is_name() && !token.is_any(&["defined", "true", "false"]) && !is_fixed && !is_defined
    };
    let integer =
        |token: &Token| Some(constant::number(&token.text).filter(|_| token.kind == Kind::Number)?.scalar()? as i32);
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
                let default = i32::from(is_engines && name == "USE_TEXTURE");
                switches.push(Switch { name: name.into(), default, values: vec![0, 1], is_engines });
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
    switches
}
