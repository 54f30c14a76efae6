//! Where the local variables of one function hide the globals of the same name.

use std::ops::Range;

use foldhash::HashMap;

use super::lex::Token;
use super::syntax;

#[derive(Default)]
pub struct Scopes<'a>(HashMap<&'a str, Vec<Range<usize>>>);

impl<'a> Scopes<'a> {
    /// `depths` has the number of braces that are open at each token of the body.
    pub fn new(tokens: &'a [Token], parameters: &[usize], body: Range<usize>, depths: &[usize]) -> Self {
        let mut block_ends = vec![body.end; body.len()];
        let mut open: Vec<usize> = Vec::new();
        for (at, &depth) in depths.iter().enumerate() {
            while let Some(inner) = open.pop_if(|inner| depths[*inner] > depth) {
                block_ends[inner] = body.start + at;
            }
            open.push(at);
        }
        let mut scopes = Self::default();
        for &name in parameters {
            scopes.0.entry(&tokens[name].text).or_default().push(body.clone());
        }
        for name in syntax::declared_names(tokens, body.clone()) {
            // A name is not in scope in its own initialiser.
            let from = syntax::find_outside(tokens, name..body.end, &[";", ","]).unwrap_or(body.end);
            let to = end_of_loop(tokens, name).unwrap_or(block_ends[name - body.start]);
            scopes.0.entry(&tokens[name].text).or_default().extend([name..name + 1, from..to]);
        }
        scopes
    }

    /// Whether this name, at this token, is a local variable or a parameter.
    pub fn hold(&self, name: &str, at: usize) -> bool {
        self.0.get(name).is_some_and(|scopes| scopes.iter().rev().any(|scope| scope.contains(&at)))
    }
}

/// If the name is declared in the head of a `for`, where that loop ends.
fn end_of_loop(tokens: &[Token], name: usize) -> Option<usize> {
    let open = name.checked_sub(2).filter(|&open| open > 0 && tokens[open - 1].is("for"))?;
    let end = syntax::find_outside(tokens, syntax::closing(tokens, open)? + 1..tokens.len(), &[";", "{"])?;
    syntax::closing(tokens, end)
}
