//! Just enough of GLSL's grammar to find brackets, directives, functions and declarations in tokens.
//!
//! Expressions are left to glslang.

use std::ops::Range;

use rust_i18n::t;

use super::lex::Token;
use super::source::Fault;

pub const MAX_NESTING: usize = 128;

pub const PRECISIONS: &[&str] = &["lowp", "mediump", "highp"];
pub const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="];
const QUALIFIERS: &[&str] = &[
    "uniform",
    "attribute",
    "varying",
    "in",
    "out",
    "inout",
    "const",
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "invariant",
    "precise",
    "lowp",
    "mediump",
    "highp",
    "instance",
    "global",
];

/// Words after which a name is not being declared.
const STATEMENT_WORDS: &[&str] = &["return", "else", "case", "do"];

pub fn is_at(tokens: &[Token], at: usize, text: &str) -> bool {
    tokens.get(at).is_some_and(|token| token.is(text))
}

/// Whether the token is a name that is not a field or a swizzle.
pub fn is_free_name(tokens: &[Token], at: usize) -> bool {
    tokens[at].is_name() && !(at > 0 && tokens[at - 1].is("."))
}

pub fn is_call(tokens: &[Token], at: usize) -> bool {
    is_free_name(tokens, at) && is_at(tokens, at + 1, "(")
}

pub fn mentions(tokens: &[Token], name: &str) -> bool {
    tokens.iter().any(|token| token.is(name))
}

fn depth_change(token: &Token) -> isize {
    match &*token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// The bracket that closes the one at `open`.
pub fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&at| {
        depth += depth_change(&tokens[at]);
        depth <= 0
    })
}

/// The first of these texts in the range that is outside any bracket opened there.
pub fn find_outside(tokens: &[Token], range: Range<usize>, texts: &[&str]) -> Option<usize> {
    let mut depth = 0;
    range.into_iter().find(|&at| {
        let found = depth == 0 && tokens[at].is_any(texts);
        depth += depth_change(&tokens[at]);
        found
    })
}

/// The parts of a range between separators that are outside brackets. An empty range has none.
pub fn split(tokens: &[Token], range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = range.start;
    while !range.is_empty() {
        let end = find_outside(tokens, start..range.end, &[separator]);
        parts.push(start..end.unwrap_or(range.end));
        let Some(end) = end else { break };
        start = end + 1;
    }
    parts
}

/// The arguments of the call whose name is at `name`.
pub fn arguments(tokens: &[Token], name: usize) -> Vec<Range<usize>> {
    closing(tokens, name + 1).map_or_else(Vec::new, |close| split(tokens, name + 2..close, ","))
}

/// The indices of the names that the tokens declare: `T a`, and `b` in `T a = .., b`.
pub fn declared_names(tokens: &[Token], range: Range<usize>) -> Vec<usize> {
    let mut names = Vec::new();
    // For each open bracket, whether a declaration is under way in it.
    let mut declaring = vec![false];
    for at in range.clone() {
        let before = (at > range.start).then(|| &tokens[at - 1]);
        let follows_type =
            before.is_some_and(|token| token.is_name() && !token.is_any(STATEMENT_WORDS) || token.is("]"));
        let in_list = before.is_some_and(|token| token.is(",")) && declaring.last() == Some(&true);
        let ends_here = tokens.get(at + 1).is_none_or(|next| next.is_any(&["=", ";", ",", "[", ")", ":"]));
        if tokens[at].is_name() && ends_here && (follows_type || in_list) {
            names.push(at);
            *declaring.last_mut().expect("never emptied") = true;
        }
        match depth_change(&tokens[at]) {
            1 => declaring.push(false),
            -1 if declaring.len() > 1 => _ = declaring.pop(),
            _ if tokens[at].is(";") => *declaring.last_mut().expect("never emptied") = false,
            _ => {}
        }
    }
    names
}

/// The name of each parameter of the function whose own name is at `name`.
pub fn parameters(tokens: &[Token], name: usize) -> Vec<usize> {
    let name_of = |part: Range<usize>| declared_names(tokens, part.start..part.end + 1).first().copied();
    arguments(tokens, name).into_iter().filter_map(name_of).collect()
}

/// Whether the variable at `at` is written: `x =`, `x.y +=`, `x[0]++`.
pub fn is_assigned(tokens: &[Token], at: usize) -> bool {
    let mut next = at + 1;
    loop {
        match tokens.get(next) {
            Some(token) if token.is(".") => next += 2,
            Some(token) if token.is("[") => next = closing(tokens, next).map_or(tokens.len(), |close| close + 1),
            token => return token.is_some_and(|token| token.is_any(ASSIGNMENTS) || token.is_any(&["++", "--"])),
        }
    }
}

/// Splits tokens into directives and the runs of code between them.
pub fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut rest = tokens;
    std::iter::from_fn(move || {
        let is_directive = rest.first()?.starts_directive();
        let ends = |token: &Token| if is_directive { token.starts_line } else { token.starts_directive() };
        let line;
        (line, rest) = rest.split_at(rest[1..].iter().position(ends).map_or(rest.len(), |at| at + 1));
        Some(line)
    })
}

/// A directive's name and the tokens after it. Cocos's `#pragma define` counts as `#define`.
pub fn directive(line: &[Token]) -> Option<(&str, &[Token])> {
    match line {
        [hash, ..] if !hash.starts_directive() => None,
        [_, pragma, define, name, ..] if pragma.is("pragma") && define.is("define") && name.is_name() => {
            Some(("define", &line[3..]))
        }
        [_, name, rest @ ..] => Some((&name.text, rest)),
        _ => Some(("", &[])),
    }
}

/// Something at the top level of preprocessed code.
#[derive(Clone, Debug)]
pub struct Item {
    pub tokens: Range<usize>,
    /// For a function or a prototype, the index of its name.
    pub function: Option<usize>,
    /// For a function, the index of its opening brace.
    pub body: Option<usize>,
}

/// The top-level items, after a check that brackets pair up and do not nest too deeply.
pub fn items(tokens: &[Token]) -> Result<Vec<Item>, Fault> {
    check_brackets(tokens)?;
    let mut items = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let missing = || Fault::at(tokens[tokens.len() - 1].span, t!("a `;` is missing after this"));
        let after = |open: usize| closing(tokens, open).expect("brackets pair up") + 1;
        let first = after_qualifiers(tokens, start);
        let stop = find_outside(tokens, first..tokens.len(), &[";", "=", "(", "{", ":"]).ok_or_else(missing)?;
        let to_semicolon = || find_outside(tokens, stop..tokens.len(), &[";"]).map(|at| at + 1).ok_or_else(missing);
        let function = (tokens[stop].is("(") && stop > first + 1).then(|| stop - 1);
        let body = function.map(|_| after(stop)).filter(|&open| is_at(tokens, open, "{"));
        let is_block = tokens[stop].is("{") && !tokens[first].is("struct");
        let end = match body {
            Some(open) => after(open),
            // Cocos lets a uniform block go without its semicolon.
            None if is_block && !(0..2).any(|ahead| is_at(tokens, after(stop) + ahead, ";")) => after(stop),
            None => to_semicolon()?,
        };
        items.push(Item { tokens: start..end, function, body });
        start = end;
    }
    Ok(items)
}

/// The first token at or after `at` that is neither a qualifier nor part of a `layout(..)`.
pub fn after_qualifiers(tokens: &[Token], mut at: usize) -> usize {
    loop {
        match tokens.get(at) {
            Some(token) if token.is("layout") => at = closing(tokens, at + 1).map_or(tokens.len(), |close| close + 1),
            Some(token) if token.is_any(QUALIFIERS) => at += 1,
            _ => return at,
        }
    }
}

fn check_brackets(tokens: &[Token]) -> Result<(), Fault> {
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens {
        match depth_change(token) {
            1 if open.len() == MAX_NESTING => {
                return Err(Fault::at(
                    token.span,
                    t!("brackets nest deeper than the limit of %{limit}", limit = MAX_NESTING),
                ));
            }
            1 => open.push(token),
            -1 => match open.pop() {
                Some(first) if matches!((&*first.text, &*token.text), ("(", ")") | ("[", "]") | ("{", "}")) => {}
                Some(first) if !first.is("{") => return Err(never_closed(first)),
                _ => return Err(Fault::at(token.span, t!("this `%{text}` closes nothing", text = token.text))),
            },
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |first| Err(never_closed(first)))
}

fn never_closed(bracket: &Token) -> Fault {
    Fault::at(bracket.span, t!("this `%{text}` is never closed", text = bracket.text))
}

/// One name of a declaration such as `uniform float a[2], b = 1.0;`.
#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: usize,
    /// The tokens between its square brackets, or the type's.
    pub length: Option<Range<usize>>,
    pub initializer: Option<Range<usize>>,
}

/// The type's index and the names of one declaration, given without its semicolon.
pub fn declaration(tokens: &[Token], range: Range<usize>) -> Option<(usize, Vec<Declarator>)> {
    let ty = after_qualifiers(tokens, range.start);
    tokens[..range.end].get(ty).filter(|token| token.is_name() && !token.is_any(&["struct", "precision"]))?;
    let brackets = |at: usize| Some(at + 1..is_at(tokens, at, "[").then(|| closing(tokens, at))??);
    let type_length = brackets(ty + 1);
    let first = type_length.as_ref().map_or(ty + 1, |length| length.end + 1);
    let declarator = |part: Range<usize>| {
        tokens[..part.end].get(part.start).filter(|token| token.is_name())?;
        let length = brackets(part.start + 1);
        let next = length.as_ref().map_or(part.start + 1, |length| length.end + 1);
        if next < part.end && !tokens[next].is_any(&["=", ":"]) {
            return None;
        }
        Some(Declarator {
            name: part.start,
            length: length.or(type_length.clone()),
            initializer: find_outside(tokens, part.clone(), &["="]).map(|equals| equals + 1..part.end),
        })
    };
    let declarators: Vec<_> =
        split(tokens, first..range.end, ",").into_iter().map(declarator).collect::<Option<_>>()?;
    (!declarators.is_empty()).then_some((ty, declarators))
}
