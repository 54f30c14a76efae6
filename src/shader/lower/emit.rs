//! Writes a stage as GLSL 440: old names made new, reads routed through the runtime, loops counted.

use std::borrow::Cow;
use std::ops::{Range, RangeFrom};

use foldhash::{HashMap, HashSet};

use super::link::Wires;
use super::unit::Code;
use super::{Text, Texture};
use crate::shader::builtin::{self, Read};
use crate::shader::constant;
use crate::shader::source::Span;
use crate::shader::syntax::{self, Item, PRECISIONS};
use crate::shader::types::Type;

/// Added to a name of the user's that GLSL 440 has a use for.
pub const RENAMED: &str = "_uvrt";

pub fn variable_name(name: &str) -> Cow<'_, str> {
    if builtin::is_function(name) || builtin::is_reserved(name) {
        format!("{name}{RENAMED}").into()
    } else if matches!(name, "gl_TexCoord" | "gl_Color") {
        format!("uvrt_{name}").into()
    } else {
        name.into()
    }
}

/// `sites` numbers the reads, in the order that [`Code::reads`] gives them.
pub fn stage(code: Option<&Code>, wires: &Wires, header: String, sites: &mut RangeFrom<usize>) -> Text {
    let mut out = Output { glsl: header + &wires.interface, line_spans: Vec::new() };
    out.line_spans.resize(out.glsl.lines().count(), None);
    if let Some(code) = code {
        let mut writer = Writer {
            code,
            own: code.own_functions(),
            sites: code.reads().zip(sites).collect(),
            extra: HashMap::default(),
            out: &mut out,
        };
        for (index, item) in code.items.iter().enumerate() {
            let qualifiers = &code.tokens[item.tokens.start..syntax::after_qualifiers(&code.tokens, item.tokens.start)];
            if !qualifiers.iter().any(|token| token.is_any(&["uniform", "attribute", "varying", "in", "out"])) {
                writer.item(item);
            }
            for (variable, global) in
                code.variables.iter().zip(&wires.globals).filter(|(variable, _)| variable.item == index)
            {
                if let Some(block) = variable.block.clone() {
                    writer.out.line("struct", variable.span);
                    writer.tokens(block);
                    writer.out.line(";", variable.span);
                }
                writer.out.line(global, variable.span);
            }
        }
    }
    Text { glsl: format!("{}void main() {{\n{}}}\n", out.glsl, wires.main).into(), line_spans: out.line_spans }
}

impl Code {
    /// The name and arity of each function that the shader defines. Those hide the built-ins.
    fn own_functions(&self) -> HashSet<(&str, usize)> {
        self.items.iter().filter_map(|item| item.function).map(|at| (&*self.tokens[at].text, self.arity(at))).collect()
    }

    /// The first read with a level or a bias that is not plainly zero, of none of these textures.
    pub fn own_mip_level(&self, others: &[Texture]) -> Option<Span> {
        let asks = |&at: &usize| {
            let takes_level =
                matches!(Read::named(&self.tokens[at].text), Some(Read::Plain | Read::Lod | Read::LodOffset));
            let level = syntax::arguments(&self.tokens, at).into_iter().nth(2).filter(|_| takes_level);
            let is_zero = |level| {
                constant::evaluate(&self.tokens[level], &|_| None).and_then(|level| level.scalar()) == Some(0.0)
            };
            level.is_some_and(|level| !is_zero(level))
                && !others.iter().any(|other| self.tokens[at + 2].is(&other.name))
        };
        self.reads().find(asks).map(|at| self.tokens[at].span)
    }

    /// The index of the name of each texture read.
    pub fn reads(&self) -> impl Iterator<Item = usize> {
        let own = self.own_functions();
        self.items.iter().flat_map(|item| item.tokens.clone()).filter(move |&at| {
            let name = &*self.tokens[at].text;
            Read::named(name).is_some() && syntax::is_call(&self.tokens, at) && !own.contains(&(name, self.arity(at)))
        })
    }
}

struct Output {
    glsl: String,
    line_spans: Vec<Option<Span>>,
}

impl Output {
    fn line(&mut self, text: &str, span: Span) {
        self.glsl.push_str(text);
        self.glsl.push('\n');
        self.line_spans.push(Some(span));
    }
}

struct Writer<'a> {
    code: &'a Code,
    own: HashSet<(&'a str, usize)>,
    sites: HashMap<usize, usize>,
    /// Text to write ahead of a token that is still to come.
    extra: HashMap<usize, String>,
    out: &'a mut Output,
}

impl Writer<'_> {
    fn item(&mut self, item: &Item) {
        let tokens = &self.code.tokens;
        if let (Some(name), Some(_)) = (item.function, item.body) {
            let returned = &tokens[syntax::after_qualifiers(tokens, item.tokens.start)..name];
            // GLSL lets a path end with no `return`, and naga does not.
            if !returned[0].is("void") {
                let ty: String = returned.iter().map(|token| &*token.text).collect();
                self.extra.insert(item.tokens.end - 1, format!("{ty} uvrt_nothing; return uvrt_nothing;"));
            }
        }
        self.tokens(item.tokens.clone());
    }

    fn tokens(&mut self, range: Range<usize>) {
        let tokens = &self.code.tokens;
        let mut at = range.start;
        while at < range.end {
            let token = &tokens[at];
            if let Some(extra) = self.extra.remove(&at) {
                self.out.line(&extra, token.span);
            }
            match &*token.text {
                "precision" => at = syntax::find_outside(tokens, at..range.end, &[";"]).map_or(at, |end| end - 1),
                "uniform" => {}
                _ if token.is_any(PRECISIONS) => {}
                _ if token.is_name() => {
                    self.count_turns(at);
                    let name = self.name(at);
                    self.out.line(&name, token.span);
                }
                text => self.out.line(text, token.span),
            }
            at += 1;
        }
    }

    /// Makes the condition of a loop also ask for the budget.
    fn count_turns(&mut self, at: usize) {
        let tokens = &self.code.tokens;
        if !tokens[at].is_any(&["for", "while"]) || !syntax::is_at(tokens, at + 1, "(") {
            return;
        }
        let parts = syntax::split(tokens, at + 2..syntax::closing(tokens, at + 1).expect("brackets pair up"), ";");
        match parts.get(usize::from(tokens[at].is("for"))) {
            Some(condition) if condition.is_empty() => _ = self.extra.insert(condition.end, "uvrt_turn()".into()),
            Some(condition) => {
                self.extra.extend([(condition.start, "(".into()), (condition.end, ") && uvrt_turn()".into())])
            }
            None => {}
        }
    }

    fn name(&mut self, at: usize) -> String {
        let tokens = &self.code.tokens;
        let name = &*tokens[at].text;
        if let Some(site) = self.sites.get(&at) {
            self.extra.insert(at + 2, format!("{site},"));
            return format!("uvrt_{}", Read::named(name).expect("a read").name());
        }
        let is_call = syntax::is_at(tokens, at + 1, "(");
        let renamed = match name {
            "main" => "uvrt_main",
            "discard" => "uvrt_discard()",
            "gl_FragColor" => "uvrt_fragData[0]",
            "gl_FragData" => "uvrt_fragData",
            "gl_FragCoord" => "uvrt_fragCoord",
            "gl_FragDepth" => "uvrt_fragDepth",
            "gl_FrontFacing" => "uvrt_frontFacing",
            "gl_PointCoord" => "uvrt_pointCoord",
            "gl_PointSize" => "uvrt_pointSize",
            "gl_VertexID" => "gl_VertexIndex",
            "gl_InstanceID" => "gl_InstanceIndex",
            _ if Type::is_sampler_name(name) => "uvrt_Sampler",
            _ if !is_call => return variable_name(name).into(),
            // Apart from a variable of the same name, which older versions allow.
            _ if self.own.contains(&(name, self.code.arity(at))) && variable_name(name) != name => {
                return format!("{name}_fn{RENAMED}");
            }
            "textureSize" | "modf" | "inverse" => return format!("uvrt_{name}"),
            "dFdy" | "dFdyFine" | "dFdyCoarse" => "uvrt_dFdy",
            "dFdxFine" | "dFdxCoarse" => "dFdx",
            "fwidthFine" | "fwidthCoarse" => "fwidth",
            _ => name,
        };
        renamed.into()
    }
}
