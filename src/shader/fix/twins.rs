//! The functions that a patch calls in place of each read of the sprite: they wrap, clamp and map back.

use super::helpers::{Needs, Target};
use crate::shader::Dialect;
use crate::shader::builtin::Read;
use crate::shader::dialect::Engine;
use crate::sprite::Wrap;

/// The sprite's size in pixels, packed or not.
const SIZE: &str = "(uvs_size.x == 0.0 ? vec2(textureSize(tex, 0)) : uvs_size.xy)";

/// A function or engine macro that takes a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Read(Read),
    /// Cocos 2's `CCTexture(sampler, uv, color)`, which multiplies into these channels of its third argument.
    Multiply(&'static str),
    Size,
}

impl Call {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "CCSampleWithAlphaSeparated" => Some(Self::Read(Read::Plain)),
            "CCTexture" | "CCTextureWithIndex" => Some(Self::Multiply("")),
            "CCTextureRGB" => Some(Self::Multiply(".rgb")),
            "textureSize" => Some(Self::Size),
            _ => Read::named(name).map(Self::Read),
        }
    }
}

/// One way in which a stage reads the sprite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Twin {
    /// The function's name as it is written.
    pub name: String,
    pub call: Call,
    pub arguments: usize,
    /// Which of [`crate::shader::dialect::godot::PAGES`] it is given. Elsewhere it is 0.
    pub page: usize,
}

impl Twin {
    /// Whether it is given the last argument that it can do without: a bias, or a channel to gather.
    fn has_option(&self) -> bool {
        matches!(self.call, Call::Read(Read::Plain | Read::Gather)) && self.arguments == 3
    }

    /// The read of one texel, which a gather makes four times.
    fn fetch(&self) -> Self {
        Self { name: Read::Fetch.name().into(), call: Call::Read(Read::Fetch), arguments: 3, page: self.page }
    }

    /// Godot has no overloading, and Godot 4 lets no function be given two of its own textures. So each is numbered.
    pub fn prefix(&self) -> String {
        match 3 * usize::from(self.has_option()) + 4 * self.page {
            0 => "uvs_".into(),
            number => format!("uvs{number}_"),
        }
    }
}

impl Target {
    fn takes_gradients(&self) -> bool {
        self.options.sampling.mipmaps && !self.is_vertex
    }

    /// Whether this call leaves the mip level to the GPU, which must then be given gradients from before the wrap.
    fn picks_level(&self, call: Call) -> bool {
        self.takes_gradients()
            && matches!(call, Call::Multiply(_) | Call::Read(Read::Plain | Read::Proj | Read::Offset))
    }

    /// Whether it is compiled as GLSL ES 1.00, as written. That has gradients only in WebGL 1, and by extension.
    /// three.js and PixiJS put code ahead of a shader's, after which no `#extension` may come.
    fn asks_for_extensions(&self) -> bool {
        self.is_es100
            && matches!(self.dialect, Dialect::Glsl(engine) if engine != Engine::Three && engine != Engine::Pixi)
    }

    /// The directives that must stand ahead of all code.
    pub fn extensions(&self, needs: &Needs) -> Option<&'static str> {
        match self.dialect {
            _ if !self.takes_gradients() || needs.calls.is_empty() => None,
            Dialect::Cocos3 => Some(
                "#pragma extension([GL_OES_standard_derivatives, __VERSION__ < 300])\n\
                 #pragma extension([GL_EXT_shader_texture_lod, __VERSION__ < 300])",
            ),
            _ if self.dialect == Dialect::Cocos2 || self.asks_for_extensions() => {
                Some("#extension GL_OES_standard_derivatives : enable\n#extension GL_EXT_shader_texture_lod : enable")
            }
            _ => None,
        }
    }

    /// The twin of each call, after the functions that those need.
    pub fn read_helpers(&self, needs: &Needs) -> Vec<String> {
        let mut functions = Vec::new();
        if needs.calls.iter().any(|twin| twin.call != Call::Size) {
            functions.push(self.locate());
        }
        if needs
            .calls
            .iter()
            .any(|twin| matches!(twin.call, Call::Read(Read::Grad | Read::GradOffset)) || self.picks_level(twin.call))
        {
            functions.push(self.step());
        }
        if needs.calls.iter().any(|twin| self.picks_level(twin.call)) {
            functions.push(self.read_mip());
        }
        let (gathers, mut twins): (Vec<Twin>, Vec<Twin>) =
            needs.calls.iter().cloned().partition(|twin| twin.call == Call::Read(Read::Gather));
        for gather in gathers {
            twins.extend((!twins.contains(&gather.fetch())).then(|| gather.fetch()));
            twins.push(gather);
        }
        functions.extend(twins.iter().map(|twin| self.twin(twin)));
        functions
    }

    fn step(&self) -> String {
        let (unpacked, offset) = (self.unless_packed("change"), self.turned("offset"));
        format!(
            "vec2 uvs_gradient(vec2 change@) {{\n{unpacked}    vec2 offset = change * uvs_frame.zw;\n    return {offset};\n}}"
        )
    }

    fn read_mip(&self) -> String {
        let read =
            |name: &str| format!("    return {name}(tex, at, uvs_gradient(dFdx(uv)$), uvs_gradient(dFdy(uv)$));");
        let (new, old, without) = (read("textureGrad"), read("texture2DGradEXT"), "    return texture2D(tex, at);");
        // Cocos compiles every effect as GLSL ES 1.00 too, and would make `texture2DGrad` of `textureGrad`.
        let body = match self.dialect {
            Dialect::Cocos2 => old,
            Dialect::Cocos3 => format!("#if __VERSION__ >= 130\n{new}\n#else\n{old}\n#endif"),
            // PixiJS compiles a shader with no `#version` as 1.00.
            Dialect::Glsl(Engine::Pixi) => format!("#if __VERSION__ >= 130\n{new}\n#else\n{without}\n#endif"),
            _ if self.asks_for_extensions() => format!(
                "#if __VERSION__ >= 130\n{new}\n#elif defined(GL_OES_standard_derivatives)\n{old}\n\
                 #else\n{without}\n#endif"
            ),
            _ => new,
        };
        format!("vec4 uvs_readMip(sampler2D tex, vec2 at, vec2 uv@) {{\n{body}\n}}")
    }

    fn locate(&self) -> String {
        let wrap = self.options.sampling.wrap;
        let (side, share) = if wrap == Wrap::Repeat { (", vec2 side", "0.25") } else { ("", "1.0") };
        let mut lines = vec![match wrap {
            Wrap::Clamp => "vec2 px = uv * uvs_size.xy;",
            Wrap::Repeat => "vec2 px = fract(uv) * uvs_size.xy;",
            Wrap::Mirror => "vec2 px = (1.0 - abs(mod(uv, 2.0) - 1.0)) * uvs_size.xy;",
        }];
        lines.extend([
            "if (uvs_size.w > 0.5) { px = floor(px) + 0.5; }",
            "// Half a texel inside: on the edge itself, linear filtering blends in the neighbour.",
            "vec2 inside = clamp(px, vec2(0.5), uvs_size.xy - 0.5);",
        ]);
        lines.extend(match wrap {
            Wrap::Repeat => &[
                "// At the seam, `side` picks the texels from the opposite edge.",
                "vec2 weight = abs(1.0 - side - abs(px - inside));",
                "inside = mix(inside, uvs_size.xy - inside, side);",
            ][..],
            _ => &[],
        });
        let weight = match (self.turns_and_trims(), wrap == Wrap::Repeat) {
            (true, repeats) => {
                lines.push("vec2 kept = clamp(inside, uvs_trim.xy + 0.5, uvs_size.xy - uvs_trim.zw - 0.5);");
                lines.push(if repeats {
                    "weight *= max(1.0 - abs(inside - kept), vec2(0.0));"
                } else {
                    "vec2 weight = max(1.0 - abs(inside - kept), vec2(0.0));"
                });
                lines.push("vec2 offset = kept / uvs_size.xy * uvs_frame.zw;");
                "weight.x * weight.y"
            }
            (false, repeats) => {
                lines.push("vec2 offset = inside / uvs_size.xy * uvs_frame.zw;");
                if repeats { "weight.x * weight.y" } else { "1.0" }
            }
        };
        format!(
            "// xy: where on the page to read. z: how much of that read counts.\n\
             vec3 uvs_locate(vec2 uv{side}@) {{\n{}    {}\n    return vec3(uvs_frame.xy + {}, {weight});\n}}",
            self.unless_packed(&format!("vec3(uv, {share})")),
            lines.join("\n    "),
            self.turned("offset"),
        )
    }

    /// The function that stands in for one way of reading the sprite.
    fn twin(&self, twin: &Twin) -> String {
        let (name, call, arguments, has_bias) = (&*twin.name, twin.call, twin.arguments, twin.has_option());
        let mut own = twin.prefix() + name;
        let (parameters, setup, passed) = match call {
            Call::Size => {
                let alone = "max(ivec2(uvs_size.xy / exp2(float(level))), ivec2(1))";
                return format!(
                    "ivec2 {own}(sampler2D tex, int level@) {{\n    return uvs_size.x == 0.0 ? {name}(tex, level) : {alone};\n}}"
                );
            }
            Call::Read(Read::Gather) => return gather(twin),
            Call::Multiply(_) if arguments == 4 => ("vec2 uv, inout vec4 color, int index", "", ""),
            Call::Multiply(_) => ("vec2 uv, inout vec4 color", "", ""),
            Call::Read(Read::Plain) if has_bias => ("vec2 uv, float bias", "", ", bias"),
            Call::Read(Read::Plain) => ("vec2 uv", "", ""),
            Call::Read(Read::Lod) => ("vec2 uv, float level", "", ", level"),
            Call::Read(Read::Grad) => ("vec2 uv, vec2 dx, vec2 dy", "", ", uvs_gradient(dx$), uvs_gradient(dy$)"),
            Call::Read(Read::Proj) => ("vec3 point", "vec2 uv = point.xy / point.z;", ""),
            Call::Read(Read::Offset) => ("vec2 uv, ivec2 texels", "uv += vec2(texels) / SIZE;", ""),
            Call::Read(Read::LodOffset) => {
                ("vec2 uv, float level, ivec2 texels", "uv += vec2(texels) * exp2(level) / SIZE;", ", level")
            }
            Call::Read(Read::GradOffset) => (
                "vec2 uv, vec2 dx, vec2 dy, ivec2 texels",
                "uv += vec2(texels) / SIZE;",
                ", uvs_gradient(dx$), uvs_gradient(dy$)",
            ),
            Call::Read(Read::FetchOffset) => (
                "ivec2 texel, int level, ivec2 texels",
                "vec2 uv = (vec2(texel + texels) + 0.5) * exp2(float(level)) / SIZE;",
                ", float(level)",
            ),
            Call::Read(Read::Fetch) => (
                "ivec2 texel, int level",
                "vec2 uv = (vec2(texel) + 0.5) * exp2(float(level)) / SIZE;",
                ", float(level)",
            ),
        };
        let setup = setup.replace("SIZE", SIZE);
        let plain = if self.is_es100 { "texture2D" } else { "texture" };
        let (mut function, mut passed) = (name, passed.to_owned());
        match call {
            Call::Read(Read::Fetch | Read::FetchOffset | Read::LodOffset) => function = "textureLod",
            Call::Read(Read::GradOffset) => function = "textureGrad",
            _ if self.picks_level(call) => {
                (function, passed) = ("uvs_readMip", format!(", uv{}$", if has_bias { " * exp2(bias)" } else { "" }));
            }
            Call::Read(Read::Proj | Read::Offset) => function = plain,
            _ => {}
        }
        let taps: &[(&str, &str)] = match self.options.sampling.wrap {
            Wrap::Repeat => &[
                ("a", ", vec2(0.0, 0.0)"),
                ("b", ", vec2(1.0, 0.0)"),
                ("c", ", vec2(0.0, 1.0)"),
                ("d", ", vec2(1.0, 1.0)"),
            ],
            _ => &[("at", "")],
        };
        // Cocos names a switch after the sampler that its macro is given, so the twin uses the same name.
        let uses_macro = matches!(call, Call::Multiply(_)) && function == name;
        let sampler = if uses_macro { "texture" } else { "tex" };
        let mut lines: Vec<String> = Vec::from_iter((!setup.is_empty()).then_some(setup));
        let mut terms = Vec::new();
        for (tap, side) in taps {
            lines.push(format!("vec3 {tap} = uvs_locate(uv{side}$);"));
            if uses_macro {
                lines.extend([
                    format!("vec4 {tap}Read = vec4(1.0);"),
                    "{".into(),
                    format!("    CCTexture(texture, {tap}.xy, {tap}Read);"),
                    "}".into(),
                ]);
            }
            terms.push(if uses_macro {
                format!("{tap}Read * {tap}.z")
            } else {
                format!("{function}(tex, {tap}.xy{passed}) * {tap}.z")
            });
        }
        let sum = terms.join("\n        + ");
        let (returned, last) = match call {
            Call::Multiply("") => ("void", format!("color *= {sum};")),
            Call::Multiply(channels) => ("void", format!("color{channels} *= ({sum}){channels};")),
            _ => ("vec4", format!("return {sum};")),
        };
        lines.push(last);
        let mut alias = String::new();
        if matches!(call, Call::Multiply(_)) {
            // Cocos 2 expands its macro in any call whose name ends in the macro's, but replaces plain names first.
            let other = format!("{own}InFrame");
            alias = format!("#define {own} {other}\n");
            own = other;
        }
        format!("{alias}{returned} {own}(sampler2D {sampler}, {parameters}@) {{\n    {}\n}}", lines.join("\n    "))
    }
}

fn gather(twin: &Twin) -> String {
    let (parameter, channel) = if twin.has_option() { (", int channel", "channel") } else { ("", "0") };
    let fetch = twin.fetch();
    let corner = |offset| format!("{}{}(tex, first + ivec2({offset}), 0$)[{channel}]", fetch.prefix(), fetch.name);
    format!(
        "vec4 {}{}(sampler2D tex, vec2 uv{parameter}@) {{\n    ivec2 first = ivec2(floor(uv * {SIZE} - 0.498));\n    return vec4({});\n}}",
        twin.prefix(),
        twin.name,
        ["0, 1", "1, 1", "1, 0", "0, 0"].map(corner).join(",\n        ")
    )
}
