//! The code that a patch adds. It keeps to what GLSL ES 1.00, Cocos and Godot 3 all accept.

use std::collections::BTreeSet;

use super::twins::Twin;
use super::{Options, Pass};
use crate::shader::role::{FIX_INPUTS, Role};
use crate::shader::types::Shape;
use crate::shader::{Dialect, lex};
use crate::sprite::Filter;

/// Godot's helper functions can see neither `REGION_RECT` nor instance uniforms, so those are handed down in this.
pub const CONTEXT: &str = "uvs";
pub const CONTEXT_TYPE: &str = "UvsFrame";

pub const TO_SPRITE: &str = "uvs_toSprite";

/// For each role that follows the page: its wrapper, and the value that it has when the sprite is alone.
const ALONE: &[(Role, &str, &str)] = &[
    (Role::PageTexel, "uvs_pixelSize", "1.0 / uvs_size.xy"),
    (Role::PageSize, "uvs_spriteSize", "vec4(uvs_size.xy, 1.0 / uvs_size.xy)"),
    (Role::Frame, "uvs_wholeRect", "vec4(0.0, 0.0, 1.0, 1.0)"),
    (Role::FrameXywh, "uvs_wholeRect", "vec4(0.0, 0.0, 1.0, 1.0)"),
    (Role::FramePx, "uvs_wholeRectPx", "vec4(0.0, 0.0, uvs_size.xy)"),
    (Role::FrameXywhPx, "uvs_wholeRectPx", "vec4(0.0, 0.0, uvs_size.xy)"),
    (Role::FrameClamp, "uvs_insetRect", "vec4(0.5 / uvs_size.xy, 1.0 - 0.5 / uvs_size.xy)"),
    (Role::FrameEnd, "uvs_wholeSize", "vec4(1.0)"),
    (Role::FrameSize, "uvs_wholeSize", "vec4(1.0)"),
    (Role::FrameMatrix, "uvs_identity", "mat3(1.0)"),
    (Role::Turn, "uvs_upright", "0.0"),
];

pub fn wrapper_for(role: Role) -> Option<&'static str> {
    if role == Role::Uv { Some(TO_SPRITE) } else { ALONE.iter().find(|alone| alone.0 == role).map(|alone| alone.1) }
}

pub fn is_value_wrapper(name: &str) -> bool {
    name == TO_SPRITE || ALONE.iter().any(|alone| alone.1 == name)
}

/// What the edits to one stage call.
#[derive(Debug, Default)]
pub struct Needs {
    /// Each value wrapper's name, with the type that it is used on.
    pub wrappers: BTreeSet<(&'static str, String)>,
    pub calls: Vec<Twin>,
}

pub struct Target {
    pub dialect: Dialect,
    pub options: Options,
    pub is_vertex: bool,
    /// Whether the vertex stage declares the uniforms too, which must then agree in precision.
    pub is_shared: bool,
    /// Whether the file says `varying` and `texture2D`.
    pub is_es100: bool,
    /// Whether uniforms must be in a block.
    pub uses_blocks: bool,
}

impl Target {
    pub fn hands_down(&self) -> bool {
        self.dialect.is_godot() && self.options.pass != Pass::Uniform
    }

    /// What follows the other arguments of a helper.
    pub fn handed(&self) -> String {
        if self.hands_down() { format!(", {CONTEXT}") } else { String::new() }
    }

    /// Godot's regions are never turned, and `REGION_RECT` says nothing of margins.
    pub fn turns_and_trims(&self) -> bool {
        self.options.pass != Pass::Region
    }

    /// The first statement of the entry point, if it needs one.
    pub fn prologue(&self) -> Option<String> {
        match self.options.pass {
            Pass::Region => Some(format!("{CONTEXT_TYPE} {CONTEXT} = uvs_region(REGION_RECT, TEXTURE_PIXEL_SIZE);")),
            Pass::Vertex if self.hands_down() => {
                Some(format!("{CONTEXT_TYPE} {CONTEXT} = {CONTEXT_TYPE}(uvs_frame, uvs_size, uvs_trim);"))
            }
            Pass::Vertex if self.is_vertex => Some(FIX_INPUTS.map(|(name, _)| format!("{name} = a_{name};")).join(" ")),
            _ => None,
        }
    }

    /// The whole block.
    pub fn text(&self, needs: &Needs) -> String {
        let mut functions = Vec::new();
        if needs.wrappers.iter().any(|(name, _)| *name == TO_SPRITE) {
            functions.push(self.normalizer());
        }
        functions.extend(needs.wrappers.iter().filter_map(|(name, ty)| value_wrapper(name, ty)));
        functions.extend(self.read_helpers(needs));
        let mut functions = with_marked_locals(&functions.join("\n\n"));
        // `$` marks where the frame is handed on, and `@` where it is received.
        let handed = self.handed();
        functions = functions.replace('$', &handed).replace('@', &handed.replace(' ', &format!(" {CONTEXT_TYPE} ")));
        if self.hands_down() {
            functions =
                FIX_INPUTS.iter().fold(functions, |text, (name, _)| text.replace(name, &name.replace('_', ".")));
        }
        [self.declarations(), functions].join("\n\n").trim_end().into()
    }

    fn declarations(&self) -> String {
        if self.options.pass == Pass::Region {
            let nearest = f32::from(self.options.sampling.filter == Filter::Nearest);
            return format!(
                "// Keeps this shader right when its sprite is a region of an atlas.\n\
                 struct {CONTEXT_TYPE} {{ vec4 frame; vec4 size; }};\n\n\
                 {CONTEXT_TYPE} uvs_region(vec4 rect_, vec2 pixel_) {{\n    \
                     // The size is negative when flipped, and in pixels where there is no region.\n    \
                     vec2 across_ = min(abs(rect_.zw), vec2(1.0));\n    \
                     return {CONTEXT_TYPE}(vec4(rect_.xy, across_), vec4(round(across_ / pixel_), 0.0, {nearest:?}));\n\
                 }}"
            );
        }
        let remarks = [
            "xy: raw UV of the sprite's (0, 0); zw: raw UV across it",
            "xy: size in pixels; z: 1 if turned; w: 1 if nearest-filtered",
            "pixels trimmed off: xy at u, v = 0; zw at u, v = 1",
        ];
        let each = |start: &str| -> String {
            FIX_INPUTS.iter().zip(remarks).map(|((name, _), remark)| format!("{start}{name}; // {remark}\n")).collect()
        };
        let (attribute, output, input) =
            if self.is_es100 { ("attribute", "varying", "varying") } else { ("in", "out", "in") };
        let needs_macro = self.is_shared && !self.dialect.is_cocos() && self.options.pass == Pass::Uniform;
        let ty = if needs_macro {
            "UVS_HIGHP vec4 "
        } else if self.dialect.is_cocos() {
            "highp vec4 "
        } else {
            "vec4 "
        };
        let declared = match self.options.pass {
            Pass::Vertex if self.hands_down() => format!(
                "{}struct {CONTEXT_TYPE} {{ vec4 frame; vec4 size; vec4 trim; }};",
                each("instance uniform vec4 ")
            ),
            Pass::Vertex if self.is_vertex => {
                FIX_INPUTS.map(|(name, _)| format!("{attribute} vec4 a_{name};\n")).concat()
                    + &each(&format!("{output} {ty}"))
            }
            Pass::Vertex => each(&format!("{input} {ty}")),
            _ if self.uses_blocks => {
                // Defold wants each stage's block under a name of its own.
                let name = if self.is_vertex && !self.dialect.is_cocos() { "UvsVertex" } else { "UvsAtlas" };
                format!("uniform {name} {{\n{}}};", each(&format!("    {ty}")))
            }
            _ => each(&format!("uniform {ty}")),
        };
        let precision =
            if needs_macro { "#ifdef GL_ES\n#define UVS_HIGHP highp\n#else\n#define UVS_HIGHP\n#endif\n" } else { "" };
        format!(
            "// Keeps this shader right when its sprite is in an atlas. While these are zero, nothing changes.\n{precision}{}",
            declared.trim_end()
        )
    }

    pub fn turned(&self, offset: &str) -> String {
        if self.turns_and_trims() { format!("(uvs_size.z > 0.5 ? {offset}.yx : {offset})") } else { offset.into() }
    }

    pub fn unless_packed(&self, value: &str) -> String {
        if self.turns_and_trims() {
            format!("    if (uvs_size.x == 0.0) {{ return {value}; }}\n")
        } else {
            String::new()
        }
    }

    fn normalizer(&self) -> String {
        let (unpacked, offset) = (self.unless_packed("raw"), self.turned("offset"));
        format!(
            "vec2 {TO_SPRITE}(vec2 raw@) {{\n{unpacked}    vec2 offset = raw - uvs_frame.xy;\n    return {offset} / uvs_frame.zw;\n}}"
        )
    }
}

/// Ends every parameter and variable in `_`, since `offset` may be a macro of the user's, or in Godot a uniform.
///
/// `texture` stays, because Cocos names a switch after the sampler that its macro is given.
fn with_marked_locals(code: &str) -> String {
    let tokens = lex::lex(code.as_bytes(), 0..code.len(), 0);
    let is_type = |token: &lex::Token| token.is("sampler2D") || Shape::parse(&token.text).is_some();
    let locals: BTreeSet<&str> = tokens
        .windows(3)
        .filter(|three| is_type(&three[0]) && !three[1].is_any(&["(", "texture"]) && !three[2].is("("))
        .map(|three| &*three[1].text)
        .collect();
    let mut marked = code.to_owned();
    for pair in tokens.windows(2).rev().filter(|pair| !pair[0].is(".") && locals.contains(&*pair[1].text)) {
        marked.insert(pair[1].span.end, '_');
    }
    marked
}

fn value_wrapper(name: &str, ty: &str) -> Option<String> {
    let Some((.., alone)) = ALONE.iter().find(|alone| alone.1 == name) else {
        let rest = ["z", "zw"].get(Shape::parse(ty)?.rows.checked_sub(3)?)?;
        return Some(format!("{ty} {name}({ty} raw@) {{\n    return {ty}({name}(raw.xy$), raw.{rest});\n}}"));
    };
    let alone = if alone.starts_with(ty) || ty == "vec2" && alone.starts_with("1.0 /") {
        (*alone).into()
    } else {
        format!("{ty}({alone})")
    };
    Some(format!("{ty} {name}({ty} onPage@) {{\n    return uvs_size.x == 0.0 ? onPage : {alone};\n}}"))
}
