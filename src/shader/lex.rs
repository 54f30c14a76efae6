//! Bytes to tokens that remember where they were written. It never fails.

use std::ops::Range;
use std::sync::Arc;

use super::source::{BOM, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Punctuation,
    Comment,
    /// A character that GLSL has no use for.
    Stray,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: Arc<str>,
    pub span: Span,
    /// Whether it is the first on its line, after continued lines are joined.
    pub starts_line: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.text)
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Name
    }

    pub fn starts_directive(&self) -> bool {
        self.starts_line && self.is("#")
    }
}

const OPERATORS: &[&str] = &[
    "<<=", ">>=", "##", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=",
    "&=", "|=", "^=",
];

/// The tokens in a part of a file, without comments.
pub fn lex(bytes: &[u8], range: Range<usize>, file: usize) -> Vec<Token> {
    lex_with_comments(bytes, range, file).filter(|token| token.kind != Kind::Comment).collect()
}

/// Tokens of our own making that report at the given place.
pub fn invented(text: &str, span: Span) -> Vec<Token> {
    let tokens = lex(text.as_bytes(), 0..text.len(), span.file);
    tokens.into_iter().map(|token| Token { span, starts_line: false, ..token }).collect()
}

pub fn lex_with_comments(bytes: &[u8], range: Range<usize>, file: usize) -> impl Iterator<Item = Token> {
    let bytes = &bytes[..range.end];
    let mut at = range.start;
    let mut starts_line = true;
    std::iter::from_fn(move || {
        loop {
            let rest = &bytes[at..];
            match rest.first()? {
                b'\n' | b'\r' => (at, starts_line) = (at + 1, true),
                b' ' | b'\t' | 0x0B | 0x0C => at += 1,
                b'\\' if continuation(rest) > 0 => at += continuation(rest),
                _ if rest.starts_with(BOM) => at += BOM.len(),
                _ => break,
            }
        }
        let (kind, length) = measure(&bytes[at..]);
        let span = Span { file, start: at, end: at + length };
        let token = Token { kind, text: String::from_utf8_lossy(&bytes[at..span.end]).into(), span, starts_line };
        starts_line &= kind == Kind::Comment;
        at = span.end;
        Some(token)
    })
}

/// The length of a backslash and its line break, or 0.
fn continuation(bytes: &[u8]) -> usize {
    let blanks = bytes[1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match &bytes[1 + blanks..] {
        [b'\r', b'\n', ..] => blanks + 3,
        [b'\n' | b'\r', ..] => blanks + 2,
        _ => 0,
    }
}

fn measure(bytes: &[u8]) -> (Kind, usize) {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    match bytes {
        // A line comment is never continued: in GBK, a character's second byte can be a backslash.
        [b'/', b'/', ..] => (Kind::Comment, memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())),
        [b'/', b'*', rest @ ..] => {
            (Kind::Comment, memchr::memmem::find(rest, b"*/").map_or(bytes.len(), |end| end + 4))
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let is_hex = matches!(bytes.get(1), Some(b'x' | b'X'));
            let in_number = |&at: &usize| match bytes[at] {
                b'+' | b'-' => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
                byte => byte == b'.' || in_name(&byte),
            };
            (Kind::Number, 1 + (1..bytes.len()).take_while(in_number).count())
        }
        [first, ..] if in_name(first) => (Kind::Name, bytes.iter().take_while(|byte| in_name(byte)).count()),
        [first, ..] if b"#()[]{}.,;:?+-*/%<>=!&|^~".contains(first) => {
            let operator = OPERATORS.iter().find(|operator| bytes.starts_with(operator.as_bytes()));
            (Kind::Punctuation, operator.map_or(1, |operator| operator.len()))
        }
        _ => (Kind::Stray, bytes.iter().take_while(|byte| !byte.is_ascii()).count().max(1)),
    }
}
