//! Which of a shader's names are its UV and its main sampler, told before it is preprocessed.
//! Every branch counts, so the answers hold under any setting.

use super::dialect::{Written, godot, written_interface};
use super::include::Unit;
use super::lex::Token;
use super::role::{self, Role};
use super::{Dialect, Shader, syntax};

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

#[derive(Debug, Default)]
pub struct Names {
    uvs: Vec<String>,
    /// The sprite's texture, and any that share its layout.
    samplers: Vec<String>,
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
        let (uvs, samplers) = match shader.dialect {
            Dialect::Godot3 | Dialect::Godot4 => (vec!["uvrt_texCoord".into()], godot::PAGES.map(String::from).into()),
            dialect => (uv_names(&written, dialect), Vec::from_iter(main_sampler(&written, &units, dialect))),
        };
        Self { uvs, samplers }
    }

    pub fn role(&self, name: &str) -> Option<Role> {
        let is_sampler = self.samplers.iter().any(|sampler| sampler == name);
        is_sampler.then_some(Role::Sampler).or(self.uvs.iter().any(|uv| uv == name).then_some(Role::Uv))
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
