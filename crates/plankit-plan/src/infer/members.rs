//! Lesser names that code defines: fields, variants, quoted names and the hyphenated names of a page.

use plankit_markdown::inline::is_one_of;

use super::names::{identifiers, is_common, is_compound, is_identifier_part};

/// What stands before a quoted name that is being defined.
const QUOTED_BY: &[&str] = &[
    "create_table",
    "createTable",
    "variable",
    "output",
    "emit",
    "testid",
];

/// Follows a fence's lines in and out of the blocks that declare members.
#[derive(Default)]
pub(super) struct Members {
    in_block: bool,
}

impl Members {
    /// The members that the next line of code declares.
    pub fn of<'t>(&mut self, text: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
        self.in_block &= !text.starts_with(['}', ')', '`', '~']);
        let listed = self
            .in_block
            .then(|| identifiers(text).next())
            .flatten()
            .filter(|first| text.starts_with(first));
        self.in_block |= matches!(text, "var (" | "const (")
            || (text.ends_with('{')
                && identifiers(text).any(|word| matches!(word, "enum" | "struct")));
        // `name?: Type`, wherever in the line it stands.
        let marks = text
            .match_indices('?')
            .filter(|(at, _)| text[at + 1..].starts_with(':'));
        let optional =
            marks.filter_map(|(at, _)| text[..at].rsplit(|c: char| !is_identifier_part(c)).next());
        listed
            .into_iter()
            .chain(optional)
            .chain(quoted(text))
            .filter(|name| is_compound(name) && !is_common(name))
    }
}

/// The first quoted name of a line, if it is being defined: `variable "max_age"`, `data-testid="due-date"`.
fn quoted(text: &str) -> Option<&str> {
    let at = text.find('"').or_else(|| text.find('\''))?;
    identifiers(&text[..at])
        .next_back()
        .filter(|word| is_one_of(word, QUOTED_BY))?;
    text[at + 1..].split(['"', '\'']).next()
}

/// The hyphenated name that a line defines: a CSS class or variable, a test id or an event.
pub(super) fn defined_hyphenated(text: &str) -> Option<&str> {
    if !text.contains('-') {
        return None;
    }
    let class = text
        .strip_prefix('.')
        .filter(|_| text.contains('{') && !text.contains('('));
    let variable = text
        .strip_prefix("--")
        .filter(|rest| !rest.starts_with(' ') && rest.contains(':'));
    let test_id = || {
        text.find("data-testid=")
            .filter(|_| !text.contains("[data"))
            .and_then(|at| quoted(&text[at..]))
    };
    let start = class
        .or(variable)
        .or_else(test_id)
        .or_else(|| quoted(text))?;
    hyphenated(start)
        .next()
        .filter(|name| start.starts_with(name))
}

/// The words of a line that have a hyphen inside.
pub(super) fn hyphenated(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !is_identifier_part(c) && c != '-');
    words
        .map(|word| word.trim_matches('-'))
        .filter(|word| word.len() >= 5 && word.contains('-'))
}
