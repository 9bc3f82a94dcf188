//! What each part of a review is for.

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Document, Kind, Line};

use crate::severity::{Severity, Tag};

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

/// A line of prose, and the section that it stands in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'d, 'a> {
    pub line: &'d Line<'a>,
    pub role: Role,
    /// The line starts that section.
    pub opens: bool,
}

/// The review's prose, each line with its section's role.
pub(crate) fn place<'d, 'a>(doc: &'d Document<'a>) -> Vec<Placed<'d, 'a>> {
    // Open sections by level. A bold label or a bullet that stands for a heading is deeper than any real one.
    let mut open: Vec<(u16, Role)> = Vec::new();
    let mut placed = Vec::new();
    let mut lines = doc.prose().filter(|line| !matches!(line.kind, Kind::Blank | Kind::Rule)).peekable();
    while let Some(line) = lines.next() {
        const LABEL: u16 = 7;
        const BULLET: u16 = 8;
        let label = label_section(line, lines.peek().copied());
        let level = match line.heading() {
            Some(level) => u16::from(level),
            None if label.is_some() && !line.is_item() => LABEL,
            None => BULLET.saturating_add(line.indent),
        };
        let inner = open.last().copied();
        open.truncate(open.partition_point(|&(outer, _)| outer < level));
        let outer = open.last().map_or(Role::General, |&(_, role)| role);
        let own = if line.heading().is_some() {
            heading_section(line, outer, open.is_empty() && placed.is_empty())
        } else {
            label
        };
        let role = match (outer, own) {
            (Role::Recap | Role::Aside, _) if !says_new(line) || own.is_none() => outer,
            (_, Some(role)) => role,
            // `### MAJ-1: …` right under `### Major` belongs to it, though the levels say otherwise.
            (_, None) => match inner {
                Some((same, role @ (Role::Of(_) | Role::Recap)))
                    if same >= level && level < LABEL && Tag::leading(line.content).is_some() =>
                {
                    role
                }
                _ => outer,
            },
        };
        if line.heading().is_some() || own.is_some() {
            open.push((level, role));
        }
        placed.push(Placed { line, role, opens: own.is_some() });
    }
    placed
}

fn says_new(line: &Line) -> bool {
    let phrases =
        ["new", "remaining", "unresolved", "still open", "outstanding", "not fixed", "not addressed", "not resolved"];
    Wording::of(inline::prefix(line.content, 100)).find(&phrases).is_some()
}

fn heading_section(line: &Line, outer: Role, is_title: bool) -> Option<Role> {
    let text = inline::prefix(line.content, 200);
    let (name, remark) =
        [" — ", " – ", " -- ", " - ", ": "].iter().find_map(|dash| text.split_once(dash)).unwrap_or((text, ""));
    let wording = Wording::of(text);
    let is_recap = wording.find(RECAP).is_some() && !says_new(line);
    // "Major — should fix" describes a section, where "MAJOR — no retry limit" is a finding.
    let gloss = Wording::of(remark);
    let is_gloss =
        ["must", "should", "block*", "nice to", "none", "non blocking", "optional", "can be", "significant gap*"]
            .iter()
            .any(|word| gloss.opens_with(word))
            && inline::words(remark).count() <= 7;
    match Severity::of_section(name) {
        Some(severity) if inline::words(remark).all(|word| word.parse::<u32>().is_ok()) || is_gloss => {
            return Some(if is_recap && !is_gloss && !wording.has("be") { Role::Recap } else { Role::Of(severity) });
        }
        _ if Tag::leading(text).is_some() => return None,
        _ => {}
    }
    let is_about_round = wording.find(&["round", "r1", "r2", "r3", "r4"]).is_some() && !says_new(line);
    let reviews_round =
        is_about_round && wording.find(&["status", "ledger", "verif*", "recap", "follow up", "disposition"]).is_some();
    let is_short = inline::words(text).count() <= 6;
    if is_title {
        None
    } else if matches!(outer, Role::Of(_))
        && !(is_about_round && (is_recap || reviews_round))
        && !ASIDE.iter().any(|name| wording.opens_with(name))
    {
        // Under a severity, "Resolution order is wrong" is a finding's title.
        None
    } else if reviews_round
        || (is_recap
            && (is_about_round
                || (is_short
                    && (wording.find(ISSUES).is_some() || wording.has("previous*") || !text.trim().contains(' ')))))
    {
        Some(Role::Recap)
    } else if wording.find(ASIDE).is_some() && is_short {
        Some(Role::Aside)
    } else {
        (wording.find(ISSUES).is_some() && is_short).then_some(Role::Issues)
    }
}

/// `**Major**`, `Major:` or `- **Major**` with a list below, standing for a heading.
fn label_section(line: &Line, next: Option<&Line>) -> Option<Role> {
    let text = line.content;
    let is_label =
        text.len() < 100 && (text.ends_with([':', '*']) || text.ends_with(":_") || !text.contains(char::is_lowercase));
    let holds_next = !line.is_item() || next.is_some_and(|next| next.is_item() && next.indent > line.indent);
    let is_whole = line.field().is_none_or(|field| field.value.is_empty())
        && !text.contains(|c: char| c.is_ascii_digit() && !text.contains('('));
    if !is_label || !holds_next || line.heading().is_some() || line.kind == Kind::Row {
        return None;
    }
    let severity = Severity::of_section(text).filter(|_| is_whole).map(Role::Of);
    let other = || heading_section(line, Role::General, false).filter(|role| matches!(role, Role::Recap | Role::Aside));
    // A one-word label such as `**Resolution:**` is a part of a finding.
    severity.or_else(|| {
        (!line.is_item() && line.indent == 0 && inline::words(text).count() > 1)
            .then(other)
            .flatten()
            .filter(|_| !inline::label(text).ends_with("references"))
    })
}
