//! What stands before a finding's title: `[MAJ-1]`, `Issue C2 —`, `MAJOR:`.

use plankit_markdown::inline::{self, after_phrase, is_one_of};

use crate::Severity;

/// Words for a severity that prose uses in other senses too.
pub(crate) const VAGUE: &[&str] = &[
    "high",
    "important",
    "significant",
    "medium",
    "moderate",
    "low",
    "blocking",
    "min",
];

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
        let Some(second) =
            Self::single(first.rest).filter(|second| second.id.is_some() != first.id.is_some())
        else {
            return Some(first);
        };
        let (id, word) = if first.id.is_some() {
            (first, second)
        } else {
            (second, first)
        };
        let is_own_id = first.id.is_some()
            || second
                .rest
                .trim_start()
                .starts_with([':', ']', '—', '–', '-', '*']);
        Some(if is_own_id {
            Self {
                id: id.id,
                rest: second.rest,
                ..word
            }
        } else {
            first
        })
    }

    fn single(text: &'a str) -> Option<Self> {
        let start = inline::undecorated(text).trim_start_matches(|c: char| {
            c.is_ascii_digit() || c.is_whitespace() || ".)*[".contains(c)
        });
        let text = ["new ", "issue ", "finding ", "severity: "]
            .iter()
            .fold(start, |text, word| {
                after_phrase(text, word)
                    .map_or(text, |rest| rest.trim_start_matches(['#', '[', '*']))
            });
        let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let token = text[..text.find(|c| !is_part(c)).unwrap_or(text.len())]
            .trim_end_matches(['-', '.', '_']);
        let rest = &text[token.len()..];
        match token.find(|c: char| !c.is_ascii_alphabetic()) {
            None => Self::word(token, rest),
            Some(letters) => Self::id(token, letters, text.len() < start.len(), rest),
        }
    }

    /// `MAJOR:`, `[major]`, `Major issue 2:` and `MAJOR 1.` are tags; "Major rework is needed" is a sentence.
    fn word(word: &str, rest: &'a str) -> Option<Self> {
        let severity = Severity::of_word(word)?;
        let after_number = rest
            .strip_prefix(char::is_whitespace)
            .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '#'));
        let after_noun = [" issue", " finding"]
            .iter()
            .find_map(|noun| after_phrase(rest, noun));
        let after_noun = after_noun
            .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' '));
        let rest = after_noun.or(after_number).unwrap_or(rest);
        let is_set_off = rest.starts_with([':', '：', ']', ')', '(', '*', '`', '—', '–', '|'])
            || after_phrase(rest, "- ").is_some()
            || rest.starts_with("--");
        let is_shouted = !word.contains(char::is_lowercase)
            && after_number.is_some_and(|rest| rest.starts_with('.'));
        let tag = Self {
            id: None,
            severity: Some(severity),
            is_plain: !is_one_of(word, VAGUE),
            rest,
        };
        (is_set_off || is_shouted).then_some(tag)
    }

    /// `MAJ-1`, `C2` or `MAJ-A`, whose first `letters` bytes may give a severity. `is_named` says that a word such
    /// as "Issue" stood before it.
    fn id(id: &'a str, letters: usize, is_named: bool, rest: &'a str) -> Option<Self> {
        let (letters, counter) = (&id[..letters], id[letters..].trim_start_matches(['-', '_']));
        let severity = Severity::of_word(letters).or(match letters {
            "C" => Some(Severity::Critical),
            "M" => Some(Severity::Major),
            "m" => Some(Severity::Minor),
            "N" | "n" => Some(Severity::Nit),
            _ => None,
        });
        let counts = counter.contains(|c: char| c.is_ascii_digit())
            || (counter.len() == 1 && !counter.contains(char::is_lowercase));
        let is_of_finding =
            severity.is_some() || is_named || matches!(letters, "F" | "I" | "ISSUE");
        let is_plain = severity.is_some() && (letters.len() > 1 || is_named);
        let tag = Self {
            id: Some(id),
            severity,
            is_plain,
            rest,
        };
        (counts && is_of_finding && id.len() <= 24 && !rest.starts_with(['\'', '’'])).then_some(tag)
    }
}
