//! Severities, and the ids and tags that state them.

use std::fmt;

use plankit_markdown::inline::{self, is_one_of};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    Critical,
    Major,
    Minor,
    Nit,
}

const WORDS: &[(Severity, &[&str])] = &[
    (Severity::Critical, &["critical", "criticals", "crit", "blocker", "blockers", "blocking"]),
    (Severity::Major, &["major", "majors", "maj", "high", "important", "significant", "medium", "moderate"]),
    (Severity::Minor, &["minor", "minors", "min", "low"]),
    (Severity::Nit, &["nit", "nits", "nitpick", "nitpicks"]),
];

/// Words that may stand beside a severity in a section's heading.
#[rustfmt::skip]
const BESIDE: &[&str] = &[
    "issue", "issues", "finding", "findings", "concern", "concerns", "problem", "problems", "items", "gaps", "observations",
    "comments", "notes", "points", "suggestions", "new", "remaining", "open", "unresolved", "outstanding", "found", "severity",
    "priority", "level", "and", "or", "round", "this", "in",
];

impl Severity {
    pub fn is_blocking(self) -> bool {
        self <= Self::Major
    }

    pub(crate) fn of_word(word: &str) -> Option<Self> {
        WORDS.iter().find(|(_, words)| is_one_of(word, words)).map(|(severity, _)| *severity)
    }

    /// The severity of a section called, for instance, `Major issues (should fix)`. Of two, the graver.
    pub(crate) fn of_section(name: &str) -> Option<Self> {
        let label = inline::label(name).replace("non blocking", "minor");
        let is_filler = |word: &&str| BESIDE.contains(word) || word.bytes().all(|byte| byte.is_ascii_digit());
        let mut severities = label.split(' ').filter(|word| !is_filler(word)).map(Self::of_word);
        severities.try_fold(None, |gravest: Option<Self>, next| {
            next.map(|next| Some(gravest.map_or(next, |old| old.min(next))))
        })?
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// What stands before a finding's title: `[MAJ-1]`, `Issue C2 —`, `MAJOR:`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag<'a> {
    pub id: Option<&'a str>,
    pub severity: Option<Severity>,
    /// It is spelled out, as `MAJ-1` and `MAJOR:` are. `M1` could as well be a milestone.
    pub is_plain: bool,
    pub rest: &'a str,
}

impl<'a> Tag<'a> {
    pub fn leading(text: &'a str) -> Option<Self> {
        let first = Self::single(text)?;
        // `[MAJOR] M1: …` and `F1 (critical): …` say it in two parts, and the word outranks the letter.
        let Some(second) = Self::single(first.rest).filter(|second| second.id.is_some() != first.id.is_some()) else {
            return Some(first);
        };
        let (id, word) = if first.id.is_some() { (first, second) } else { (second, first) };
        let is_own_id = first.id.is_some() || second.rest.trim_start().starts_with([':', ']', '—', '–', '-', '*']);
        Some(if is_own_id { Self { id: id.id, rest: second.rest, ..word } } else { first })
    }

    fn single(text: &'a str) -> Option<Self> {
        let mut text =
            inline::undecorated(text).trim_start_matches(|c: char| c.is_ascii_digit() || ".) *[".contains(c));
        let mut is_named = false;
        for word in ["new ", "issue ", "finding ", "severity: "] {
            if inline::prefix(text, word.len()).eq_ignore_ascii_case(word) {
                (text, is_named) = (text[word.len()..].trim_start_matches(['#', '[', '*']), true);
            }
        }
        let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let token = text[..text.find(|c| !is_part(c)).unwrap_or(text.len())].trim_end_matches(['-', '.', '_']);
        let (letters, number) = token.split_at(token.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(token.len()));
        let rest = &text[token.len()..];
        let counter = number.trim_start_matches(['-', '_']);
        if number.is_empty() {
            // "Major rework is needed" is a sentence; `MAJOR:`, `[major]` and `Major 1.` are tags.
            let numbered =
                rest.strip_prefix(' ').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '#'));
            let noun = [" issue", " finding"].iter().find_map(|noun| {
                inline::prefix(rest, noun.len()).eq_ignore_ascii_case(noun).then(|| &rest[noun.len()..])
            });
            let rest = noun
                .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' '))
                .or(numbered)
                .unwrap_or(rest);
            let is_set_off = rest.starts_with([':', '：', ']', ')', '(', '*', '`', '—', '–', '|'])
                || rest.starts_with("- ")
                || rest.starts_with("--");
            let is_shouted = letters.len() > 2
                && !letters.contains(char::is_lowercase)
                && numbered.is_some_and(|rest| rest.starts_with('.'));
            let severity = Severity::of_word(letters).filter(|_| is_set_off || is_shouted)?;
            let is_plain = !is_one_of(
                letters,
                &["high", "important", "significant", "medium", "moderate", "low", "blocking", "min"],
            );
            return Some(Self { id: None, severity: Some(severity), is_plain, rest });
        }
        let is_counter = counter.contains(|c: char| c.is_ascii_digit())
            || (counter.len() == 1 && !counter.contains(char::is_lowercase));
        let severity = Severity::of_word(letters).or(match letters {
            "C" => Some(Severity::Critical),
            "M" => Some(Severity::Major),
            "m" => Some(Severity::Minor),
            "N" | "n" => Some(Severity::Nit),
            _ => None,
        });
        let is_plain = severity.is_some() && (letters.len() > 1 || is_named);
        let is_id = is_counter
            && token.len() <= 24
            && (severity.is_some() || is_named || matches!(letters, "F" | "I" | "ISSUE"));
        (is_id && !rest.starts_with(['\'', '’'])).then_some(Self { id: Some(token), severity, is_plain, rest })
    }
}
