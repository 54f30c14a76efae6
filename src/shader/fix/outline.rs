//! The functions and macros of a stage as it is written, with every branch of every `#if` in.

use std::ops::Range;

use crate::shader::lex::Token;
use crate::shader::preprocess::Definition;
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
                let name_of =
                    |part: Range<usize>| syntax::declared_names(tokens, part.start..part.end + 1).first().copied();
                let parameters = syntax::arguments(tokens, at).into_iter().filter_map(name_of).collect();
                self.routines.push(routine(Form::Function, at, parameters, open..end));
                (start, at) = (end, end);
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

    /// The stretches of a routine in which each of its local variables hides a global.
    pub fn scopes(&self, routine: &Routine) -> Vec<(&str, Range<usize>)> {
        let (tokens, body) = (&self.tokens[..], routine.body.clone());
        let parameters = routine.parameters.iter().map(|&at| (&*tokens[at].text, body.clone()));
        let locals = syntax::declared_names(tokens, body.clone()).into_iter().flat_map(|name| {
            // A name is not in scope in its own initialiser.
            let from = syntax::find_outside(tokens, name..body.end, &[";", ","]).unwrap_or(body.end);
            let depth = |at: usize| self.places.get(at).map_or(0, |place| place.0);
            let to = (from..body.end).find(|&at| depth(at) < depth(name)).unwrap_or(body.end);
            [(&*tokens[name].text, name..name + 1), (&*tokens[name].text, from..to)]
        });
        parameters.chain(locals).collect()
    }
}
