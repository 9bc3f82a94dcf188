//! Orders that a plan gives in passing: "once Task 1 is done", "T001 → T002".
//!
//! Prose is weaker evidence than a field, so these only ever make a task wait for one that is listed before it.

use plankit_markdown::inline::{self, is_one_of};
use plankit_markdown::{Document, Kind, Line};

use super::references::Known;
use crate::read::Entry;

/// The words that, right before a task's name, say that it comes first.
#[rustfmt::skip]
const CUES: &[&[&str]] = &[
    &["after"], &["once"], &["requires"], &["needs"], &["from"], &["except"], &["depends", "on"], &["builds", "on"],
    &["created", "in"], &["added", "in"], &["defined", "in"], &["introduced", "in"], &["built", "in"], &["created", "by"],
    &["added", "by"], &["introduced", "by"],
];
const DENIALS: &[&str] = &[
    "not",
    "t",
    "never",
    "independent",
    "independently",
    "different",
    "unlike",
    "separate",
];
/// Each of these puts what stands to its left first, and each of [`FOLLOWS`] what stands to its right.
const PRECEDES: &[&str] = &[" before ", " blocks ", "→", "->"];
const FOLLOWS: &[&str] = &[
    " depends on ",
    " depend on ",
    " after ",
    " requires ",
    " require ",
];
/// A longer line is no sentence, and is not read.
const LONGEST: usize = 2000;

/// A task waits for the one at the place `earlier`, as `line` says.
pub(super) struct Order {
    pub earlier: usize,
    pub line: usize,
}

/// Every such order, by the task that waits.
pub(super) fn read(doc: &Document, entries: &[Entry], known: &Known) -> Vec<Vec<Order>> {
    let mut orders: Vec<Vec<Order>> = entries.iter().map(|_| Vec::new()).collect();
    let mut add = |later: &[usize], earlier: &[usize], line: &Line| {
        let is_within_limit = known.spend(later.len() * earlier.len());
        for &task in later.iter().filter(|_| is_within_limit) {
            let before = earlier.iter().filter(|&&earlier| earlier < task);
            orders[task].extend(before.map(|&earlier| Order {
                earlier,
                line: line.number,
            }));
        }
    };
    let is_read = |line: &&Line| {
        line.is_prose()
            && line.content.len() < LONGEST
            && line.content.contains(|c: char| c.is_ascii_digit())
    };
    for (task, entry) in entries.iter().enumerate() {
        for line in entry
            .lines(doc)
            .iter()
            .filter(is_read)
            .filter(|line| may_name_task(line.content))
        {
            add(&[task], &cued(line.text(), known), line);
            if let Some(field) = line.field().filter(|field| field.name == "blocks") {
                add(&known.places(field.value, true), &[task], line);
            }
        }
    }
    let (first, last) = (entries[0].head.line.index(), entries[entries.len() - 1].end);
    let (mut is_about_order, mut column) = (false, None);
    for line in doc.lines[..first]
        .iter()
        .chain(&doc.lines[last..])
        .filter(|line| line.is_prose())
    {
        let names_order = |text| {
            inline::Wording::of(inline::prefix(text, 100))
                .find(&["depend*", "order"])
                .is_some()
        };
        match line.kind {
            Kind::Heading(level) => {
                is_about_order = names_order(line.content) || (is_about_order && level > 2)
            }
            Kind::Row if !is_read(&line) => {
                column = line
                    .cells()
                    .position(|cell| inline::label(cell).starts_with("depend"))
                    .or(column);
            }
            Kind::Row => {
                let cell =
                    |at: Option<usize>| at.and_then(|at| line.cells().nth(at)).unwrap_or_default();
                add(
                    &known.places(cell(Some(0)), true),
                    &known.places(cell(column), true),
                    line,
                );
            }
            _ if is_about_order && is_read(&line) => {
                clauses(line.text()).for_each(|(later, earlier)| {
                    add(
                        &known.places(later, false),
                        &known.places(earlier, false),
                        line,
                    )
                });
            }
            _ => {}
        }
        column = column.filter(|_| line.kind == Kind::Row);
    }
    orders
}

/// A quick test that most lines fail: "Task", "Blocks", or an id such as `T1` or `T-01`.
fn may_name_task(text: &str) -> bool {
    let starts_id = |(at, _)| text[at + 1..].starts_with(|c: char| c.is_ascii_digit() || c == '-');
    text.contains("ask") || text.contains("locks") || text.match_indices('T').any(starts_id)
}

/// The tasks that a line of a task names after one of the [`CUES`].
fn cued(text: &str, known: &Known) -> Vec<usize> {
    let starts_name = |word: &str| {
        is_one_of(word, &["task", "tasks"]) || word.trim_end_matches(char::is_numeric) == "T"
    };
    let names = inline::words(text)
        .filter(|word| starts_name(word))
        .take(20);
    let is_cued = |&at: &usize| {
        let before = || inline::words(&text[..at]).rev();
        let ends_with = |cue: &&[&str]| {
            cue.iter()
                .rev()
                .zip(before().chain([""; 2]))
                .all(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        CUES.iter().any(ends_with) && !before().take(4).any(|word| is_one_of(word, DENIALS))
    };
    let starts = names.map(|word| inline::offset(text, word)).filter(is_cued);
    starts
        .flat_map(|at| known.places(sentences(&text[at..]).next().unwrap_or_default(), false))
        .collect()
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(". ").flat_map(|sentence| sentence.split(';'))
}

/// The later and the earlier side of each order in a line.
fn clauses(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_plain = |sentence: &&str| !inline::words(sentence).any(|word| is_one_of(word, DENIALS));
    sentences(text).filter(is_plain).flat_map(|sentence| {
        let chains = PRECEDES
            .iter()
            .flat_map(|sign| sentence.split(sign).skip(1).zip(sentence.split(sign)));
        chains.chain(FOLLOWS.iter().filter_map(|sign| sentence.split_once(sign)))
    })
}
