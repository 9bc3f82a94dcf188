//! A review's verdict.

use std::collections::HashSet;
use std::fmt;

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Document, Kind, Line, Note, Zone};
use serde::Serialize;

use crate::hedge::is_hedged;
use crate::sections::{Placed, Role};

/// Critics who stray from the format still refuse a plan in these words.
const REFUSALS: &[&str] = &[
    "revise",
    "needs revision",
    "changes requested",
    "fail",
    "reject",
    "rejected",
];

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

/// The verdict, unless there is none or the review gives both. A reading that warns is not followed by a looser one.
pub(crate) fn read(doc: &Document, lines: &[Placed], warnings: &mut Vec<Note>) -> Option<Verdict> {
    let recapped = lines
        .iter()
        .filter(|placed| placed.role == Role::Recap && placed.line.heading().is_none());
    let recapped: HashSet<usize> = recapped.map(|placed| placed.line.number).collect();
    // A verdict that closes the review may stand under a recap's heading; it counts if there is no other.
    let last_heading = doc.headings().next_back().map_or(0, |line| line.number);
    let skips: [&dyn Fn(usize) -> bool; 2] = [&|line| recapped.contains(&line), &|line| {
        line < last_heading
    }];
    let before = warnings.len();
    for is_skipped in skips {
        let verdict = labelled(doc, is_skipped, warnings);
        if verdict.is_some() || warnings.len() > before {
            return verdict;
        }
    }
    let verdict = unlabelled(doc);
    let is_quoted = |line: &&Line| {
        line.zone == Zone::Quote && inline::label(line.content).starts_with("verdict")
    };
    if verdict.is_none()
        && let Some(line) = doc.lines.iter().find(is_quoted)
    {
        warnings.push(Note::at(
            line.number,
            "a quoted verdict does not count; remove the `>`",
        ));
    }
    verdict
}

/// The one verdict that the lines state, leaving out those whose number `is_skipped`.
fn labelled(
    doc: &Document,
    is_skipped: impl Fn(usize) -> bool,
    warnings: &mut Vec<Note>,
) -> Option<Verdict> {
    let mut found: Option<(Verdict, usize)> = None;
    let mut lines = doc
        .prose()
        .filter(|line| !matches!(line.kind, Kind::Blank | Kind::Rule))
        .peekable();
    while let Some(line) = lines.next() {
        let Some((value, is_labelled)) = statement(line).filter(|_| !is_skipped(line.number))
        else {
            continue;
        };
        let is_below = inline::words(value).next().is_none();
        let is_unchosen = |next: &&Line| {
            next.checkbox()
                .is_some_and(|(checkbox, _)| !checkbox.is_ticked())
        };
        while is_below && lines.next_if(is_unchosen).is_some() {}
        let value = if is_below {
            lines.peek().map_or("", |next| next.text())
        } else {
            value
        };
        match (parse(value), found) {
            (Some(verdict), Some((earlier, at))) if verdict != earlier => {
                let message =
                    format!("this verdict is {verdict}, but line {at} says {earlier}; keep one");
                warnings.push(Note::at(line.number, message));
                return None;
            }
            (Some(verdict), _) => found = found.or(Some((verdict, line.number))),
            (None, _)
                if is_labelled
                    && (!is_below || Wording::of(inline::prefix(value, 20)).opens_with("pass")) =>
            {
                warnings.push(Note::at(
                    line.number,
                    "this is not a plain PASS or REVISE; write one of them alone",
                ));
            }
            (None, _) => {}
        }
    }
    found.map(|(verdict, _)| verdict)
}

/// The verdict of a review that labels none: `Recommendation: REVISE`, or a title that ends in `— PASS`.
fn unlabelled(doc: &Document) -> Option<Verdict> {
    const LABELS: &[&str] = &["recommendation", "decision", "bottom line", "conclusion"];
    let mut lines = doc
        .prose()
        .filter(|line| line.kind != Kind::Blank)
        .peekable();
    let mut found = Vec::new();
    while let Some(line) = lines.next() {
        let value = match line
            .field()
            .filter(|field| !line.is_item() && LABELS.contains(&&*field.name))
        {
            Some(field) if field.value.is_empty() => lines.peek().map(|next| next.text()),
            Some(field) => Some(field.value),
            None if line.heading() == Some(1) => line.content.rsplit(['—', '–', ':']).next(),
            None => None,
        };
        let is_shouted = |value: &&str| {
            inline::words(value)
                .next()
                .is_some_and(|word| matches!(word, "PASS" | "REVISE"))
        };
        found.extend(value.filter(is_shouted).map(parse));
    }
    found.dedup();
    if let [verdict] = found[..] {
        verdict
    } else {
        None
    }
}

/// The text in which a line states a verdict, and whether the line is labelled as one.
fn statement<'a>(line: &Line<'a>) -> Option<(&'a str, bool)> {
    let text = inline::uncommented(line.text());
    if inline::prefix(text.trim_start_matches(['`', '*']), 9).eq_ignore_ascii_case("<verdict>") {
        return text
            .split_once('>')
            .map(|(_, value)| (value.split('<').next().unwrap_or(value), true));
    }
    let is_verdict = |name: &str| {
        let mut words = name
            .split(' ')
            .filter(|word| !["final", "overall", "critic", "my", "review", "plan"].contains(word));
        words.find(|word| !word.starts_with(char::is_numeric)) == Some("verdict")
            && words.all(|word| word == "round" || word.starts_with(char::is_numeric))
    };
    let is_bare = |text: &str| {
        matches!(&*inline::label(text), "pass" | "revise" | "fail")
            && text.contains(['*', '_']) == (line.heading().is_none())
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
            let is_shouted = ["PASS", "REVISE", "FAIL"]
                .iter()
                .any(|word| text.contains(word));
            (!line.is_item() && text.len() < 24 && is_shouted && is_bare(text))
                .then_some((text, false))
        }
    }
}

fn parse(value: &str) -> Option<Verdict> {
    let value = inline::prefix(value, 400).replace("<verdict>", "");
    let wording = Wording::of(&value);
    let is_template = wording
        .find(&[
            "pass revise",
            "revise pass",
            "pass or revise",
            "revise or pass",
        ])
        .is_some();
    if is_template || value.contains("~~") {
        return None;
    }
    if !wording.opens_with("pass") {
        return REFUSALS
            .iter()
            .any(|words| wording.opens_with(words))
            .then_some(Verdict::Revise);
    }
    let rest = inline::after_phrase(inline::undecorated(&value), "pass")?;
    // In "PASS is not possible" and "Pass the id along", the word starts a sentence.
    let next = rest.trim_start_matches(['*', '_', '`']).trim_start();
    let is_sentence = next.starts_with(char::is_lowercase)
        && !["with ", "and "].iter().any(|word| next.starts_with(word));
    (!is_sentence && !is_hedged(rest)).then_some(Verdict::Pass)
}
