//! Follows the UV through a program by name, to say on which line it is used and for what.
//!
//! It ignores the order of statements, so it only ever picks lines. Verdicts come from rendering.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::lex::Kind;
use super::lower::Input;
use super::lower::unit::{Code, Qualifier};
use super::role::Role;
use super::scope::Scopes;
use super::source::{Sources, Span};
use super::syntax;
use super::types::Shape;

/// What the game sees of a shader. Those after the first three change its lighting or depth, which are not drawn.
const OUTPUTS: &str = "gl_FragColor gl_FragData gl_Position gl_FragDepth LIGHT_VERTEX SHADOW_VERTEX NORMAL_MAP_DEPTH \
    NORMALMAP_DEPTH SPECULAR_SHININESS";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Node {
    /// A global variable, or what a function returns.
    Global(Arc<str>),
    Local {
        function: Arc<str>,
        name: Arc<str>,
    },
    /// The coordinate of a texture read.
    Site(usize),
    /// The colour, the position, or a branch.
    Output,
}

/// A statement through which one value feeds another.
#[derive(Clone, Debug)]
struct Edge {
    from: Node,
    to: Node,
    /// Where, unless it is a plain copy or engine code.
    computed_at: Option<Span>,
    /// Where, unless it is engine code.
    written_at: Option<Span>,
    /// Whether it only fills a vector out, as `vec3(uv, 1.0)` does.
    widens: bool,
    /// Its `fract` or `mod`.
    wraps_at: Option<Span>,
}

impl Edge {
    fn unwritten(from: Node, to: Node) -> Self {
        Self { from, to, computed_at: None, written_at: None, widens: false, wraps_at: None }
    }
}

#[derive(Debug, Default)]
pub struct Flow {
    edges: Vec<Edge>,
    leaving: HashMap<Node, Vec<usize>>,
    arriving: HashMap<Node, Vec<usize>>,
    /// The edges that the UV travels along, nearest first.
    from_uv: Vec<usize>,
    from_size: Vec<usize>,
    /// Each texture read, by the number that a trace gives it.
    pub sites: Vec<Span>,
}

impl Flow {
    pub fn new(stages: &[&Code], inputs: &[Input], sources: &Sources) -> Self {
        let mut flow = Self::default();
        for code in stages {
            let sites: HashMap<usize, usize> = code.reads().zip(flow.sites.len()..).collect();
            flow.sites.extend(code.reads().map(|at| code.tokens[at].span));
            Builder::new(code, sites, sources, &mut flow.edges).run();
        }
        for (index, edge) in flow.edges.iter().enumerate() {
            flow.leaving.entry(edge.from.clone()).or_default().push(index);
            flow.arriving.entry(edge.to.clone()).or_default().push(index);
        }
        let named = |roles: &[Role]| -> Vec<Node> {
            inputs.iter().filter(|input| roles.contains(&input.role)).map(|input| global(&input.name)).collect()
        };
        flow.from_uv = flow.walk(named(&[Role::Uv]), true);
        flow.from_size =
            flow.walk([named(&[Role::PageSize, Role::PageTexel]), vec![global("textureSize")]].concat(), true);
        flow
    }

    /// The first computation on the UV that reaches the output other than through a read.
    pub fn position_use(&self) -> Option<Span> {
        // Output that is the UV itself uses it as a position, with no arithmetic at all.
        let copied =
            || self.first(&Vec::from_iter(self.from_uv.iter().rev().copied()), Node::Output, |edge| edge.written_at);
        self.first(&self.from_uv, Node::Output, |edge| edge.computed_at.or(edge.written_at.filter(|_| edge.widens)))
            .or_else(copied)
    }

    /// The other such computations on the same variable.
    pub fn position_uses_beside(&self, first: Span) -> Vec<Span> {
        let uses = self.leading(&self.from_uv, vec![Node::Output]);
        let Some(Edge { from, .. }) = uses.iter().find(|edge| edge.written_at == Some(first)) else {
            return Vec::new();
        };
        uses.iter().filter(|edge| edge.from == *from).filter_map(|edge| edge.computed_at).collect()
    }

    /// The first line that does more with the UV than read at it.
    pub fn uv_use(&self) -> Option<Span> {
        self.position_use().or_else(|| self.first_warp())
    }

    /// As [`Self::position_use`], for the texture's size.
    pub fn size_use(&self) -> Option<Span> {
        self.first(&self.from_size, Node::Output, |edge| edge.computed_at)
    }

    /// The first computation on the UV on its way to a read.
    pub fn warp_of(&self, site: usize) -> Option<Span> {
        self.first(&self.from_uv, Node::Site(site), |edge| edge.computed_at)
    }

    /// The same, for whichever read has one.
    pub fn first_warp(&self) -> Option<Span> {
        self.first_of(&self.from_uv, (0..self.sites.len()).map(Node::Site).collect(), |edge| edge.computed_at)
    }

    /// A `fract` or `mod` on the UV's way to a read.
    pub fn wrap_of(&self, site: usize) -> Option<Span> {
        self.first(&self.from_uv, Node::Site(site), |edge| edge.wraps_at)
    }

    pub fn carries_uv(&self, name: &str) -> bool {
        self.from_uv.iter().any(|&edge| self.edges[edge].from == global(name))
    }

    /// Whether a global has a say in where anything is read.
    pub fn steers_a_read(&self, name: &str) -> bool {
        self.walk(vec![global(name)], true).into_iter().any(|edge| matches!(self.edges[edge].to, Node::Site(_)))
    }

    fn first(&self, from: &[usize], to: Node, place: impl Fn(&Edge) -> Option<Span>) -> Option<Span> {
        self.first_of(from, vec![to], place)
    }

    fn first_of(&self, from: &[usize], to: Vec<Node>, place: impl Fn(&Edge) -> Option<Span>) -> Option<Span> {
        self.leading(from, to).into_iter().find_map(place)
    }

    /// Those of the edges from which one of the nodes can be reached.
    fn leading(&self, edges: &[usize], to: Vec<Node>) -> Vec<&Edge> {
        let live: HashSet<usize> = self.walk(to, false).into_iter().collect();
        edges.iter().filter(|edge| live.contains(edge)).map(|&edge| &self.edges[edge]).collect()
    }

    /// The edges that can be reached from these nodes. Copies cost nothing, so computations come in order of distance.
    fn walk(&self, start: Vec<Node>, forwards: bool) -> Vec<usize> {
        let (mut seen, mut reached) = (HashSet::default(), Vec::new());
        let mut queue = VecDeque::from(start);
        while let Some(node) = queue.pop_front() {
            let edges = if forwards { self.leaving.get(&node) } else { self.arriving.get(&node) };
            for &index in edges.filter(|_| seen.insert(node)).into_iter().flatten() {
                let edge = &self.edges[index];
                let next = if forwards { edge.to.clone() } else { edge.from.clone() };
                if edge.computed_at.is_some() {
                    queue.push_back(next)
                } else {
                    queue.push_front(next)
                }
                reached.push(index);
            }
        }
        reached
    }
}

/// The global that an input such as `block.member[2]` belongs to.
fn global(name: &str) -> Node {
    Node::Global(name.split(['.', '[']).next().unwrap_or(name).into())
}

#[derive(Clone)]
struct Signature {
    /// Whether the function reads a texture, or calls one that does.
    reads: bool,
    /// Each one's name, and whether the function writes it.
    parameters: Vec<(Arc<str>, bool)>,
}

struct Builder<'a> {
    code: &'a Code,
    sites: HashMap<usize, usize>,
    sources: &'a Sources,
    edges: &'a mut Vec<Edge>,
    signatures: HashMap<&'a str, Signature>,
    function: Arc<str>,
    locals: Scopes<'a>,
}

impl<'a> Builder<'a> {
    fn new(code: &'a Code, sites: HashMap<usize, usize>, sources: &'a Sources, edges: &'a mut Vec<Edge>) -> Self {
        Self {
            code,
            sites,
            sources,
            edges,
            signatures: HashMap::default(),
            function: "".into(),
            locals: Scopes::default(),
        }
    }

    fn run(mut self) {
        let tokens = &self.code.tokens[..];
        let is_fragment_main = !syntax::mentions(tokens, "gl_Position") && &*self.code.entry == "main";
        let outputs =
            self.code.variables.iter().filter(|variable| variable.qualifier == Qualifier::Out && is_fragment_main);
        for name in outputs.map(|variable| &*variable.name).chain(OUTPUTS.split(' ')).chain([&*self.code.entry]) {
            self.edges.push(Edge::unwritten(global(name), Node::Output));
        }
        for item in &self.code.items {
            self.locals = Scopes::default();
            let (Some(name), Some(body)) = (item.function, item.body) else {
                self.statement(item.tokens.start..item.tokens.end - 1);
                continue;
            };
            self.function = tokens[name].text.clone();
            let parameters = syntax::parameters(tokens, name);
            let depths = tokens[body..item.tokens.end].iter().scan(0, |open, token| {
                *open = *open + usize::from(token.is("{")) - usize::from(token.is("}"));
                Some(*open)
            });
            self.locals = Scopes::new(tokens, &parameters, body..item.tokens.end, &Vec::from_iter(depths));
            let mut start = body + 1;
            let mut at = start;
            while at < item.tokens.end {
                if tokens[at].is_any(&["if", "while", "for", "switch"])
                    && let Some(close) = syntax::closing(tokens, at + 1)
                {
                    for part in syntax::split(tokens, at + 2..close.max(at + 2), ";") {
                        self.feed(part.clone(), &[Node::Output], true);
                        self.statement(part);
                    }
                    (at, start) = (close, close + 1);
                } else if tokens[at].is_any(&[";", "{", "}", "else"]) {
                    self.statement(start..at);
                    start = at + 1;
                }
                at += 1;
            }
            let calls_reader = |at: usize| {
                self.sites.contains_key(&at)
                    || self.signatures.get(&*tokens[at].text).is_some_and(|callee| callee.reads)
            };
            let parameters = parameters.into_iter().zip(syntax::arguments(tokens, name)).map(|(name, part)| {
                (tokens[name].text.clone(), tokens[part].iter().any(|token| token.is_any(&["out", "inout"])))
            });
            let signature =
                Signature { reads: item.tokens.clone().any(calls_reader), parameters: parameters.collect() };
            self.signatures.insert(&tokens[name].text, signature);
        }
    }

    fn node(&self, at: usize) -> Node {
        let name = &self.code.tokens[at];
        if self.locals.hold(&name.text, at) {
            Node::Local { function: self.function.clone(), name: name.text.clone() }
        } else {
            Node::Global(name.text.clone())
        }
    }

    fn statement(&mut self, range: Range<usize>) {
        let tokens = &self.code.tokens[..];
        for part in syntax::split(tokens, range, ",").into_iter().filter(|part| !part.is_empty()) {
            match syntax::find_outside(tokens, part.clone(), syntax::ASSIGNMENTS) {
                _ if tokens[part.start].is("return") => {
                    self.feed(part.start + 1..part.end, &[global(&self.function)], false)
                }
                Some(sign) => {
                    let written = (part.start..part.end)
                        .filter(|&at| syntax::is_free_name(tokens, at) && syntax::is_assigned(tokens, at));
                    let targets: Vec<Node> = written.map(|at| self.node(at)).collect();
                    let computes = !tokens[sign].is("=");
                    self.feed(if computes { part } else { sign + 1..part.end }, &targets, computes);
                }
                None => self.feed(part, &[], true),
            }
        }
    }

    /// Adds the edges from an expression's names to its targets.
    fn feed(&mut self, range: Range<usize>, targets: &[Node], mut computes: bool) {
        let tokens = &self.code.tokens[..];
        let (mut names, mut wraps_at) = (Vec::new(), None);

        let widens = tokens.get(range.start).is_some_and(|first| first.is_any(&["vec3", "vec4"]));
        let mut at = range.start;
        while at < range.end {
            let token = &tokens[at];
            let arguments = if syntax::is_call(tokens, at) { syntax::arguments(tokens, at) } else { Vec::new() };
            let after_call = arguments.last().map_or(at + 1, |last| last.end + 1);
            if let Some(&site) = self.sites.get(&at) {
                arguments.into_iter().skip(1).for_each(|argument| self.feed(argument, &[Node::Site(site)], false));
                at = after_call;
                continue;
            }
            if let Some(Signature { reads, parameters }) =
                self.signatures.get(&*token.text).filter(|_| !arguments.is_empty()).cloned()
            {
                for (argument, (name, is_written)) in arguments.iter().zip(parameters) {
                    let parameter = Node::Local { function: token.text.clone(), name };
                    if is_written && !argument.is_empty() {
                        let to = self.node(argument.start);
                        self.edges.push(Edge::unwritten(parameter.clone(), to));
                    }
                    // A function that only computes is taken as one step, on the line of its call.
                    if reads || targets.is_empty() || is_written {
                        self.feed(argument.clone(), &[parameter], false);
                    }
                }
                if reads {
                    names.push(at);
                    at = after_call;
                    continue;
                }
            }
            if token.is("[") && syntax::is_at(tokens, at + 2, "]") && tokens[at + 1].kind == Kind::Number {
                at += 3;
                continue;
            }
            let is_constructor = Shape::parse(&token.text).is_some();
            computes |= token.kind == Kind::Number && !widens
                || token.kind == Kind::Punctuation && !token.is_any(&["(", ")", ".", ","]);
            computes |= !arguments.is_empty() && !is_constructor;
            wraps_at = wraps_at.or(token.is_any(&["fract", "mod"]).then_some(token.span));
            if syntax::is_free_name(tokens, at) && !is_constructor {
                names.push(at);
            }
            at += 1;
        }
        for name in names {
            let written_at = Some(tokens[name].span).filter(|&span| !self.sources.is_engine(span));
            let (from, computed_at) = (self.node(name), written_at.filter(|_| computes));
            self.edges.extend(targets.iter().map(|to| Edge {
                from: from.clone(),
                to: to.clone(),
                computed_at,
                written_at,
                widens,
                wraps_at,
            }));
        }
    }
}
