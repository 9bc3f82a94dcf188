//! What each part of a review is for.

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Document, Kind, Line, Zone};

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
/// These make a recap of any heading that does not announce something new.
#[rustfmt::skip]
const LOOKS_BACK: &[&str] = &[
    "recap", "re check", "recheck", "what changed", "changes since", "closed in", "issue ledger", "earlier finding*",
    "earlier issue*", "verification of fix*", "verification of the fix*",
];
#[rustfmt::skip]
const ASIDE: &[&str] = &[
    "what s good", "what is good", "gets right", "got right", "works well", "done well", "strength*", "praise", "positive*",
    "scorecard", "references", "severity scale", "severity definition*", "legend",
];
const ISSUES: &[&str] = &["issue*", "finding*", "problem*", "concern*"];
#[rustfmt::skip]
const NEW: &[&str] = &[
    "new", "remaining", "unresolved", "still", "introduced", "outstanding", "not fixed", "not addressed", "not resolved",
    "carried", "open issue*", "open finding*",
];
const ROUND: &[&str] = &["round", "r1", "r2", "r3", "r4"];
/// Beside a round, these make a recap.
const FOLLOW_UP: &[&str] = &[
    "status",
    "ledger",
    "verif*",
    "recap",
    "follow up",
    "disposition",
];
/// What may describe a severity in its heading.
const GLOSSES: &[&str] = &[
    "must",
    "should",
    "block*",
    "nice to",
    "none",
    "non blocking",
    "optional",
    "can be",
    "significant gap*",
];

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
    let (mut placed, round) = (Vec::new(), own_round(doc));
    let mut lines = doc
        .prose()
        .filter(|line| !matches!(line.kind, Kind::Blank | Kind::Rule))
        .peekable();
    while let Some(line) = lines.next() {
        let label = label_section(line, lines.peek().copied(), round);
        let level = match line.heading() {
            Some(level) => u16::from(level),
            None if label.is_some() && !line.is_item() => LABEL,
            None => BULLET.saturating_add(line.indent),
        };
        let last = open.last().copied();
        open.truncate(open.partition_point(|&(outer, _)| outer < level));
        let outer = open.last().map_or(Role::General, |&(_, role)| role);
        let is_title = placed.is_empty()
            && line.heading() == Some(1)
            && Severity::of_section(line.content).is_none()
            && inline::words(line.content).nth(1).is_some();
        let own = if line.heading().is_some() {
            heading_section(line, outer, round).filter(|_| !is_title)
        } else {
            label
        };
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
        placed.push(Placed {
            line,
            role,
            opens: own.is_some(),
        });
    }
    placed
}

/// The round that the review's front matter or title gives.
fn own_round(doc: &Document) -> Option<u32> {
    let is_opening = |line: &&Line| {
        line.zone == Zone::FrontMatter || (line.is_prose() && line.heading() == Some(1))
    };
    doc.lines
        .iter()
        .take(20)
        .filter(is_opening)
        .find_map(|line| named_round(line.content))
}

/// The number after the word "round".
pub(crate) fn named_round(text: &str) -> Option<u32> {
    inline::words(inline::prefix(text, 200))
        .skip_while(|word| !word.eq_ignore_ascii_case("round"))
        .nth(1)?
        .parse()
        .ok()
}

fn says_new(line: &Line) -> bool {
    Wording::of(inline::prefix(line.content, 100))
        .find(NEW)
        .is_some()
}

/// The role of the section that a heading opens, unless it is a finding or says nothing of its contents.
fn heading_section(line: &Line, outer: Role, own_round: Option<u32>) -> Option<Role> {
    let text = inline::prefix(line.content, 200);
    let wording = Wording::of(text);
    let is_earlier = (wording.opens_with("round") || wording.has("from round"))
        && named_round(text)
            .zip(own_round)
            .is_some_and(|(named, own)| named < own);
    let says_resolved = (wording.find(RECAP).is_some() || is_earlier) && !says_new(line);
    if let Some((severity, is_glossed)) = severity_heading(text) {
        // "Major, to be fixed" is not a recap.
        return Some(if says_resolved && !is_glossed && !wording.has("be") {
            Role::Recap
        } else {
            Role::Of(severity)
        });
    }
    if Tag::leading(text).is_some() || is_numbered_issue(text) {
        return None;
    }
    let is_graded = matches!(outer, Role::Of(_));
    let names_round = wording.find(ROUND).is_some() && !says_new(line);
    let is_recap = if is_graded {
        wording.find(RECAP).is_some()
    } else {
        says_resolved
    };
    let looks_back = !is_graded
        && !says_new(line)
        && (wording.find(LOOKS_BACK).is_some() || inline::label(text) == "closed");
    if looks_back || (names_round && (is_recap || wording.find(FOLLOW_UP).is_some())) {
        return Some(Role::Recap);
    }
    // Under a severity, "Resolution order is wrong" is a finding's title.
    let is_finding = is_graded && !ASIDE.iter().any(|name| wording.opens_with(name));
    let names_issues = wording.find(ISSUES).is_some();
    if is_finding || inline::words(text).count() > 6 {
        None
    } else if says_resolved
        && (names_issues || wording.has("previous*") || !text.trim().contains(' '))
    {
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
    words
        .next()
        .is_some_and(|word| inline::is_one_of(word, &["issue", "finding", "problem", "concern"]))
        && words.next().is_some_and(|word| word.parse::<u32>().is_ok())
}

/// The severity that a heading gives its section, and whether a gloss follows it.
///
/// "Major — should fix" and "Major: 2" head a section, where "MAJOR — no retry limit" is a finding.
fn severity_heading(text: &str) -> Option<(Severity, bool)> {
    let separators = [" — ", " – ", " -- ", " - ", ": "];
    let (name, remark) = separators
        .iter()
        .find_map(|separator| text.split_once(separator))
        .unwrap_or((text, ""));
    let (severity, wording) = (Severity::of_section(name)?, Wording::of(remark));
    let is_gloss =
        GLOSSES.iter().any(|word| wording.opens_with(word)) && inline::words(remark).count() <= 7;
    (is_gloss || inline::words(remark).all(|word| word.parse::<u32>().is_ok()))
        .then_some((severity, is_gloss))
}

/// `**Major**`, `Major:` or `- **Major**` with a list below, standing for a heading.
fn label_section(line: &Line, next: Option<&Line>, own_round: Option<u32>) -> Option<Role> {
    let text = line.content;
    let is_closed = [":", "*", ":_", "</summary>"]
        .iter()
        .any(|end| text.ends_with(end));
    let is_label = text.len() < 100 && (is_closed || !text.contains(char::is_lowercase));
    let holds_next =
        !line.is_item() || next.is_some_and(|next| next.is_item() && next.indent > line.indent);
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
    let name = inline::label(text);
    let is_part = (!name.contains(' ') && name != "strengths") || name.ends_with("references");
    if is_part || line.is_item() || line.indent > 0 {
        return None;
    }
    heading_section(line, Role::General, own_round)
        .filter(|role| matches!(role, Role::Recap | Role::Aside))
}
