//! The game-side code that hands a patched shader its frame. The texts are in `assets/engine-code/`.

use include_dir::{Dir, File, include_dir};

use super::Pass;
use crate::shader::Dialect;
use crate::shader::dialect::Engine;
use crate::uv::UvSpan;

static FOLDERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/engine-code");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineCode {
    pub file_name: &'static str,
    pub text: String,
}

/// Nothing for [`Pass::Region`], which needs no script.
///
/// An engine's folder has a file in `uniform/`, and in `vertex/` where it can do that. An engine
/// that has none gets the one for plain WebGL. The file beside those folders takes the place of their `@shared` line.
pub fn engine_code(dialect: Dialect, pass: Pass, span: UvSpan) -> Option<EngineCode> {
    let engine = match dialect {
        Dialect::Cocos2 => "cocos2",
        Dialect::Cocos3 => "cocos3",
        Dialect::Godot3 => "godot3",
        Dialect::Godot4 => "godot4",
        Dialect::Glsl(Engine::Pixi) => "pixi",
        Dialect::Glsl(Engine::Phaser) => "phaser",
        Dialect::Glsl(Engine::Defold) => "defold",
        Dialect::Glsl(Engine::GameMaker) => "gamemaker",
        Dialect::Glsl(Engine::LibGdx) => "libgdx",
        Dialect::Glsl(Engine::Cocos2dx) => "cocos2dx",
        Dialect::Glsl(Engine::Three) => "three",
        Dialect::Glsl(Engine::Unknown) => "webgl",
    };
    let way = match pass {
        Pass::Uniform => "uniform",
        Pass::Vertex => "vertex",
        Pass::Region => return None,
    };
    let folder = [engine, "webgl"].iter().find_map(|engine| FOLDERS.get_dir(format!("{engine}/{way}")))?;
    let file = folder.files().next()?;
    let shared = FOLDERS.get_dir(folder.path().parent()?)?.files().next().and_then(File::contents_utf8);
    let mut text = file.contents_utf8()?.replace("@shared", shared.unwrap_or_default().trim_end());
    if span == UvSpan::Trimmed {
        text = text.replacen("SPANS_SOURCE = true", "SPANS_SOURCE = false", 1);
    }
    Some(EngineCode { file_name: file.path().file_name()?.to_str()?, text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_script_has_one_switch_for_the_span() {
        let files: Vec<_> = FOLDERS.dirs().flat_map(Dir::dirs).flat_map(Dir::files).collect();
        assert_eq!(files.len(), 16);
        for file in files {
            assert_eq!(file.contents_utf8().unwrap().matches("SPANS_SOURCE = true").count(), 1, "{:?}", file.path());
        }
    }
}
