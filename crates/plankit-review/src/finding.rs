//! Finding the findings, however a critic sets them out.

use plankit_markdown::inline::{self, Wording, is_one_of};
use plankit_markdown::{Kind, Line, Note};
use serde::Serialize;

use crate::class::Classified;
use crate::sections::{Placed, Role};
use crate::severity::{Severity, Tag};

/// Labels for the parts of one finding.
#[rustfmt::skip]
const PARTS: &[&str] = &[
    "what", "why", "why it matters", "why this matters", "where", "location", "impact", "fix", "suggested fix", "suggestion",
    "recommendation", "recommended fix", "evidence", "class", "severity", "status", "detail", "details", "description", "problem",
    "resolution", "file", "files", "note", "example", "risk", "context", "verdict", "rationale", "consequence", "required change",
];
const RESOLVED: &[&str] =
    &["resolved", "fixed", "addressed", "closed", "withdrawn", "verified resolved", "verified fixed"];

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub id: Option<String>,
    pub severity: Severity,
    pub title: String,
    pub line: usize,
    #[serde(flatten)]
    pub kind: Classified,
}

impl Finding {
    /// Its id, or its line if it has none.
    pub fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| format!("line-{}", self.line))
    }
}

/// How a line could start a finding. One runs on until a line of its own shape, or of a shape that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Heading(u8),
    Paragraph,
    Item(u16),
    Row,
}

/// A finding whose lines are still being read.
struct Draft<'a> {
    shape: Shape,
    line: usize,
    id: Option<&'a str>,
    is_tagged: bool,
    severity: Option<Severity>,
    /// A section gave the severity, and outranks the finding's own word.
    is_placed: bool,
    title: String,
    class: Option<&'a str>,
    is_resolved: bool,
}

pub(crate) fn read(lines: &[Placed], warnings: &mut Vec<Note>) -> Vec<Finding> {
    let mut drafts: Vec<Draft> = Vec::new();
    // Whether the last draft still takes lines, and whether this section has said "None."
    let (mut is_open, mut is_empty, mut section) = (false, false, Role::General);
    for (at, &Placed { line, role, opens }) in lines.iter().enumerate() {
        let (text, shape) = (inline::uncommented(line.text()), shape(line));
        if opens || role != section {
            (is_open, is_empty, section) = (false, false, role);
        }
        let current = drafts.last_mut().filter(|_| is_open);
        let is_inside = current.as_ref().is_some_and(|draft| match (draft.shape, shape) {
            (Shape::Item(outer), Shape::Item(inner)) => inner > outer.saturating_add(1),
            (Shape::Item(outer), Shape::Paragraph) => line.indent > outer,
            (outer, inner) => inner > outer,
        });
        let part = line.field().filter(|field| PARTS.contains(&&*field.name));
        let tag = tag(line, text).filter(|_| part.is_none());
        let starts = match (role, tag) {
            _ if opens || part.is_some() || is_table_head(lines, at) => false,
            // A line inside a finding may cite another; only one set out as a finding in its own right starts anew.
            (_, Some(tag)) if is_inside => {
                tag.is_plain
                    && is_set_out(text, tag)
                    && current.as_ref().is_some_and(|draft| {
                        !draft.is_tagged || tag.id.is_some() && line.indent == 0 && tag.id != draft.id
                    })
            }
            (Role::Recap | Role::Aside, tag) => {
                tag.is_some_and(|tag| tag.severity.is_some()) && role == Role::Recap && is_unresolved(lines, at)
            }
            (Role::General, Some(tag)) => tag.is_plain && is_set_out(text, tag),
            (Role::Issues, Some(tag)) => is_set_out(text, tag),
            (Role::Of(_), Some(tag)) if is_set_out(text, tag) => true,
            (Role::Of(_) | Role::Issues, _) => {
                !is_inside && !is_empty && (shape != Shape::Paragraph || inline::bold_lead(text).is_some())
            }
            (Role::General, None) => false,
        };
        let says_none = says_none(tag.filter(|tag| tag.id.is_none()).map_or(text, |tag| tag.rest));
        if says_none && !is_inside {
            is_empty |= matches!(role, Role::Of(_) | Role::Issues) && tag.is_none();
        } else if starts && !(role == Role::Recap && is_inside) {
            let draft = Draft::new(line, text, tag, role);
            if is_empty && matches!(role, Role::Of(_)) {
                warnings.push(Note::at(
                    line.number,
                    "this follows \"None\" in its section, so it is not counted; remove one",
                ));
                continue;
            }
            drafts.push(draft);
            is_open = true;
        } else if let Some(draft) = current.filter(|_| is_inside || line.heading().is_none()) {
            part.inspect(|part| draft.take(&part.name, part.value));
        } else if let Role::Of(severity) = role
            && (!opens && !is_empty && part.is_none() && shape == Shape::Paragraph && !text.starts_with('<'))
            && stands_alone(lines, at)
        {
            // A severity section with nothing but prose has still found something.
            drafts.push(Draft { severity: Some(severity), ..Draft::new(line, text, None, role) });
            is_open = true;
        } else {
            is_open = false;
        }
    }
    finish(drafts, warnings)
}

impl<'a> Draft<'a> {
    fn new(line: &Line<'a>, text: &'a str, tag: Option<Tag<'a>>, role: Role) -> Self {
        let placed = if let Role::Of(severity) = role { Some(severity) } else { None };
        let (title, remarks) = title(line, text, tag);
        let status = Wording::of(&remarks);
        let tagged_last =
            || inline::words(&title).next_back().filter(|_| title.ends_with([')', ']'])).and_then(Severity::of_word);
        let inline_class = text.rfind("Class:").map(|at| &text[at + 6..]);
        Self {
            shape: shape(line),
            line: line.number,
            id: tag.and_then(|tag| tag.id),
            is_tagged: tag.is_some(),
            severity: placed.or(tag.and_then(|tag| tag.severity)).or_else(tagged_last),
            is_placed: placed.is_some(),
            is_resolved: role != Role::Recap && status.find(RESOLVED).is_some() && !denies(&status),
            class: inline_class,
            title,
        }
    }

    fn take(&mut self, part: &str, value: &'a str) {
        match part {
            "class" => self.class = Some(value),
            "severity" if !self.is_placed => {
                self.severity = inline::words(value).next().and_then(Severity::of_word).or(self.severity)
            }
            "status" => {
                let status = Wording::of(inline::prefix(value, 60));
                self.is_resolved = RESOLVED.iter().any(|word| status.opens_with(word)) && !denies(&status);
            }
            _ => {}
        }
    }
}

fn finish(drafts: Vec<Draft>, warnings: &mut Vec<Note>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    // A summary or a recap may name a finding that the review also sets out in its place.
    let placed: std::collections::HashSet<&str> =
        drafts.iter().filter(|draft| draft.is_placed).filter_map(|draft| draft.id).collect();
    let mut seen = std::collections::HashSet::new();
    for draft in drafts.iter().filter(|draft| !draft.is_resolved) {
        if draft.id.is_some_and(|id| !draft.is_placed && (placed.contains(id) || !seen.insert(id))) {
            continue;
        }
        let severity = draft.severity.unwrap_or_else(|| {
            warnings.push(Note::at(draft.line, "this finding has no severity, so it counts as major; give it one"));
            Severity::Major
        });
        let kind = Classified::of(severity, &draft.title, draft.class);
        findings.push(Finding {
            id: draft.id.map(str::to_owned),
            severity,
            title: draft.title.clone(),
            line: draft.line,
            kind,
        });
    }
    findings
}

fn shape(line: &Line) -> Shape {
    match line.kind {
        Kind::Heading(level) => Shape::Heading(level),
        Kind::Bullet | Kind::Numbered => Shape::Item(line.indent),
        Kind::Row => Shape::Row,
        _ => Shape::Paragraph,
    }
}

fn tag<'a>(line: &Line<'a>, text: &'a str) -> Option<Tag<'a>> {
    // A row of counts, such as `| Major | 2 |`, raises nothing; nor does `Major: 2`.
    let has_title = |tag: &Tag| tag.id.is_some() || tag.rest.contains(char::is_alphabetic);
    let in_cell = || {
        line.cells().take(3).filter(|_| line.kind == Kind::Row).find_map(|cell| {
            let severity = Severity::of_section(cell)?;
            let rest = &text[cell.as_ptr().addr() + cell.len() - text.as_ptr().addr()..];
            Some(Tag { id: None, severity: Some(severity), is_plain: true, rest })
        })
    };
    Tag::leading(text).or_else(|| (text == line.content).then(in_cell).flatten()).filter(has_title)
}

/// Whether a tag heads its line as a finding's does, and is not the subject of a sentence: "MAJ-1 is fixed".
fn is_set_out(text: &str, tag: Tag) -> bool {
    let rest = tag.rest.trim_start_matches(['*', '`', '_']).trim_start();
    let is_count = tag.id.is_none()
        && inline::words(rest).next().is_some_and(|word| word.parse::<u32>().is_ok())
        && rest.len() < 60
        && inline::words(rest).all(|word| word.parse::<u32>().is_ok() || Severity::of_section(word).is_some());
    !is_count && !rest.starts_with(|c: char| c.is_lowercase() || "/,&".contains(c))
        || (text.contains('[') && tag.rest.starts_with(']'))
}

/// The title, and the remarks around the tag that may say that the finding is resolved.
fn title(line: &Line, text: &str, tag: Option<Tag>) -> (String, String) {
    let offset = text.len() - tag.map_or(text, |tag| tag.rest).len();
    let mut rest = text[offset..].trim_start_matches([']', ')', '`', '.']);
    let mut remarks = String::new();
    if let Some((remark, after)) =
        rest.trim_start().strip_prefix('(').and_then(|inside| inside.split_once(')')).filter(|_| tag.is_some())
    {
        (remarks, rest) = (remark.to_owned(), after.trim_start_matches(']'));
    }
    let bold_end = inline::bold_lead(text).map(|(_, after)| text.len() - after.len());
    let in_bold = bold_end
        .and_then(|end| text.get(text.len() - rest.len()..end))
        .filter(|bold| bold.contains(char::is_alphanumeric));
    let title = match line.kind {
        Kind::Row => rest
            .split('|')
            .map(inline::title)
            .find(|cell| cell.contains(char::is_alphabetic) && Severity::of_section(cell).is_none())
            .unwrap_or_default(),
        _ => inline::title(
            in_bold
                .or_else(|| {
                    inline::bold_lead(rest.trim_start_matches([':', ' ', '-']))
                        .filter(|_| bold_end.is_none())
                        .map(|(bold, _)| bold)
                })
                .unwrap_or(rest),
        ),
    };
    // Only a word that stands apart is a status: `RESOLVED`, `— fixed.`, `[resolved]`; not "Fixed timeout is too short".
    let apart = rest.split(['—', '–', ':', '(', ')', '[', ']', '|', '.', ';', '*']).map(str::trim);
    let is_status = |clause: &&str| {
        let mut words = inline::words(clause);
        let first = words.next().unwrap_or_default();
        let is_alone = words.next().is_none_or(|next| {
            is_one_of(next, &["in", "by", "via", "since"]) && tag.is_some_and(|tag| tag.id.is_some())
        });
        is_one_of(first, &["not", "partially", "partly"])
            || (is_one_of(first, RESOLVED) && (is_alone || !first.contains(char::is_lowercase)))
    };
    let clauses: Vec<&str> = apart.filter(|clause| !clause.is_empty()).collect();
    let (first, last) =
        (clauses.first().copied(), clauses.last().copied().filter(|last| inline::words(last).count() == 1));
    remarks.extend(first.into_iter().chain(last).filter(is_status).flat_map(|clause| [" ", clause]));
    remarks.push_str(if text.starts_with("~~") { " withdrawn" } else { "" });
    (inline::shorten(&title, 300), remarks)
}

fn denies(status: &Wording) -> bool {
    status
        .find(&["not", "partial*", "partly", "still", "but", "incorrectly", "incompletely", "only", "t", "unresolved"])
        .is_some()
}

/// Whether a recapped finding is said to be open still, on its own line or the status line below it.
fn is_unresolved(lines: &[Placed], at: usize) -> bool {
    const OPEN: &[&str] = &[
        "not resolved",
        "not fixed",
        "not addressed",
        "unresolved",
        "unaddressed",
        "still open",
        "partially resolved",
        "partially fixed",
        "partially addressed",
    ];
    let below = lines[at + 1..]
        .iter()
        .take(3)
        .take_while(|next| next.line.heading().is_none() && Tag::leading(next.line.text()).is_none());
    let status =
        below.filter_map(|next| next.line.field()).find(|field| field.name == "status").map(|field| field.value);
    let clauses = lines[at].line.text().split(['—', '–', ':', '|', '(', '*']).chain(status);
    clauses.map(|clause| Wording::of(inline::prefix(clause, 60))).any(|clause| {
        OPEN.iter().any(|phrase| clause.opens_with(phrase) || clause.opens_with("still") && clause.has(phrase))
    })
}

/// "None.", "(none — all resolved)", "No critical issues."; but not "None of the tasks has a test".
fn says_none(text: &str) -> bool {
    let sentence = inline::undecorated(text).split(['.', '—', '–', ';', '(', ')', ',', ':']).next().unwrap_or_default();
    let sentence = sentence.split(" - ").flat_map(|part| part.split(" -- ")).next().unwrap_or(sentence);
    let label = inline::label(sentence);
    const FILLER: &[&str] = &[
        "found",
        "identified",
        "noted",
        "remain",
        "remaining",
        "remains",
        "new",
        "at",
        "in",
        "this",
        "round",
        "time",
        "to",
        "report",
        "issue",
        "issues",
        "finding",
        "findings",
        "concerns",
        "problems",
        "or",
        "and",
        "were",
        "are",
        "a",
        "raised",
        "open",
        "left",
    ];
    let mut words = label.split(' ').skip_while(|word| matches!(*word, "there" | "are" | "were"));
    words.next().is_some_and(|first| matches!(first, "none" | "no" | "nothing" | "n" | "nil" | "0"))
        && words.all(|word| FILLER.contains(&word) || Severity::of_word(word).is_some() || word.parse::<u32>().is_ok())
}

/// A table's first row and the dashes under it.
fn is_table_head(lines: &[Placed], at: usize) -> bool {
    let is_dashes =
        |placed: &Placed| placed.line.kind == Kind::Row && !placed.line.content.contains(char::is_alphanumeric);
    lines[at].line.kind == Kind::Row && lines[at..].iter().take(2).any(is_dashes)
}

/// Whether this paragraph opens its section and nothing set out as a finding follows it there.
fn stands_alone(lines: &[Placed], at: usize) -> bool {
    let mut rest = lines[at + 1..].iter().take_while(|next| !next.opens && next.role == lines[at].role);
    let is_plain = |line: &Line| {
        line.kind == Kind::Text && inline::bold_lead(line.content).is_none() && Tag::leading(line.content).is_none()
    };
    at > 0
        && lines[at - 1].opens
        && rest.all(|next| is_plain(next.line) || next.line.field().is_some_and(|field| PARTS.contains(&&*field.name)))
}
