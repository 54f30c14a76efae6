//! One preprocessed stage, cut down to what its entry point uses, with its interface picked out.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rust_i18n::t;

use crate::shader::constant::{self, Constant};
use crate::shader::lex::{Kind, Token};
use crate::shader::preprocess::{MAX_TOKENS, too_many_tokens};
use crate::shader::source::{Fault, Sources, Span};
use crate::shader::syntax::{self, Declarator, Item, MAX_NESTING};
use crate::shader::types::{Shape, Type};

/// glslang walks expressions and `else if` chains by recursion.
const MAX_CHAIN: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Uniform,
    In,
    Out,
    /// In or out, according to the stage.
    Varying,
}

#[derive(Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub span: Span,
    pub qualifier: Qualifier,
    pub ty: Type,
    pub default: Option<Vec<f32>>,
    pub is_low_precision: bool,
    /// For an instance of a block, the struct that stands in for the block.
    pub block: Option<Range<usize>>,
    /// The index of the item that declares it.
    pub item: usize,
}

#[derive(Debug)]
pub struct Code {
    pub tokens: Vec<Token>,
    /// The items in use.
    pub items: Vec<Item>,
    /// The interface variables in use.
    pub variables: Vec<Variable>,
    pub entry: Arc<str>,
}

impl Code {
    pub fn new(tokens: Vec<Token>, entry: Option<&str>, start: Span, sources: &Sources) -> Result<Self, Fault> {
        let is_placeholder =
            |token: &Token| token.is("$") || token.text.starts_with("__") && token.text.ends_with("__");
        if let Some(stray) =
            tokens.iter().find(|token| token.kind == Kind::Stray || token.is("#") || is_placeholder(token))
        {
            let message = if is_placeholder(stray) {
                t!("this is a placeholder that the game's code fills in; put a value in its place")
            } else {
                t!("`%{text}` has no meaning in a shader", text = stray.text.escape_debug())
            };
            return Err(Fault::at(stray.span, message));
        }
        let all = syntax::items(&tokens)?;
        let names: Vec<Vec<usize>> = all.iter().map(|item| declared_by(&tokens, item)).collect();
        let mut declaring: HashMap<&str, Vec<usize>> = HashMap::default();
        for (item, names) in names.iter().enumerate() {
            names.iter().for_each(|&name| declaring.entry(&tokens[name].text).or_default().push(item));
        }
        let is_engines = |item: &usize| sources.is_engine(tokens[all[*item].tokens.start].span);
        for items in declaring.values_mut().filter(|items| !items.iter().all(is_engines)) {
            items.retain(|item| !is_engines(item));
        }

        let entry: Arc<str> = entry.unwrap_or("main").into();
        let has_body = |items: &Vec<usize>| items.iter().any(|&item| all[item].body.is_some());
        if !declaring.get(&*entry).is_some_and(has_body) {
            return Err(Fault::at(start, t!("there is no `%{entry}` function", entry = entry)));
        }
        // An item that we cannot make out stays, so that glslang says what is wrong with it.
        let is_unclear = |item: &usize| {
            names[*item].is_empty()
                && !tokens[all[*item].tokens.start].is_any(&[";", "precision", "invariant", "layout", "uniform"])
        };
        let mut queue: Vec<usize> = (0..all.len()).filter(is_unclear).chain(declaring[&*entry].clone()).collect();
        let (mut kept, mut used) = (vec![false; all.len()], HashSet::default());
        while let Some(item) = queue.pop() {
            if std::mem::replace(&mut kept[item], true) {
                continue;
            }
            for at in
                all[item].tokens.clone().filter(|&at| syntax::is_free_name(&tokens, at) && !names[item].contains(&at))
            {
                if used.insert(&*tokens[at].text) {
                    queue.extend(declaring.get(&*tokens[at].text).into_iter().flatten());
                }
            }
        }

        let mut reader = Reader { tokens: &tokens, ..Reader::default() };
        let mut items = Vec::new();
        for (item, kept) in all.into_iter().zip(kept) {
            if kept {
                reader.item(&item, items.len())?;
                items.push(item);
            } else if let [precision, level, float, ..] = &tokens[item.tokens]
                && precision.is("precision")
                && float.is("float")
            {
                reader.low_precision = !level.is("highp");
            }
        }
        let mut seen = HashSet::default();
        let variables = reader
            .variables
            .into_iter()
            .filter(|variable| used.contains(&*variable.name) && seen.insert(variable.name.clone()))
            .collect();
        let code = Self { tokens, items, variables, entry };
        code.check_size()?;
        Ok(code)
    }

    pub fn used_tokens(&self) -> impl Iterator<Item = &Token> {
        self.items.iter().flat_map(|item| &self.tokens[item.tokens.clone()])
    }

    /// Each function's name and item.
    pub fn functions(&self) -> impl Iterator<Item = (&Token, &Item)> {
        self.items
            .iter()
            .filter(|item| item.body.is_some())
            .filter_map(|item| Some((&self.tokens[item.function?], item)))
    }

    /// Drivers inline every call, so a few lines can stand for more code than they could ever compile.
    fn check_size(&self) -> Result<(), Fault> {
        let (mut operators, mut branches) = (0, 0);
        for token in self.used_tokens() {
            operators = if token.is_any(&[";", ",", "{"]) {
                0
            } else {
                operators + usize::from(token.kind == Kind::Punctuation)
            };
            branches += usize::from(token.is_any(&["if", "for", "while"]));
            if operators.max(branches) > MAX_CHAIN {
                let message = t!(
                    "past the limit of %{limit} operators in one expression, or branches in one stage",
                    limit = MAX_CHAIN
                );
                return Err(Fault::at(token.span, message));
            }
        }
        // A call of a function that is defined further down is counted on the next round.
        let mut inlined: HashMap<(&str, usize), (usize, usize)> = HashMap::default();
        let has_prototypes = self.items.iter().any(|item| item.function.is_some() && item.body.is_none());
        for _ in 0..if has_prototypes { 24 } else { 1 } {
            for (name, item) in self.functions() {
                let key = |at: usize| (&*self.tokens[at].text, self.arity(at));
                let own = key(item.function.expect("a function"));
                let calls =
                    (item.body.expect("a function")..item.tokens.end).filter(|&at| syntax::is_call(&self.tokens, at));
                let callees = calls.map(key).filter(|callee| *callee != own).filter_map(|callee| inlined.get(&callee));
                let (size, depth) = callees
                    .fold((item.tokens.len(), 0), |(size, depth), callee| (size + callee.0, depth.max(callee.1 + 1)));
                if size > MAX_TOKENS {
                    return Err(too_many_tokens(name.span));
                } else if depth > MAX_NESTING {
                    return Err(Fault::at(
                        name.span,
                        t!("calls nest deeper than the limit of %{limit}", limit = MAX_NESTING),
                    ));
                }
                inlined.insert(own, (size, depth));
            }
        }
        Ok(())
    }

    /// How many arguments or parameters follow the name.
    pub fn arity(&self, name: usize) -> usize {
        if syntax::is_at(&self.tokens, name + 2, "void") { 0 } else { syntax::arguments(&self.tokens, name).len() }
    }
}

/// The global names that an item brings in.
fn declared_by(tokens: &[Token], item: &Item) -> Vec<usize> {
    let first = syntax::after_qualifiers(tokens, item.tokens.start);
    let after_brace = |open: usize| {
        syntax::closing(tokens, open).map(|close| close + 1).filter(|&at| at < item.tokens.end && tokens[at].is_name())
    };
    match item.function {
        Some(name) => vec![name],
        None if syntax::is_at(tokens, first, "struct") => {
            [first + 1].into_iter().chain(after_brace(first + 2)).collect()
        }
        None if syntax::is_at(tokens, first + 1, "{") => after_brace(first + 1)
            .map_or_else(|| syntax::declared_names(tokens, item.tokens.clone()), |instance| vec![instance]),
        None => {
            let declaration = syntax::declaration(tokens, item.tokens.start..item.tokens.end - 1);
            declaration.into_iter().flat_map(|(_, declarators)| declarators).map(|declarator| declarator.name).collect()
        }
    }
}

/// Reads declarations in order, with the constants and structs that came before.
#[derive(Default)]
struct Reader<'a> {
    tokens: &'a [Token],
    constants: HashMap<&'a str, Constant>,
    structs: HashMap<&'a str, Type>,
    low_precision: bool,
    variables: Vec<Variable>,
}

impl Reader<'_> {
    fn item(&mut self, item: &Item, index: usize) -> Result<(), Fault> {
        let tokens = self.tokens;
        let first = syntax::after_qualifiers(tokens, item.tokens.start);
        let has = |words: &[&str]| tokens[item.tokens.start..first].iter().any(|token| token.is_any(words));
        let whole = item.tokens.start..item.tokens.end - 1;
        let members = |open: usize| open + 1..syntax::closing(tokens, open).expect("brackets pair up");
        let qualifier = match () {
            () if item.function.is_some() => return Ok(()),
            () if has(&["uniform"]) => Qualifier::Uniform,
            () if has(&["in", "attribute"]) => Qualifier::In,
            () if has(&["out"]) => Qualifier::Out,
            () if has(&["varying"]) => Qualifier::Varying,
            () if tokens[first].is("struct") && syntax::is_at(tokens, first + 2, "{") => {
                if let Ok(ty) = self.record(&tokens[first + 1].text, members(first + 2)) {
                    self.structs.insert(&tokens[first + 1].text, ty);
                }
                return Ok(());
            }
            () => {
                for declarator in
                    syntax::declaration(tokens, whole).filter(|_| has(&["const"])).into_iter().flat_map(|(_, all)| all)
                {
                    let value = declarator.initializer.and_then(|range| self.evaluate(range));
                    self.constants.extend(value.map(|value| (&*tokens[declarator.name].text, value)));
                }
                return Ok(());
            }
        };
        let is_low_precision = has(&["mediump", "lowp"]) || self.low_precision && !has(&["highp"]);
        let variable = |name: usize, ty, default, block| {
            let Token { text, span, .. } = tokens[name].clone();
            Variable { name: text, span, qualifier, ty, default, is_low_precision, block, item: index }
        };
        let body = syntax::is_at(tokens, first + 1, "{").then(|| members(first + 1));
        if let Some(body) = body.clone().filter(|body| body.end + 2 < item.tokens.end) {
            let ty = self.record(&tokens[first].text, body.clone())?;
            self.variables.push(variable(body.end + 1, ty, None, Some(first..body.end + 1)));
            return Ok(());
        }
        for (declarator, ty) in self.declarations(body.unwrap_or(whole))? {
            let default = declarator.initializer.and_then(|range| self.evaluate(range));
            let default = default.map(|value| value.numbers.iter().map(|&number| number as f32).collect());
            self.variables.push(variable(declarator.name, ty, default, None));
        }
        Ok(())
    }

    fn record(&self, name: &str, members: Range<usize>) -> Result<Type, Fault> {
        let fields = self.declarations(members)?.into_iter().filter(|(_, ty)| !ty.is_sampler());
        let fields = fields.map(|(field, ty)| (super::emit::variable_name(&self.tokens[field.name].text).into(), ty));
        let ty = Type::Struct(name.into(), fields.collect());
        // Structs of structs could otherwise double in size with each line.
        if ty.slots() > MAX_CHAIN { Err(too_many_tokens(Span::default())) } else { Ok(ty) }
    }

    /// Every name of the declarations in a range, with its type.
    fn declarations(&self, range: Range<usize>) -> Result<Vec<(Declarator, Type)>, Fault> {
        let mut found = Vec::new();
        for statement in syntax::split(self.tokens, range, ";").into_iter().filter(|statement| !statement.is_empty()) {
            let unclear = || {
                Fault::at(self.tokens[statement.start].span, t!("this declaration cannot be read; is a `;` missing?"))
            };
            let (ty, declarators) = syntax::declaration(self.tokens, statement.clone()).ok_or_else(unclear)?;
            let name = &*self.tokens[ty].text;
            let element = Shape::parse(name).map(Type::Plain).or_else(|| self.structs.get(name).cloned());
            let element = element.or(Type::is_sampler_name(name).then_some(Type::Sampler));
            let element = element.ok_or_else(|| {
                Fault::at(self.tokens[ty].span, t!("the type `%{name}` is not supported here", name = name))
            })?;
            for declarator in declarators {
                let ty = match declarator.length.clone() {
                    None => element.clone(),
                    Some(range) => {
                        let length =
                            self.evaluate(range).and_then(|length| length.scalar()).filter(|&length| length >= 1.0);
                        let unknown = || {
                            Fault::at(
                                self.tokens[declarator.name].span,
                                t!("this array's length is not a known constant"),
                            )
                        };
                        Type::Array(element.clone().into(), length.ok_or_else(unknown)? as usize)
                    }
                };
                found.push((declarator, ty));
            }
        }
        Ok(found)
    }

    fn evaluate(&self, range: Range<usize>) -> Option<Constant> {
        constant::evaluate(&self.tokens[range], &|name| self.constants.get(name).cloned())
    }
}
