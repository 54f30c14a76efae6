//! Colours shader code, with the lexer that compiles it.

use egui::text::{LayoutJob, TextFormat};
use egui::{FontId, Ui};

use crate::shader::lex::{self, Kind};
use crate::shader::types::{Shape, Type};
use crate::ui::theme;

const KEYWORDS: &str = "void uniform varying attribute in out inout const if else for while do return discard break continue \
    switch case default struct precision highp mediump lowp layout flat true false shader_type render_mode instance \
    CCEffect CCProgram";

pub fn font() -> FontId {
    FontId::monospace(12.5)
}

/// Lines are never wrapped.
pub fn colored(ui: &Ui, text: &str) -> LayoutJob {
    let (palette, plain) = (theme::palette(ui), ui.visuals().text_color());
    let (mut job, mut done, mut follows_hash) = (LayoutJob::default(), 0, false);
    let mut append = |end: usize, color| {
        job.append(&text[done..end], 0.0, TextFormat::simple(font(), color));
        done = end;
    };
    for token in lex::lex_with_comments(text.as_bytes(), 0..text.len(), 0) {
        let is_keyword = || {
            KEYWORDS.split(' ').any(|word| token.is(word))
                || Shape::parse(&token.text).is_some()
                || Type::is_sampler_name(&token.text)
        };
        let color = match token.kind {
            _ if std::mem::replace(&mut follows_hash, token.is("#")) && token.is_name() || token.is("#") => {
                palette.directive
            }
            Kind::Comment => palette.comment,
            Kind::Number => palette.number,
            Kind::Name if is_keyword() => palette.keyword,
            _ => continue,
        };
        append(token.span.start, plain);
        append(token.span.end, color);
    }
    append(text.len(), plain);
    job
}
