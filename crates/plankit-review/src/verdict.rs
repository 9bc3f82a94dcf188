//! A review's verdict.

use std::fmt;

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Document, Kind, Line, Note};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Pass,
    Revise,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// The verdict, unless there is none or the review gives both. `recapped` says which lines are about earlier rounds.
pub(crate) fn read(doc: &Document, recapped: impl Fn(usize) -> bool, warnings: &mut Vec<Note>) -> Option<Verdict> {
    let mut found: Option<(Verdict, usize)> = None;
    let mut lines = doc.prose().filter(|line| !matches!(line.kind, Kind::Blank | Kind::Rule)).peekable();
    while let Some(line) = lines.next() {
        let Some((value, is_labelled)) = statement(line).filter(|_| !recapped(line.number)) else { continue };
        let is_below = inline::words(value).next().is_none();
        let value = if is_below { lines.peek().map_or("", |next| next.text()) } else { value };
        match (parse(value), found) {
            (Some(verdict), Some((earlier, at))) if verdict != earlier => {
                let message = format!("this verdict is {verdict}, but line {at} says {earlier}; keep one");
                warnings.push(Note::at(line.number, message));
                return None;
            }
            (Some(verdict), _) => found = found.or(Some((verdict, line.number))),
            (None, _) if is_labelled && !is_below => {
                warnings.push(Note::at(line.number, "this is no verdict; write PASS or REVISE alone"));
            }
            (None, _) => {}
        }
    }
    found.map(|(verdict, _)| verdict)
}

/// The text in which a line states a verdict, and whether the line is labelled as one.
fn statement<'a>(line: &Line<'a>) -> Option<(&'a str, bool)> {
    let text = inline::uncommented(line.text());
    if inline::prefix(text.trim_start_matches(['`', '*']), 9).eq_ignore_ascii_case("<verdict>") {
        return text.split_once('>').map(|(_, value)| (value.split('<').next().unwrap_or(value), true));
    }
    let is_verdict = |name: &str| {
        let mut words =
            name.split(' ').filter(|word| !["final", "overall", "critic", "my", "review", "plan"].contains(word));
        words.find(|word| !word.starts_with(char::is_numeric)) == Some("verdict")
            && words.all(|word| word == "round" || word.starts_with(char::is_numeric))
    };
    let is_bare = |text: &str| {
        matches!(&*inline::label(text), "pass" | "revise") && text.contains(['*', '_']) == (line.heading().is_none())
    };
    match line.field().filter(|field| is_verdict(&field.name)) {
        Some(field) => Some((field.value, true)),
        None if line.kind == Kind::Row => {
            let mut cells = line.cells();
            cells
                .next()
                .filter(|name| is_verdict(&inline::label(name)))
                .and_then(|_| cells.next())
                .map(|value| (value, false))
        }
        // `## Verdict — PASS`, or `Verdict` alone above it.
        None if inline::prefix(inline::undecorated(text), 7).eq_ignore_ascii_case("verdict") => {
            Some((&inline::undecorated(text)[7..], false))
        }
        None => {
            (!line.is_item() && text.len() < 24 && is_bare(text) && (text.contains("PASS") || text.contains("REVISE")))
                .then_some((text, false))
        }
    }
}

fn parse(value: &str) -> Option<Verdict> {
    let value = inline::prefix(value, 400).replace("<verdict>", "");
    let wording = Wording::of(&value);
    let is_template = wording.find(&["pass revise", "revise pass", "pass or revise", "revise or pass"]).is_some();
    let is_hedged =
        wording.find(&["pass if", "pass once", "pass after", "pass only", "pass pending", "pass provided"]).is_some();
    if is_template || value.contains("~~") {
        None
    } else if wording.opens_with("pass") && !is_hedged {
        Some(Verdict::Pass)
    } else {
        wording.opens_with("revise").then_some(Verdict::Revise)
    }
}
