//! The functions and macros of a stage as it is written, with every branch of every `#if` in.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::shader::lex::Token;
use crate::shader::preprocess::Definition;
use crate::shader::scope::Scopes;
use crate::shader::{Shader, Span, syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Function,
    Macro,
    /// A macro with no parameters, which is used without brackets.
    Alias,
    /// A global variable's initialiser.
    Global,
}

/// Code that can be called. All indices are into [`Outline::tokens`].
#[derive(Clone, Debug)]
pub struct Routine {
    pub form: Form,
    pub name: usize,
    pub parameters: Vec<usize>,
    pub body: Range<usize>,
    /// Its whole text.
    pub span: Span,
    /// Where code that it needs can go: outside any `#if`, in the stage's own file.
    pub anchor: Span,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub tokens: Vec<Token>,
    pub routines: Vec<Routine>,
    /// Where each function is first declared without its body.
    pub prototypes: HashMap<Arc<str>, Span>,
    by_name: HashMap<Arc<str>, Vec<usize>>,
    /// For each token of code, how many braces are open and what [`Routine::anchor`] would be.
    places: Vec<(usize, Span)>,
    macros: Vec<(Span, Span, Vec<Token>)>,
    included: Vec<Span>,
}

impl Outline {
    pub fn new(shader: &Shader, code: &[Token]) -> Self {
        let mut outline = Self::default();
        outline.flatten(shader, code, None, &mut 0);
        outline.find_functions();
        for (hash, anchor, tokens) in std::mem::take(&mut outline.macros) {
            let Some(definition) = Definition::parse(&tokens) else { continue };
            let first = outline.tokens.len();
            outline.routines.push(Routine {
                form: if definition.parameters.is_some() { Form::Macro } else { Form::Alias },
                name: first,
                parameters: definition.parameters.into_iter().flatten().map(|at| first + at).collect(),
                body: first + definition.body.start..first + definition.body.end,
                span: Span { end: tokens[tokens.len() - 1].span.end, ..hash },
                anchor,
            });
            outline.tokens.extend(tokens);
        }
        for (index, routine) in outline.routines.iter().enumerate() {
            outline.by_name.entry(outline.tokens[routine.name].text.clone()).or_default().push(index);
        }
        outline
    }

    fn flatten(&mut self, shader: &Shader, code: &[Token], anchor: Option<Span>, depth: &mut usize) {
        // Each open `#if`, and the depth of braces at which all its branches start.
        let mut conditions: Vec<(Span, usize)> = Vec::new();
        for line in syntax::lines(code) {
            let anchor_of = |token: &Token| anchor.or(conditions.first().map(|(span, _)| *span)).unwrap_or(token.span);
            match syntax::directive(line) {
                None => {
                    for token in line {
                        self.places.push((*depth, anchor_of(token)));
                        self.tokens.push(token.clone());
                        *depth = (*depth + usize::from(token.is("{"))).saturating_sub(token.is("}").into());
                    }
                }
                Some(("if" | "ifdef" | "ifndef", _)) => conditions.push((line[0].span, *depth)),
                Some(("elif" | "else", _)) => *depth = conditions.last().map_or(*depth, |(_, depth)| *depth),
                Some(("endif", _)) => _ = conditions.pop(),
                Some(("define", rest)) => self.macros.push((line[0].span, anchor_of(&line[0]), rest.to_vec())),
                Some(("include", _)) => {
                    let Ok(unit) = shader.includes.get(line[0].span) else { continue };
                    if let Some(first) =
                        unit.first().filter(|first| shader.is_users(first) && !self.included.contains(&first.span))
                    {
                        self.included.push(first.span);
                        self.flatten(shader, unit, Some(anchor_of(&line[0])), depth);
                    }
                }
                Some(_) => {}
            }
        }
    }

    fn find_functions(&mut self) {
        let tokens = &self.tokens[..];
        let (mut start, mut at) = (0, 0);
        while at < tokens.len() {
            let routine = |form, name, parameters, body: Range<usize>| {
                let last = tokens[body.end - 1].span;
                let span = Span {
                    end: if last.file == tokens[start].span.file { last.end } else { tokens[start].span.end },
                    ..tokens[start].span
                };
                Routine { form, name, parameters, body, span, anchor: self.places[start].1 }
            };
            let open =
                syntax::is_call(tokens, at).then(|| syntax::closing(tokens, at + 1)).flatten().map(|close| close + 1);
            if let Some(open) = open.filter(|&open| syntax::is_at(tokens, open, "{")) {
                let end = (open + 1..tokens.len()).find(|&at| self.places[at].0 == 0).unwrap_or(tokens.len());
                let parameters = syntax::parameters(tokens, at);
                self.routines.push(routine(Form::Function, at, parameters, open..end));
                (start, at) = (end, end);
            } else if open.is_some_and(|end| syntax::is_at(tokens, end, ";")) && at > start {
                self.prototypes.entry(tokens[at].text.clone()).or_insert(tokens[start].span);
                at += 1;
            } else if tokens[at].is("=") && self.places[at].0 == 0 && !tokens[start].is("layout") && at > 0 {
                let end = syntax::find_outside(tokens, at..tokens.len(), &[";"]).unwrap_or(tokens.len());
                self.routines.push(routine(Form::Global, at - 1, Vec::new(), at..end));
                at = end;
            } else {
                at += 1;
                if tokens[at - 1].is_any(&[";", "}"]) {
                    start = at;
                }
            }
        }
    }

    pub fn scopes(&self, routine: &Routine) -> Scopes<'_> {
        let depths: Vec<usize> =
            routine.body.clone().map(|at| self.places.get(at).map_or(0, |place| place.0)).collect();
        Scopes::new(&self.tokens, &routine.parameters, routine.body.clone(), &depths)
    }

    /// The indices of the routines with this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = usize> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    /// A name, and the names that one-word macros make it stand for.
    pub fn meanings<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let alias = |name: &&'a str| {
            let mut routines = self.named(name).map(|index| &self.routines[index]);
            let alias = routines.find(|routine| routine.form == Form::Alias && routine.body.len() == 1)?;
            Some(&*self.tokens[alias.body.start].text)
        };
        std::iter::successors(Some(name), alias).take(8)
    }
}
