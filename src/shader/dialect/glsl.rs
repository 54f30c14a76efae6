//! Plain GLSL fragment shaders, with the names that each engine gives to things.

use std::path::Path;

use rust_i18n::t;

use super::{Blend, Dialect, Engine, Parsed, Pass, Stage, written_interface};
use crate::shader::constant;
use crate::shader::include::{Loader, Unit, folders_above};
use crate::shader::lex::{self, Token};
use crate::shader::param::{Hint, Switch};
use crate::shader::role;
use crate::shader::source::{Diagnostic, File};
use crate::shader::syntax;

/// The first engine with one of its names in the file is taken.
const ENGINES: &[(Engine, &[&str])] = &[
    (Engine::GameMaker, &["gm_BaseTexture", "v_vTexcoord"]),
    (Engine::Cocos2dx, &["CC_Texture0", "v_fragmentColor", "CC_Time"]),
    (Engine::Defold, &["var_texcoord0", "DIFFUSE_TEXTURE"]),
    (Engine::Phaser, &["outTexCoord", "uMainSampler"]),
    (Engine::Pixi, &["vTextureCoord", "uInputSize"]),
    (Engine::Three, &["vUv", "tDiffuse"]),
    (Engine::LibGdx, &["v_texCoords", "v_texCoord0"]),
];

/// How fragment and vertex files of one shader are named.
const PAIRS: &[(&str, &str)] = &[
    (".frag", ".vert"),
    (".fsh", ".vsh"),
    (".fp", ".vp"),
    (".fs", ".vs"),
    ("fragment", "vertex"),
    ("Fragment", "Vertex"),
    ("frag", "vert"),
];

pub fn parse(loader: &mut Loader, file: &Unit) -> Result<Parsed, Diagnostic> {
    let source = loader.sources.files[0].clone();
    if syntax::mentions(file, "gl_Position") && !["gl_FragColor", "#"].iter().all(|name| syntax::mentions(file, name)) {
        return Err(Diagnostic::of_file(
            &source.path,
            t!("this is a vertex shader; open the fragment shader that goes with it"),
        ));
    }
    let engine = ENGINES.iter().find(|(_, names)| file.iter().any(|token| token.is_any(names)));
    let engine = engine.map_or(Engine::Unknown, |(engine, _)| *engine);
    let fragment = stage(loader, fill_phaser_template(file), "glsl/fragment");
    let vertex = vertex_file(loader, &source.path)?.map(|code| stage(loader, code, "glsl/vertex"));
    let hints = written_interface(file).iter().filter_map(|variable| comment_hint(&source, variable.name)).collect();
    let mut parsed = Parsed::single(Dialect::Glsl(engine), Pass { vertex, fragment, blend: Blend::STRAIGHT, hints });

    let version = syntax::lines(file).filter_map(syntax::directive).find(|(name, _)| *name == "version");
    let number = version.and_then(|(_, rest)| rest.first()?.text.parse().ok()).unwrap_or(100);
    parsed.defines.push(("__VERSION__".into(), number));
    if number == 100 || version.is_some_and(|(_, rest)| syntax::mentions(rest, "es")) {
        parsed.defines.extend(
            ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH", "GL_OES_standard_derivatives"].map(|name| (name.into(), 1)),
        );
    }
    if version.is_none() {
        parsed.platforms.push(Switch::of_platform("__VERSION__", [100, 300]));
        let is_web_only = matches!(engine, Engine::Pixi | Engine::Phaser | Engine::Three);
        parsed.platforms.extend((!is_web_only).then(|| Switch::of_platform("GL_ES", [1, 0])));
    }
    parsed.not_run = second_output(file)
        .map(|token| (token.span, t!("only the first output is drawn, so this one is not checked").into()));
    Ok(parsed)
}

fn second_output(code: &[Token]) -> Option<&Token> {
    let mut declared = written_interface(code).into_iter().filter(|variable| variable.storage == "out");
    let declared = declared.next().and_then(|first| declared.find(|other| other.name.text != first.name.text));
    let indexed = code.windows(3).find(|three| three[0].is("gl_FragData") && three[1].is("[") && !three[2].is("0"));
    indexed.map(|three| &three[0]).or(declared.map(|variable| variable.name))
}

fn stage(loader: &mut Loader, code: Unit, built_ins: &str) -> Stage {
    loader.follow_includes(&code, &|loader, from, name| {
        // Defold's paths start at the project's root, and others' at the file.
        let depth = if name.starts_with('/') { usize::MAX } else { 1 };
        let paths = folders_above(from).into_iter().take(depth).map(|folder| folder.join(name.trim_start_matches('/')));
        let output_only = ["colorspace_fragment", "tonemapping_fragment", "encodings_fragment"];
        let three = if output_only.contains(&name) { "nothing" } else { name };
        loader.first_file(paths).or_else(|| loader.engine(&format!("three/{three}")).map(Ok)).unwrap_or_else(|| {
            Err(t!("the include `%{name}` is missing, or is an engine chunk that is not supported", name = name).into())
        })
    });
    Stage { before: loader.engine(built_ins), ..Stage::of(code) }
}

/// Where the vertex shader of a fragment shader would be.
pub fn vertex_paths(fragment: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    let name = fragment.file_name().unwrap_or_default().to_string_lossy();
    PAIRS.iter().filter_map(move |(own, other)| {
        let (before, after) = name.rsplit_once(own)?;
        Some(fragment.with_file_name(format!("{before}{other}{after}")))
    })
}

/// The vertex shader beside a fragment shader. One that takes no UV is not a sprite's, and is left out.
fn vertex_file(loader: &mut Loader, fragment: &Path) -> Result<Option<Unit>, Diagnostic> {
    let Some(path) = vertex_paths(fragment).find(|path| path.is_file()) else { return Ok(None) };
    let code = loader.file(&path)?;
    let is_uv = |variable: &super::Written| {
        matches!(variable.storage, "in" | "attribute") && role::is_uv_name(&variable.name.text)
    };
    let takes_uv = written_interface(&code).iter().any(is_uv)
        || syntax::mentions(&code, "projectionMatrix") && syntax::mentions(&code, "uv");
    Ok(takes_uv.then_some(code))
}

/// Phaser 3 fills in `%count%` and `%forloop%` itself. One texture unit is enough here.
fn fill_phaser_template(code: &Unit) -> Unit {
    let (mut filled, mut rest) = (Vec::new(), &code[..]);
    while let [token, after @ ..] = rest {
        let text = match after {
            [name, end, ..] if token.is("%") && end.is("%") && name.is("count") => "1",
            [name, end, ..] if token.is("%") && end.is("%") && name.is("forloop") => {
                "texture = texture2D(uMainSampler[0], outTexCoord);"
            }
            _ => "",
        };
        if text.is_empty() {
            filled.push(token.clone());
            rest = after;
        } else {
            // An empty span tells the patcher that there is nothing here to edit.
            filled.extend(lex::invented(text, crate::shader::source::Span { end: token.span.start, ..token.span }));
            rest = &after[2..];
        }
    }
    filled.into()
}

/// GLSL ES has no defaults, so a comment can give them: `uniform float speed; // default 2, range 0 to 10`.
fn comment_hint(file: &File, name: &Token) -> Option<Hint> {
    let line = file.text(name.span.end, file.line_end(name.span.end));
    let comment = line.split_once("//")?.1;
    let numbers_after = |keyword: &str| {
        let words = comment
            .split_once(keyword)?
            .1
            .split([' ', ',', ';', ':', '(', ')', '='])
            .filter(|word| !["", "to"].contains(word));
        let numbers: Vec<f32> = words.map_while(|word| Some(constant::number(word)?.scalar()? as f32)).collect();
        (!numbers.is_empty()).then_some(numbers)
    };
    let range = numbers_after("range").and_then(|bounds| bounds.first_chunk().copied());
    let tooltip = comment.split_once(';').map(|(_, words)| words.trim().into());
    Some(Hint { uniform: name.text.to_string(), default: numbers_after("default"), range, tooltip, ..Hint::default() })
}
