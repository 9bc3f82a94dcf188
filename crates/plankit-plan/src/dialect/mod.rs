//! The ways of writing a task. A dialect only says which lines start one; the rest is read the same way for all.

mod checklist;
mod numbered;
mod orchestrator;
pub(crate) mod quoin;
mod speckit;
mod superpowers;

use plankit_markdown::{Checkbox, Document, Line, Zone, inline};

use crate::id;

/// In the order in which they are tried.
pub const DIALECTS: &[Dialect] = &[
    quoin::DIALECT,
    superpowers::DIALECT,
    orchestrator::DIALECT,
    speckit::DIALECT,
    numbered::DIALECT,
    checklist::DIALECT,
];

#[derive(Debug)]
pub struct Dialect {
    pub name: &'static str,
    /// Its tasks are boxes in a list, which run in order unless they are marked `[P]`.
    pub(crate) is_list: bool,
    /// Every line that could start a task. Those in code are included, since a broken fence may hide a real one.
    pub(crate) heads: for<'a> fn(&Document<'a>) -> Vec<Head<'a>>,
    /// Whether a document with these heads in its prose, at least one, is written in this dialect.
    pub(crate) fits: fn(&Document, &[Head]) -> bool,
}

impl Dialect {
    pub fn named(name: &str) -> Option<&'static Self> {
        DIALECTS.iter().find(|dialect| dialect.name == name)
    }
}

/// The first line of a task.
#[derive(Clone, Debug)]
pub(crate) struct Head<'a> {
    pub line: Line<'a>,
    /// Empty if the task goes by its position.
    pub id: &'a str,
    /// What follows the id.
    pub rest: &'a str,
    pub mark: Mark<'a>,
}

/// What decides whether a task is done.
#[derive(Clone, Debug)]
pub(crate) enum Mark<'a> {
    Box(Checkbox<'a>),
    Steps,
    /// Status glyphs and the insides of boxes, which must all agree.
    Glyphs(Vec<&'a str>),
}

/// The lines that are prose, or would be if a fence had not taken them.
fn candidates<'d, 'a>(doc: &'d Document<'a>) -> impl Iterator<Item = &'d Line<'a>> {
    doc.lines
        .iter()
        .filter(|line| matches!(line.zone, Zone::Prose | Zone::Code))
}

/// Reads `- [ ] ID rest`, through Kiro's `*` for an optional task and any bold, brackets or emoji.
fn boxed_id<'a>(line: &Line<'a>) -> Option<Head<'a>> {
    let (checkbox, text) = line.checkbox()?;
    let text = text.trim_start_matches(|c: char| {
        "*_`~[\\ ".contains(c) || (!c.is_ascii() && !c.is_alphanumeric())
    });
    let text = ["P]", "(P)"]
        .iter()
        .find_map(|claim| text.strip_prefix(claim))
        .map_or(text, str::trim_start);
    let text = inline::after_phrase(text, "task ").unwrap_or(text);
    let (id, rest) = id::split(text)?;
    Some(Head {
        line: *line,
        id,
        rest: rest.trim_start_matches(['*', '_', '`', ']', '\\', '.']),
        mark: Mark::Box(checkbox),
    })
}

/// Takes a heading's own box off its start or end.
fn heading_box(content: &str) -> (Mark<'_>, &str) {
    let leading = Checkbox::leading(inline::after_phrase(content, "- ").unwrap_or(content));
    let leading = leading.filter(|(checkbox, _)| {
        checkbox.is_ticked() || !checkbox.mark.contains(char::is_alphabetic)
    });
    leading
        .or_else(|| Checkbox::trailing(content))
        .map_or((Mark::Steps, content), |(found, text)| {
            (Mark::Box(found), text)
        })
}

/// Whether boxes with ids of their own are the tasks, so that these headings only group them.
fn outranked_by_boxes(doc: &Document, heads: &[Head]) -> bool {
    let boxes = || doc.prose().filter_map(boxed_id);
    boxes().filter(|head| speckit::is_id(head.id)).count() > heads.len()
        || boxes()
            .take_while(|head| head.line.number < heads[0].line.number)
            .any(|head| head.id.contains('.'))
}
