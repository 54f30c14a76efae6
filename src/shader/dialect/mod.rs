//! The engines' shader languages. Each one reduces a file to passes of plain GLSL stages.

mod cocos;
mod cocos_yaml;
mod glsl;
pub(super) mod godot;
pub mod material;

use rust_i18n::t;

pub use self::glsl::vertex_paths;
use super::include::{Loader, Unit};
use super::lex::Token;
use super::param::{Hint, Switch};
use super::source::{Diagnostic, Span};
use super::syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cocos2,
    Cocos3,
    Godot3,
    Godot4,
    Glsl(Engine),
}

/// Whose names a plain GLSL file uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Unknown,
    Pixi,
    Phaser,
    Defold,
    GameMaker,
    LibGdx,
    Cocos2dx,
    Three,
}

impl Dialect {
    /// Its name in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Cocos2 => "cocos2",
            Self::Cocos3 => "cocos3",
            Self::Godot3 | Self::Godot4 => "godot",
            Self::Glsl(_) => "glsl",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Cocos2 => "Cocos Creator 2.x",
            Self::Cocos3 => "Cocos Creator 3.x",
            Self::Godot3 => "Godot 3",
            Self::Godot4 => "Godot 4",
            Self::Glsl(Engine::Unknown) => "GLSL",
            Self::Glsl(Engine::Pixi) => "PixiJS",
            Self::Glsl(Engine::Phaser) => "Phaser",
            Self::Glsl(Engine::Defold) => "Defold",
            Self::Glsl(Engine::GameMaker) => "GameMaker",
            Self::Glsl(Engine::LibGdx) => "libGDX",
            Self::Glsl(Engine::Cocos2dx) => "cocos2d-x",
            Self::Glsl(Engine::Three) => "three.js",
        }
    }

    pub fn is_cocos(self) -> bool {
        matches!(self, Self::Cocos2 | Self::Cocos3)
    }

    pub fn is_godot(self) -> bool {
        matches!(self, Self::Godot3 | Self::Godot4)
    }

    /// Whether its atlases can hold a turned frame.
    pub fn turns_frames(self) -> bool {
        !self.is_godot() && self != Self::Glsl(Engine::GameMaker)
    }

    /// Whether v runs from the bottom of a texture.
    pub fn v_is_up(self) -> bool {
        matches!(self, Self::Glsl(Engine::Defold | Engine::Three))
    }

    /// Whether `gl_FragCoord` starts at the bottom, as in OpenGL.
    pub fn screen_y_is_up(self) -> bool {
        self != Self::Godot4
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    Zero,
    One,
    SourceAlpha,
    OneMinusSourceAlpha,
    SourceColor,
    OneMinusSourceColor,
    TargetAlpha,
    OneMinusTargetAlpha,
    TargetColor,
    OneMinusTargetColor,
}

/// How the output's colour meets what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    pub source: Factor,
    pub target: Factor,
    /// Target minus source, instead of their sum.
    pub subtracts: bool,
}

impl Blend {
    pub const STRAIGHT: Self = Self::adding(Factor::SourceAlpha, Factor::OneMinusSourceAlpha);
    pub const PREMULTIPLIED: Self = Self::adding(Factor::One, Factor::OneMinusSourceAlpha);
    pub const OPAQUE: Self = Self::adding(Factor::One, Factor::Zero);

    pub const fn adding(source: Factor, target: Factor) -> Self {
        Self { source, target, subtracts: false }
    }

    /// Whether colour under zero alpha stays hidden.
    pub fn weighs_by_alpha(self) -> bool {
        self.source == Factor::SourceAlpha
    }
}

/// One stage's code, with the engine's share around the user's.
#[derive(Clone, Debug)]
pub struct Stage {
    pub before: Option<Unit>,
    pub code: Unit,
    /// Out of reach of the user's macros.
    pub after: Option<Unit>,
    /// A function that returns the position or the colour. Without one, `main` sets it.
    pub entry: Option<String>,
}

impl Stage {
    fn of(code: Unit) -> Self {
        Self { before: None, code, after: None, entry: None }
    }
}

#[derive(Clone, Debug)]
pub struct Pass {
    /// Without one, each varying is fed according to its role.
    pub vertex: Option<Stage>,
    pub fragment: Stage,
    pub blend: Blend,
    pub hints: Vec<Hint>,
}

#[derive(Clone, Debug)]
pub struct Technique {
    pub name: String,
    pub passes: Vec<Pass>,
}

/// What a dialect makes of a file.
#[derive(Debug)]
pub struct Parsed {
    pub dialect: Dialect,
    pub techniques: Vec<Technique>,
    /// Macros that the engine defines.
    pub defines: Vec<(String, i32)>,
    /// Those of them that another device defines otherwise.
    pub platforms: Vec<Switch>,
    /// Code that the engine would run and we do not.
    pub not_run: Option<(Span, String)>,
}

impl Parsed {
    fn single(dialect: Dialect, pass: Pass) -> Self {
        let techniques = vec![Technique { name: String::new(), passes: vec![pass] }];
        Self { dialect, techniques, defines: Vec::new(), platforms: Vec::new(), not_run: None }
    }
}

/// Tells the dialect by the content of the loader's first file.
pub fn parse(loader: &mut Loader, file: &Unit) -> Result<Parsed, Diagnostic> {
    if file.is_empty() {
        Err(Diagnostic::of_file(&loader.sources.files[0].path, t!("there is no code in this file")))
    } else if syntax::mentions(file, "CCEffect") || syntax::mentions(file, "CCProgram") {
        cocos::parse(loader, file)
    } else if syntax::mentions(file, "shader_type") {
        godot::parse(loader, file)
    } else {
        glsl::parse(loader, file)
    }
}

/// A variable of the interface as it is written, in any branch.
#[derive(Clone, Copy, Debug)]
pub struct Written<'a> {
    pub storage: &'a str,
    pub ty: &'a str,
    pub name: &'a Token,
    pub is_array: bool,
}

/// The uniforms, attributes and varyings in code that has not been preprocessed.
pub fn written_interface(tokens: &[Token]) -> Vec<Written<'_>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(storage) = tokens.get(at) {
        let ty = syntax::after_qualifiers(tokens, at);
        if storage.is("(") {
            // `in` and `out` also mark parameters.
            at = syntax::closing(tokens, at).unwrap_or(tokens.len());
        } else if storage.is_any(&["uniform", "attribute", "varying", "in", "out"]) {
            let is_block = syntax::is_at(tokens, ty + 1, "{");
            let end = if is_block {
                syntax::closing(tokens, ty + 1)
            } else {
                syntax::find_outside(tokens, ty..tokens.len(), &[";"])
            };
            let members = if is_block { ty + 2 } else { ty }..end.unwrap_or(tokens.len());
            let mut ty = "";
            for name in syntax::declared_names(tokens, members.clone()) {
                if tokens[name - 1].is_name() {
                    ty = &tokens[name - 1].text;
                }
                let is_array = syntax::is_at(tokens, name + 1, "[");
                found.push(Written { storage: &storage.text, ty, name: &tokens[name], is_array });
            }
            at = members.end.max(at);
        }
        at += 1;
    }
    found
}
