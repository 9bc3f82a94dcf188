//! What each part of a review is for.

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Document, Kind, Line};

use crate::severity::Severity;
use crate::tag::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Nothing says what it holds, so only a line tagged with a severity is a finding.
    General,
    /// It lists findings, but not of one severity.
    Issues,
    Of(Severity),
    /// It goes over an earlier round's findings.
    Recap,
    /// Praise, summaries and notes, which may mention findings but raise none.
    Aside,
}

#[rustfmt::skip]
const RECAP: &[&str] = &[
    "resolution*", "resolved", "addressed", "fixed", "fixes verified", "fix verification", "previous round*", "prior round*",
    "earlier round*", "last round", "previous issue*", "prior issue*", "previous finding*", "prior finding*", "regression check*",
];
#[rustfmt::skip]
const ASIDE: &[&str] = &[
    "what s good", "what is good", "gets right", "got right", "works well", "done well", "strength*", "praise", "positive*",
    "scorecard", "references",
];
const ISSUES: &[&str] = &["issue*", "finding*", "problem*", "concern*"];
const NEW: &[&str] =
    &["new", "remaining", "unresolved", "still open", "outstanding", "not fixed", "not addressed", "not resolved"];
const ROUND: &[&str] = &["round", "r1", "r2", "r3", "r4"];
/// Beside a round, these make a recap.
const FOLLOW_UP: &[&str] = &["status", "ledger", "verif*", "recap", "follow up", "disposition"];
/// What may describe a severity in its heading.
const GLOSSES: &[&str] =
    &["must", "should", "block*", "nice to", "none", "non blocking", "optional", "can be", "significant gap*"];

/// A line of prose, and the section that it stands in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'d, 'a> {
    pub line: &'d Line<'a>,
    pub role: Role,
    /// The line starts that section.
    pub opens: bool,
}

/// The level of a bold label that stands for a heading: deeper than any real one.
const LABEL: u16 = 7;
/// The level of any other line, to which its indentation is added.
const BULLET: u16 = 8;

/// The review's prose, each line with its section's role.
pub(crate) fn place<'d, 'a>(doc: &'d Document<'a>) -> Vec<Placed<'d, 'a>> {
    // The open sections, each with its level.
    let mut open: Vec<(u16, Role)> = Vec::new();
    let mut placed = Vec::new();
    let mut lines = doc.prose().filter(|line| !matches!(line.kind, Kind::Blank | Kind::Rule)).peekable();
    while let Some(line) = lines.next() {
        let label = label_section(line, lines.peek().copied());
        let level = match line.heading() {
            Some(level) => u16::from(level),
            None if label.is_some() && !line.is_item() => LABEL,
            None => BULLET.saturating_add(line.indent),
        };
        let last = open.last().copied();
        open.truncate(open.partition_point(|&(outer, _)| outer < level));
        let outer = open.last().map_or(Role::General, |&(_, role)| role);
        let is_title = placed.is_empty() && line.heading() == Some(1) && inline::words(line.content).nth(1).is_some();
        let own = if line.heading().is_some() { heading_section(line, outer, is_title) } else { label };
        let role = match (outer, own, last) {
            (Role::Recap | Role::Aside, ..) if own.is_none() || !says_new(line) => outer,
            (_, Some(role), _) => role,
            // `### MAJ-1: …` right under `### Major` belongs to it, though the levels say otherwise.
            (_, None, Some((closed, role @ (Role::Of(_) | Role::Recap))))
                if closed >= level && level < LABEL && Tag::leading(line.content).is_some() =>
            {
                role
            }
            _ => outer,
        };
        if line.heading().is_some() || own.is_some() {
            open.push((level, role));
        }
        placed.push(Placed { line, role, opens: own.is_some() });
    }
    placed
}

fn says_new(line: &Line) -> bool {
    Wording::of(inline::prefix(line.content, 100)).find(NEW).is_some()
}

/// The role of the section that a heading opens, unless it is a finding or says nothing of its contents.
fn heading_section(line: &Line, outer: Role, is_title: bool) -> Option<Role> {
    let text = inline::prefix(line.content, 200);
    let wording = Wording::of(text);
    let says_resolved = wording.find(RECAP).is_some() && !says_new(line);
    if let Some((severity, is_glossed)) = severity_heading(text) {
        // "Major, to be fixed" is not a recap.
        return Some(if says_resolved && !is_glossed && !wording.has("be") { Role::Recap } else { Role::Of(severity) });
    }
    if is_title || Tag::leading(text).is_some() || is_numbered_issue(text) {
        return None;
    }
    let names_round = wording.find(ROUND).is_some() && !says_new(line);
    if names_round && (says_resolved || wording.find(FOLLOW_UP).is_some()) {
        return Some(Role::Recap);
    }
    // Under a severity, "Resolution order is wrong" is a finding's title.
    let is_finding = matches!(outer, Role::Of(_)) && !ASIDE.iter().any(|name| wording.opens_with(name));
    let names_issues = wording.find(ISSUES).is_some();
    if is_finding || inline::words(text).count() > 6 {
        None
    } else if says_resolved && (names_issues || wording.has("previous*") || !text.trim().contains(' ')) {
        Some(Role::Recap)
    } else if wording.find(ASIDE).is_some() {
        Some(Role::Aside)
    } else {
        names_issues.then_some(Role::Issues)
    }
}

/// `Issue 1: …` heads one finding, and not a list of them.
fn is_numbered_issue(text: &str) -> bool {
    let mut words = inline::words(text);
    words.next().is_some_and(|word| inline::is_one_of(word, &["issue", "finding", "problem", "concern"]))
        && words.next().is_some_and(|word| word.parse::<u32>().is_ok())
}

/// The severity that a heading gives its section, and whether a gloss follows it.
///
/// "Major — should fix" and "Major: 2" head a section, where "MAJOR — no retry limit" is a finding.
fn severity_heading(text: &str) -> Option<(Severity, bool)> {
    let separators = [" — ", " – ", " -- ", " - ", ": "];
    let (name, remark) = separators.iter().find_map(|separator| text.split_once(separator)).unwrap_or((text, ""));
    let (severity, wording) = (Severity::of_section(name)?, Wording::of(remark));
    let is_gloss = GLOSSES.iter().any(|word| wording.opens_with(word)) && inline::words(remark).count() <= 7;
    (is_gloss || inline::words(remark).all(|word| word.parse::<u32>().is_ok())).then_some((severity, is_gloss))
}

/// `**Major**`, `Major:` or `- **Major**` with a list below, standing for a heading.
fn label_section(line: &Line, next: Option<&Line>) -> Option<Role> {
    let text = line.content;
    let is_closed = [":", "*", ":_", "</summary>"].iter().any(|end| text.ends_with(end));
    let is_label = text.len() < 100 && (is_closed || !text.contains(char::is_lowercase));
    let holds_next = !line.is_item() || next.is_some_and(|next| next.is_item() && next.indent > line.indent);
    if !is_label || !holds_next || line.heading().is_some() || line.kind == Kind::Row {
        return None;
    }
    // `**Major 1:**` and `Major: 2` have a number of their own, while `**Major (2)**` only counts its list.
    let is_bare = line.field().is_none_or(|field| field.value.is_empty())
        && (text.contains('(') || !text.contains(|c: char| c.is_ascii_digit()));
    if let Some(severity) = Severity::of_section(text).filter(|_| is_bare) {
        return Some(Role::Of(severity));
    }
    // `**Resolution:**` and `**Code references:**` are parts of a finding.
    let is_part = inline::words(text).count() <= 1 || inline::label(text).ends_with("references");
    if is_part || line.is_item() || line.indent > 0 {
        return None;
    }
    heading_section(line, Role::General, false).filter(|role| matches!(role, Role::Recap | Role::Aside))
}
