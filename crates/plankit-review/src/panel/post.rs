//! One of the workflow's comments, known by its first heading.

use std::fmt;

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Document, Field, Kind, Line, Note};
use serde::Serialize;

use super::Comment;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lens {
    Correctness,
    Parity,
    Scope,
}

impl Lens {
    pub const ALL: [Self; 3] = [Self::Correctness, Self::Parity, Self::Scope];

    /// The critic's letter.
    pub fn letter(self) -> &'static str {
        ["A", "B", "C"][self as usize]
    }

    /// The lens that a label names first, by letter or by name.
    fn named(label: &str) -> Option<Self> {
        let is_named = |word: &str, lens: &Self| word.eq_ignore_ascii_case(lens.letter()) || word == lens.to_string();
        inline::words(label).take(3).find_map(|word| Self::ALL.into_iter().find(|lens| is_named(word, lens)))
    }
}

impl fmt::Display for Lens {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE")]
pub enum LensVerdict {
    Approve,
    ReviseMinor,
    ReviseMajor,
}

impl fmt::Display for LensVerdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Triage,
    ImplementationNotes,
    Disagreement,
    Draft(u32),
    Critic(Lens, Option<u32>),
    Refute(Option<Lens>),
    ScopeMismatch,
    Blocked,
    Final,
}

#[derive(Debug)]
pub(super) struct Post<'t> {
    pub topic: Topic,
    pub heading: &'t str,
    pub doc: Document<'t>,
    pub comment: &'t Comment,
    /// Its place in the thread, counted from 1.
    number: usize,
}

pub(super) fn topic(heading: &str) -> Option<Topic> {
    let lower = inline::prefix(heading, 200).to_lowercase();
    let words: Vec<&str> = inline::words(&lower).collect();
    let round = words.windows(2).find(|pair| pair[0] == "round").and_then(|pair| pair[1].parse().ok());
    let after = |word: &str| lower.split_once(word).map_or("", |(_, rest)| rest);
    match words[..] {
        ["triage", "report", ..] => Some(Topic::Triage),
        ["implementation", "notes"] => Some(Topic::ImplementationNotes),
        ["plan", "triage", "disagreement", ..] => Some(Topic::Disagreement),
        ["plan", "draft", ..] => Some(Topic::Draft(round.unwrap_or(1))),
        ["plan", "revised", ..] | ["revised", "plan", ..] => Some(Topic::Draft(round.unwrap_or(2))),
        ["critic", ..] => Lens::named(after("critic")).map(|lens| Topic::Critic(lens, round)),
        ["refute", ..] => Some(Topic::Refute(Lens::named(
            after("refute").trim_start_matches([':', ' ']).split(':').next().unwrap_or_default(),
        ))),
        ["plan", "scope", "mismatch", ..] => Some(Topic::ScopeMismatch),
        ["plan", "blocked", ..] => Some(Topic::Blocked),
        ["converged", "plan", ..] | ["plan", "force", "converged", ..] => Some(Topic::Final),
        _ => None,
    }
}

impl<'t> Post<'t> {
    pub fn read(comment: &'t Comment, number: usize) -> Option<Self> {
        let doc = Document::parse(&comment.body);
        let is_bold = |line: &Line| {
            line.kind == Kind::Text && inline::bold_lead(line.content).is_some_and(|(_, rest)| rest.is_empty())
        };
        let heading = doc.prose().find(|line| line.heading().is_some() || is_bold(line))?.content;
        Some(Self { topic: topic(heading)?, heading, doc, comment, number })
    }

    pub fn note(&self, message: &str) -> Note {
        Note::new(format!("comment {} ({}): {message}", self.number, inline::shorten(self.heading, 60)))
    }

    /// The value of the first `**Name:**` line, or of the line below it if it has none.
    pub fn value(&self, name: &str) -> Option<&'t str> {
        let mut lines = self.doc.prose().filter(|line| line.kind != Kind::Blank);
        let field: Field = lines.find_map(|line| line.field().filter(|field| field.name == name))?;
        let below =
            || lines.next().filter(|next| next.heading().is_none() && !next.content.contains(':')).map(Line::text);
        Some(inline::uncommented(field.value)).filter(|value| !value.is_empty()).or_else(below)
    }

    /// The choice that a field's value opens with. One that still lists the others, as its template does, is none.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let value = inline::prefix(self.value(name)?, 200);
        let opening = |text: &str| {
            let wording = Wording::of(text);
            choices.iter().find(|(words, _)| wording.opens_with(words)).map(|(_, choice)| *choice)
        };
        let mut alternatives = value.split(['|', '/']).flat_map(|part| part.split(" or ")).skip(1);
        opening(value).filter(|_| !value.contains("~~") && !alternatives.any(|other| opening(other).is_some()))
    }
}
