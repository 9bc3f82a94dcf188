//! Which lines start a finding, and which go on with the last.

use plankit_markdown::{Field, Kind, Line, Note, inline};

use super::{lead, status};
use crate::sections::{Placed, Role};
use crate::severity::Severity;
use crate::tag::Tag;

const MOST_FINDINGS: usize = 100_000;

/// Labels for the parts of one finding.
#[rustfmt::skip]
const PARTS: &[&str] = &[
    "what", "why", "why it matters", "why this matters", "where", "location", "impact", "fix", "suggested fix",
    "suggestion", "recommendation", "recommended fix", "evidence", "class", "severity", "status", "detail", "details",
    "description", "problem", "resolution", "file", "files", "note", "example", "risk", "context", "verdict",
    "rationale", "consequence", "required change",
];

/// How a line could start a finding. One runs on until a line of its own shape, or of a shape that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Heading(u8),
    Paragraph,
    Item(u16),
    Row,
}

impl Shape {
    fn of(line: &Line) -> Self {
        match line.kind {
            Kind::Heading(level) => Self::Heading(level),
            Kind::Bullet | Kind::Numbered => Self::Item(line.indent),
            Kind::Row => Self::Row,
            _ => Self::Paragraph,
        }
    }

    fn holds(self, line: &Line) -> bool {
        match (self, Self::of(line)) {
            (Self::Item(outer), Self::Item(inner)) => inner > outer.saturating_add(1),
            (Self::Item(outer), Self::Paragraph) => line.indent > outer,
            (outer, inner) => inner > outer,
        }
    }
}

/// A finding as its lines give it, before it is compared with the others.
pub(super) struct Draft<'a> {
    pub shape: Shape,
    pub line: usize,
    pub id: Option<&'a str>,
    pub is_tagged: bool,
    pub severity: Option<Severity>,
    /// A section gave the severity, and outranks the finding's own word.
    pub is_placed: bool,
    /// Its own word would have made it block.
    pub is_demoted: bool,
    /// A recap says that it is still open.
    pub is_carried: bool,
    pub title: String,
    pub class: Option<&'a str>,
    pub is_resolved: bool,
}

impl<'a> Draft<'a> {
    fn new(line: &Line<'a>, tag: Option<Tag<'a>>, role: Role) -> Self {
        let text = inline::uncommented(line.text());
        let placed = if let Role::Of(severity) = role {
            Some(severity)
        } else {
            None
        };
        let (remark, rest) = lead::after_tag(text, tag);
        let id = tag.and_then(|tag| tag.id);
        let title = lead::title(line, text, rest, id.is_some());
        let is_resolved = text.starts_with("~~") || status::is_resolved(remark, rest, id.is_some());
        let own = tag
            .and_then(|tag| tag.severity)
            .or_else(|| lead::closing_severity(&title));
        Self {
            shape: Shape::of(line),
            line: line.number,
            id,
            is_tagged: tag.is_some(),
            severity: placed.or(own).or_else(|| lead::closing_severity(text)),
            is_demoted: placed.is_some_and(|placed| !placed.is_blocking())
                && tag.is_some_and(is_plainly_blocking),
            is_carried: role == Role::Recap,
            is_placed: placed.is_some(),
            is_resolved: is_resolved && role != Role::Recap,
            class: text.rsplit_once("Class:").map(|(_, class)| class),
            title,
        }
    }

    fn take(&mut self, part: &Field<'a>) {
        match &*part.name {
            "class" => self.class = Some(part.value),
            "severity" if !self.is_placed => {
                self.severity = inline::words(part.value)
                    .next()
                    .and_then(Severity::of_word)
                    .or(self.severity);
            }
            "status" => self.is_resolved = status::opens_resolved(part.value),
            _ => {}
        }
    }

    /// A line inside a finding may cite another; only one set out as a finding in its own right starts anew.
    fn yields_to(&self, line: &Line, tag: Tag) -> bool {
        let is_another = tag.id.is_some() && line.indent == 0 && tag.id != self.id;
        tag.is_plain && lead::is_set_out(line, tag) && (!self.is_tagged || is_another)
    }
}

pub(super) fn drafts<'a>(
    lines: &[Placed<'_, 'a>],
    warnings: &mut Vec<Note>,
) -> Result<Vec<Draft<'a>>, Note> {
    let mut drafts: Vec<Draft> = Vec::new();
    // Whether the last draft still takes lines, and whether this section has said "None."
    let (mut is_open, mut is_empty, mut section) = (false, false, Role::General);
    for (at, &Placed { line, role, opens }) in lines.iter().enumerate() {
        if drafts.len() > MOST_FINDINGS {
            return Err(Note::at(
                line.number,
                "more findings than the limit of 100,000 for a review; split it",
            ));
        }
        if opens || role != section {
            (is_open, is_empty, section) = (false, false, role);
        }
        let text = inline::uncommented(line.text());
        let part = part(line);
        let tag = lead::tag(line, text).filter(|_| part.is_none());
        let holder = drafts
            .last()
            .filter(|draft| is_open && draft.shape.holds(line));
        let starts = match (holder, tag) {
            _ if opens || part.is_some() || is_table_head(lines, at) => false,
            (Some(holder), Some(tag)) => role != Role::Recap && holder.yields_to(line, tag),
            (Some(_), None) => false,
            (None, _) => starts_alone(lines, at, tag, is_empty),
        };
        let (is_inside, is_graded) = (holder.is_some(), matches!(role, Role::Of(_)));

        if role == Role::Recap
            && !starts
            && tag.is_some_and(is_plainly_blocking)
            && status::is_partly_open(text)
        {
            let message = "this is called partly resolved, and is not counted; list what is left as a finding";
            warnings.push(Note::at(line.number, message));
        }
        if !is_inside
            && status::says_none(
                tag.filter(|tag| tag.id.is_none())
                    .map_or(text, |tag| tag.rest),
            )
        {
            is_empty |= (is_graded || role == Role::Issues) && tag.is_none();
        } else if starts && is_empty && is_graded {
            let message = "this follows \"None\" in its section, so it is not counted; remove one";
            warnings.push(Note::at(line.number, message));
        } else if starts {
            drafts.push(Draft::new(line, tag, role));
            is_open = true;
        } else if let Some(draft) = drafts
            .last_mut()
            .filter(|_| is_open && (is_inside || line.heading().is_none()))
        {
            part.inspect(|part| draft.take(part));
        } else {
            // A severity section with nothing but prose has still found something.
            is_open =
                is_graded && !opens && !is_empty && part.is_none() && is_lone_prose(lines, at);
            drafts.extend(is_open.then(|| Draft::new(line, None, role)));
        }
    }
    Ok(drafts)
}

fn is_plainly_blocking(tag: Tag) -> bool {
    tag.is_plain && tag.severity.is_some_and(Severity::is_blocking)
}

fn part<'a>(line: &Line<'a>) -> Option<Field<'a>> {
    line.field().filter(|field| PARTS.contains(&&*field.name))
}

/// Whether a line that no finding holds starts one.
fn starts_alone(lines: &[Placed], at: usize, tag: Option<Tag>, is_empty: bool) -> bool {
    let Placed { line, role, .. } = lines[at];
    let is_set_out = tag.is_some_and(|tag| lead::is_set_out(line, tag));
    let is_listed =
        || !is_empty && (line.kind != Kind::Text || inline::bold_lead(line.text()).is_some());
    match (role, tag) {
        (Role::Aside, _) | (Role::Recap, None) => false,
        (Role::General, None) => {
            is_listed() && (lead::closes_plainly(line) || has_severity_line(lines, at))
        }
        (Role::Recap, Some(tag)) => tag.severity.is_some() && status::is_still_open(lines, at),
        (Role::General, Some(tag)) => is_set_out && (tag.is_plain || has_severity_line(lines, at)),
        (Role::Issues, Some(_)) => is_set_out,
        (Role::Issues | Role::Of(_), _) => is_set_out || is_listed(),
    }
}

/// Whether a `Severity:` line is among the labelled parts right below a line.
fn has_severity_line(lines: &[Placed], at: usize) -> bool {
    let mut parts = lines[at + 1..]
        .iter()
        .take(5)
        .map_while(|next| part(next.line));
    parts.any(|part| {
        part.name == "severity"
            && inline::words(part.value)
                .next()
                .and_then(Severity::of_word)
                .is_some()
    })
}

/// A table's first row and the dashes under it.
fn is_table_head(lines: &[Placed], at: usize) -> bool {
    let is_dashes = |next: &Placed| {
        next.line.kind == Kind::Row && !next.line.content.contains(char::is_alphanumeric)
    };
    lines[at].line.kind == Kind::Row && lines[at..].iter().take(2).any(is_dashes)
}

/// Whether this is a paragraph that opens its section, with nothing set out as a finding after it there.
fn is_lone_prose(lines: &[Placed], at: usize) -> bool {
    let Placed { line, role, .. } = lines[at];
    let mut rest = lines[at + 1..]
        .iter()
        .take_while(|next| !next.opens && next.role == role)
        .map(|next| next.line);
    let is_plain = |line: &Line| {
        line.kind == Kind::Text
            && inline::bold_lead(line.content).is_none()
            && Tag::leading(line.content).is_none()
    };
    let is_first = at > 0 && lines[at - 1].opens;
    let is_paragraph = line.kind == Kind::Text && !line.content.starts_with('<');
    is_first && is_paragraph && rest.all(|line| is_plain(line) || part(line).is_some())
}
