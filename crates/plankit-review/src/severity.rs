//! Severities, and the words that state them.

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
    (
        Severity::Critical,
        &[
            "critical",
            "criticals",
            "crit",
            "blocker",
            "blockers",
            "blocking",
        ],
    ),
    (
        Severity::Major,
        &[
            "major",
            "majors",
            "maj",
            "high",
            "important",
            "significant",
            "medium",
            "moderate",
        ],
    ),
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
        WORDS
            .iter()
            .find(|(_, words)| is_one_of(word, words))
            .map(|(severity, _)| *severity)
    }

    /// The severity of a section called, for instance, `Major issues (should fix)`. Of two, the graver.
    pub(crate) fn of_section(name: &str) -> Option<Self> {
        let label = inline::label(name);
        let bracketed = || Self::of_words(&inline::label(name.split_once('(')?.1));
        match &*label {
            "must fix" | "should fix" => bracketed().or(Some(Self::Major)),
            "nice to have" => bracketed().or(Some(Self::Minor)),
            _ if !label.is_empty() && label.split(' ').all(|word| BESIDE.contains(&word)) => {
                bracketed()
            }
            _ => Self::of_words(&label),
        }
    }

    /// The gravest severity in a label that has no other word but those [`BESIDE`] one.
    fn of_words(label: &str) -> Option<Self> {
        let label = label.replace("non blocking", "minor");
        let is_filler =
            |word: &&str| BESIDE.contains(word) || word.bytes().all(|byte| byte.is_ascii_digit());
        let severities: Option<Vec<Self>> = label
            .split(' ')
            .filter(|word| !is_filler(word))
            .map(Self::of_word)
            .collect();
        severities?.into_iter().min()
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
