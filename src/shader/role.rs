//! What a name in a shader's interface stands for, and the guess that is made from the name.

use serde::{Deserialize, Serialize};

use super::types::Shape;

/// The names of these on the command line (`--bind NAME=ROLE`) and in projects are a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// A parameter, or a texture of its own
    Value,
    /// The UV that the engine supplies: raw in an atlas
    Uv,
    /// 0..1 over the sprite, atlas or not
    LocalUv,
    /// The vertex's position in pixels
    Position,
    /// The sprite's own texture
    #[value(alias = "texture", alias = "main", alias = "main-sampler")]
    Sampler,
    /// What is on the screen behind the sprite
    Screen,
    /// Seconds
    Time,
    /// The frame as left, top, right, bottom in raw UV
    #[value(alias = "frame-ltrb", alias = "frame-uv")]
    Frame,
    /// The frame as x, y, width, height in raw UV
    FrameXywh,
    /// The frame as left, top, right, bottom in pixels
    #[value(alias = "frame-ltrb-px")]
    FramePx,
    /// The frame as x, y, width, height in pixels
    FrameXywhPx,
    /// The frame as left, top, right, bottom in raw UV, half a texel inside
    FrameClamp,
    /// The frame's right and bottom in raw UV, to go with a vec2 that is bound to `frame`
    FrameEnd,
    /// The frame's width and height in raw UV
    FrameSize,
    /// A mat3 that takes 0..1 over the frame to raw UV
    FrameMatrix,
    /// 1 if the frame is turned, else 0
    #[value(alias = "rotated")]
    Turn,
    /// The sprite's size in pixels, then its inverse
    SpriteSize,
    /// One over the sprite's size
    SpriteTexel,
    /// The bound texture's size in pixels, then its inverse
    #[value(alias = "texture-size")]
    PageSize,
    /// One over the bound texture's size
    #[value(alias = "texel-size")]
    PageTexel,
    /// The picture's size in pixels, then its inverse
    #[value(alias = "resolution")]
    ScreenSize,
    /// The matrix from pixels to clip space
    Projection,
    #[value(skip)]
    FixFrame,
    #[value(skip)]
    FixSize,
    #[value(skip)]
    FixTrim,
}

/// The names that a patch gives to the three vectors that describe the frame.
pub const FIX_INPUTS: [(&str, Role); 3] =
    [("uvs_frame", Role::FixFrame), ("uvs_size", Role::FixSize), ("uvs_trim", Role::FixTrim)];

impl Role {
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map_or_else(|| "patch".into(), |value| value.get_name().into())
    }

    /// Whether its value tells the shader where the frame is.
    pub fn knows_frame(self) -> bool {
        use Role::*;
        matches!(
            self,
            Frame
                | FrameXywh
                | FramePx
                | FrameXywhPx
                | FrameClamp
                | FrameEnd
                | FrameSize
                | FrameMatrix
                | Turn
                | FixFrame
                | FixSize
                | FixTrim
        )
    }

    /// Whether it is a number that changes when the sprite is packed.
    pub fn follows_page(self) -> bool {
        self.knows_frame() || matches!(self, Self::PageSize | Self::PageTexel)
    }
}

/// A name without case, underscores or the prefix that says how it is stored: `u_texSize` gives `texsize`.
pub fn stem(name: &str) -> String {
    let prefixes = ["uvrt_", "var_", "in_", "cc_", "CC_", "u_", "v_", "a_", "i_", "m_"];
    let camel = ["in", "out", "u", "v", "a", "i"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix).filter(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase())));
    let bare = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).or(camel).unwrap_or(name);
    bare.to_ascii_lowercase().replace('_', "")
}

pub fn has_any(stem: &str, words: &[&str]) -> bool {
    words.iter().any(|word| stem.contains(word))
}

/// Whether a varying or attribute is named like a texture coordinate.
pub fn is_uv_name(name: &str) -> bool {
    let stem = stem(name);
    let plain = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    (has_any(&stem, &["uv", "texcoord", "texturecoord"]) || ["st", "tc", "coord", "coords"].contains(&plain))
        && !has_any(&stem, &["local", "screen", "rect", "offset", "size", "bounds", "uvsframe", "uvstrim"])
}

/// The role of an attribute, or of a varying that no stage feeds. The main UV is settled elsewhere.
pub fn guess_vertex_data(name: &str, shape: Shape) -> Role {
    let stem = stem(name);
    if let Some((_, role)) = FIX_INPUTS.iter().find(|(fix, _)| name.ends_with(fix)) {
        *role
    } else if stem.contains("texturetransform") && shape.columns == 3 {
        Role::FrameMatrix
    } else if stem == "time" {
        Role::Time
    } else if shape.is_matrix() || shape.rows == 1 || !shape.is_float() {
        Role::Value
    } else if stem.contains("filtercoord") || stem.contains("local") && stem.contains("uv") {
        Role::LocalUv
    } else if has_any(&stem, &["position", "vertex"]) || stem.ends_with("pos") {
        Role::Position
    } else if stem == "spritesize" {
        Role::SpriteSize
    } else {
        Role::Value
    }
}

/// The role of a uniform. One with a default of its own stays a parameter, unless its name is a convention.
pub fn guess_uniform(name: &str, shape: Shape, has_default: bool) -> Role {
    if let Some((_, role)) = FIX_INPUTS.iter().find(|(fix, _)| name == *fix) {
        return *role;
    }
    let stem = stem(name);
    match (&*stem, shape.rows) {
        _ if shape.is_matrix() && has_any(&stem, &["proj", "mvp", "pmatrix"]) && !stem.contains("inv") => {
            Role::Projection
        }
        _ if shape.is_matrix() => Role::Value,
        ("uvoffset", 4) if name == "u_uvOffset" || name == "UVoffset" => Role::Frame,
        ("uvrotated" | "rotated", 1) => Role::Turn,
        ("uvrect", 4) => Role::FrameXywh,
        ("regionrect", 4) if name == "REGION_RECT" => Role::FrameXywh,
        ("inputclamp" | "filterclamp" | "clampframe", 4) => Role::FrameClamp,
        ("inputsize" | "inputpixel" | "filterarea" | "atlassize" | "pagesize", 2..) => Role::PageSize,
        ("texturepixelsize", 2) if name == "TEXTURE_PIXEL_SIZE" => Role::PageTexel,
        ("time" | "globaltime" | "timer" | "elapsed" | "elapsedtime" | "sintime" | "costime" | "seconds", _)
            if shape.is_float() && !has_default =>
        {
            Role::Time
        }
        _ if has_default => Role::Value,
        ("resolution" | "screensize" | "viewportsize" | "nativesize", 2..) => Role::ScreenSize,
        ("texturesize" | "texsize" | "spritesize" | "imagesize" | "dimensions", 2..) => Role::SpriteSize,
        ("texelsize" | "texel" | "viewportinverse", 2) => Role::SpriteTexel,
        _ => Role::Value,
    }
}
