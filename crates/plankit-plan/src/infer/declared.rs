//! What a plan says outright: claims of independence, and dependencies on other tasks.

use std::collections::{HashMap, HashSet};

use plankit_markdown::inline::{self, is_one_of};
use plankit_markdown::{Document, Note};

use super::fields::{self, Fields, Role};
use super::references::{Known, check_total};
use crate::Plan;
use crate::dialect::Dialect;
use crate::id;
use crate::read::Entry;

const DEPENDS: &[&str] = &[
    "depends on",
    "depend on",
    "dependent on",
    "depends:",
    "blocked on",
    "blocked by",
    "requires",
    "(after",
];

/// A claim of independence, as a slice of the document.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Claim<'a> {
    /// `[P]` or `(P)`, with a space beside it.
    Tag(&'a str),
    /// The `yes` of `Independent: yes`.
    Field(&'a str),
}

/// Every place where a task claims independence.
pub(crate) fn claims<'a>(doc: &Document<'a>, entry: &Entry<'a>) -> Vec<Claim<'a>> {
    claims_in(entry, &Fields::of(entry.lines(doc)))
}

fn claims_in<'a>(entry: &Entry<'a>, fields: &Fields<'a>) -> Vec<Claim<'a>> {
    let text = inline::uncommented(entry.head.line.content);
    let tags = ["[P]", "(P)"]
        .into_iter()
        .flat_map(|tag| text.match_indices(tag).take(4))
        .filter_map(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + 3..]);
            let wrap = ["**", "`"]
                .into_iter()
                .find(|wrap| before.ends_with(wrap) && after.starts_with(wrap))
                .map_or(0, str::len);
            let (start, end) = (at - wrap, at + 3 + wrap);
            let spaced = text[..start].ends_with(' ') && !text[end..].starts_with('[');
            // In "Parse `[P]` tags" it is the task's own text.
            let is_tag = only_tags(&text[..start], entry.head.id)
                || (wrap != 1 && only_tags(&text[end..], ""));
            (is_tag && !text[..start].ends_with(char::is_alphabetic))
                .then(|| Claim::Tag(&text[start - usize::from(spaced)..end]))
        });
    // The template's own `yes | no` claims nothing.
    let answers = fields
        .with(Role::Independent)
        .filter(|value| !value.text.contains('|'))
        .filter_map(|value| inline::words(value.text).next());
    tags.chain(
        answers
            .filter(|word| is_one_of(word, &["yes", "true"]))
            .map(Claim::Field),
    )
    .collect()
}

/// Whether `text` has no word but the task's id outside brackets.
fn only_tags(text: &str, id: &str) -> bool {
    let outside = inline::label(&text.replace('[', "(").replace(']', ")"));
    let id = inline::label(id);
    outside
        .split(' ')
        .all(|word| word == "task" || id.split(' ').chain([""]).any(|part| part == word))
}

/// Sets each task's `independent` and `depends_on`.
pub(super) fn read(
    doc: &Document,
    dialect: &Dialect,
    entries: &[Entry],
    fields: &[Fields],
    plan: &mut Plan,
    warnings: &mut Vec<Note>,
) -> Result<Known, Note> {
    let known = Known::of(plan);
    let mut noted = noted(doc, entries, &known);
    let mut total = 0;
    for ((entry, fields), task) in entries.iter().zip(fields).zip(&mut plan.tasks) {
        let claims = claims_in(entry, fields);
        (task.independent, task.tagged) = (
            !claims.is_empty(),
            matches!(claims.last(), Some(Claim::Tag(_))),
        );
        let mut ids = noted.remove(&task.id).unwrap_or_default();
        let remarks = fields
            .with(Role::Independent)
            .map(|value| value.text)
            .chain([entry.head.rest]);
        remarks
            .filter_map(after_depends)
            .for_each(|text| ids.extend(known.listed(text)));
        let body = entry.lines(doc)[1..]
            .iter()
            .filter(|line| line.is_prose() && !fields.holds(line.number));
        for text in body
            .filter_map(|line| inline::after_phrase(inline::undecorated(line.text()), "depends on"))
        {
            ids.extend(known.listed(text));
        }
        for value in fields
            .with(Role::Depends)
            .filter(|value| !fields::is_nothing(value.text))
        {
            let listed = known.listed(value.text);
            // `Dependencies:` may list packages, but "depends on: all of the above" is an order that must be kept.
            if listed.is_empty() && value.label.contains(' ') {
                warnings.push(Note::at(
                    value.line,
                    format!(
                        "this names no task, so task {} runs alone; give ids",
                        task.id
                    ),
                ));
                task.barrier = Some("its dependencies are not task ids".to_owned());
            }
            ids.extend(listed);
            check_total(total + ids.len())?;
        }
        total += ids.len();
        check_total(total)?;
        let mut seen = HashSet::new();
        task.depends_on = ids
            .into_iter()
            .filter(|id| seen.insert(id.clone()))
            .collect();
        if dialect.is_list && !task.independent {
            task.barrier = Some("it is not marked [P]".to_owned());
        }
    }
    Ok(known)
}

/// What follows "depends on", or a phrase like it, up to the end of its brackets.
fn after_depends(text: &str) -> Option<&str> {
    let mut starts = text.char_indices().map(|(at, _)| at);
    let at_start = |at: usize| {
        DEPENDS
            .iter()
            .find_map(|&phrase| Some((at, phrase, inline::after_phrase(&text[at..], phrase)?)))
            .filter(is_about_tasks)
    };
    let (at, _, rest) = starts.find_map(at_start)?;
    let negated = inline::words(&text[..at])
        .next_back()
        .is_some_and(|word| is_one_of(word, &["not", "t", "longer", "never"]));
    (!negated).then(|| rest.split(')').next().unwrap_or(rest))
}

/// "requires 2 approvals" and "(after 3 retries)" are not about tasks.
fn is_about_tasks(&(_, phrase, rest): &(usize, &str, &str)) -> bool {
    let names_task = id::split(inline::undecorated(rest))
        .is_some_and(|(id, _)| !id.starts_with(char::is_numeric));
    !matches!(phrase, "requires" | "(after")
        || names_task
        || inline::after_phrase(rest, " task").is_some()
}

/// What a `## Dependencies` section adds: "T012 depends on T010", "T008 blocks T009".
fn noted(doc: &Document, entries: &[Entry], known: &Known) -> HashMap<String, Vec<String>> {
    let mut noted: HashMap<String, Vec<String>> = HashMap::new();
    let after_tasks =
        |section: &std::ops::Range<usize>| section.start >= entries[entries.len() - 1].end;
    let section = doc
        .section("dependencies")
        .filter(after_tasks)
        .unwrap_or_default();
    for line in doc.lines[section]
        .iter()
        .filter(|line| line.is_prose() && line.is_item())
        .take(1000)
    {
        let Some((subject, rest)) = id::split(inline::undecorated(line.content)) else {
            continue;
        };
        let (Some(subject), rest) = (known.id(subject), inline::undecorated(rest)) else {
            continue;
        };
        let real = |text| {
            known
                .listed(text)
                .into_iter()
                .filter(|id| known.id(id).is_some_and(|id| id != subject))
                .take(100)
        };
        if let Some(text) = inline::after_phrase(rest, "depends on ") {
            noted
                .entry(subject.to_owned())
                .or_default()
                .extend(real(text));
        } else if let Some(text) = inline::after_phrase(rest, "blocks ") {
            real(text).for_each(|id| noted.entry(id).or_default().push(subject.to_owned()));
        }
    }
    noted
}
