//! Evaluates the constant expressions that we need ourselves: `#if` conditions, array lengths and
//! the defaults of uniforms.

use super::lex::{Kind, Token};
use super::syntax::{self, MAX_NESTING};
use super::types::Shape;

/// A scalar, or the components of a vector, matrix or array.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    pub numbers: Vec<f64>,
    pub is_integer: bool,
}

impl Constant {
    pub fn integer(value: f64) -> Self {
        Self { numbers: vec![value], is_integer: true }
    }

    pub fn scalar(&self) -> Option<f64> {
        if let [value] = self.numbers[..] { Some(value) } else { None }
    }
}

type Lookup<'a> = &'a dyn Fn(&str) -> Option<Constant>;

/// Nothing, if the tokens are not an expression that we can work out.
pub fn evaluate(tokens: &[Token], lookup: Lookup) -> Option<Constant> {
    Parser { tokens, at: 0, lookup, depth: 0 }.whole()
}

pub fn number(text: &str) -> Option<Constant> {
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches('u');
    match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok().map(|value| Constant::integer(value.into())),
        None => Some(Constant {
            numbers: vec![digits.trim_end_matches(['f', 'l']).parse().ok()?],
            is_integer: digits.bytes().all(|byte| byte.is_ascii_digit()),
        }),
    }
}

/// Binary operators, loosest first.
const LEVELS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    lookup: Lookup<'a>,
    depth: usize,
}

impl Parser<'_> {
    fn whole(mut self) -> Option<Constant> {
        self.binary(0).filter(|_| self.at == self.tokens.len())
    }

    fn binary(&mut self, loosest: usize) -> Option<Constant> {
        let mut left = self.operand()?;
        while let Some(token) = self.tokens.get(self.at) {
            let Some(level) = (loosest..LEVELS.len()).find(|&level| token.is_any(LEVELS[level])) else { break };
            self.at += 1;
            left = combine(&token.text, &left, &self.binary(level + 1)?)?;
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Constant> {
        self.depth += 1;
        let token = self.tokens.get(self.at).filter(|_| self.depth <= MAX_NESTING)?;
        self.at += 1;
        let value = match &*token.text {
            "+" => self.operand(),
            "-" => combine("-", &Constant::integer(0.0), &self.operand()?),
            "!" => combine("==", &Constant::integer(0.0), &self.operand()?),
            "~" => combine("-", &Constant::integer(-1.0), &self.operand()?),
            "(" | "{" => self.list(self.at - 1),
            "true" => Some(Constant::integer(1.0)),
            "false" => Some(Constant::integer(0.0)),
            text if token.kind == Kind::Number => number(text),
            _ if syntax::is_at(self.tokens, self.at, "[") => self.list(syntax::closing(self.tokens, self.at)? + 1),
            name if syntax::is_at(self.tokens, self.at, "(") => call(name, self.list(self.at)?),
            name if token.is_name() => (self.lookup)(name),
            _ => None,
        };
        self.depth -= 1;
        value
    }

    /// The components of everything between a pair of brackets.
    fn list(&mut self, open: usize) -> Option<Constant> {
        let close = syntax::closing(self.tokens, open)?;
        let mut all = Constant { numbers: Vec::new(), is_integer: true };
        for part in syntax::split(self.tokens, open + 1..close, ",") {
            let value = Parser { tokens: &self.tokens[part], at: 0, ..*self }.whole()?;
            all.numbers.extend(value.numbers);
            all.is_integer &= value.is_integer;
        }
        self.at = close + 1;
        // Constants built from constants could otherwise double with each line.
        (1..=1 << 16).contains(&all.numbers.len()).then_some(all)
    }
}

fn call(name: &str, arguments: Constant) -> Option<Constant> {
    let Some(shape) = Shape::parse(name) else {
        let function = match name {
            "radians" => f64::to_radians,
            "sqrt" => f64::sqrt,
            "sin" => f64::sin,
            "cos" => f64::cos,
            _ => return None,
        };
        return Some(Constant { numbers: arguments.numbers.into_iter().map(function).collect(), is_integer: false });
    };
    let mut numbers = match arguments.scalar() {
        Some(value) => shape.filled(value),
        None => arguments.numbers.get(..shape.len())?.to_vec(),
    };
    if !shape.is_float() {
        numbers.iter_mut().for_each(|value| *value = value.trunc());
    }
    Some(Constant { numbers, is_integer: !shape.is_float() })
}

fn combine(operator: &str, left: &Constant, right: &Constant) -> Option<Constant> {
    let is_integer = left.is_integer && right.is_integer;
    let apply = |(&a, &b): (&f64, &f64)| {
        let (i, j) = (a as i64, b as i64);
        Some(match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" if is_integer => i.checked_div(j)? as f64,
            "/" => a / b,
            "%" => i.checked_rem(j)? as f64,
            "<<" => i.checked_shl(j as u32)? as f64,
            ">>" => i.checked_shr(j as u32)? as f64,
            "&" => (i & j) as f64,
            "|" => (i | j) as f64,
            "^" => (i ^ j) as f64,
            "||" => f64::from(a != 0.0 || b != 0.0),
            "&&" => f64::from(a != 0.0 && b != 0.0),
            "==" => f64::from(a == b),
            "!=" => f64::from(a != b),
            "<" => f64::from(a < b),
            ">" => f64::from(a > b),
            "<=" => f64::from(a <= b),
            _ => f64::from(a >= b),
        })
    };
    let pairs = left.numbers.iter().cycle().zip(right.numbers.iter().cycle());
    let numbers = pairs.take(left.numbers.len().max(right.numbers.len())).map(apply).collect::<Option<_>>()?;
    Some(Constant { numbers, is_integer })
}
