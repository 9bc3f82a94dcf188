//! From Markdown to a [`Plan`].

pub(crate) mod outline;
mod recover;
mod tags;
mod unread;

use plankit_markdown::{Checkbox, Document, Line, Note, inline};

use crate::dialect::{DIALECTS, Dialect, Head, Mark, quoin};
use crate::plan::{self, Plan};
use crate::{Concern, Tally, Task, concern, set_aside};

/// How much of a plan is worked out. Each level costs more than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// The tasks, and where each stands.
    States,
    /// Also their files, and the dependencies that the plan declares.
    Declared,
    /// Also what each task uses of another's.
    #[default]
    Inferred,
}

/// A plan together with the text that it was read from, which edits need.
#[derive(Debug)]
pub struct Source<'a> {
    pub plan: Plan,
    pub dialect: &'static Dialect,
    pub concerns: Vec<Concern>,
    pub warnings: Vec<Note>,
    /// Lines that may be open work but were not read as a task or a step. They are among the warnings too.
    pub unread: Vec<Note>,
    /// The dialect, if the caller chose it.
    pub(crate) given: Option<&'static Dialect>,
    pub(crate) doc: Document<'a>,
    pub(crate) entries: Vec<Entry<'a>>,
}

/// Where a task stands in the text.
#[derive(Debug)]
pub(crate) struct Entry<'a> {
    pub head: Head<'a>,
    /// The index of the line after its last.
    pub end: usize,
    pub steps: Vec<Checkbox<'a>>,
}

impl<'a> Entry<'a> {
    pub fn lines<'d>(&self, doc: &'d Document<'a>) -> &'d [Line<'a>] {
        &doc.lines[self.head.line.index()..self.end]
    }

    fn is_done(&self) -> bool {
        match &self.head.mark {
            Mark::Box(checkbox) => checkbox.is_ticked(),
            Mark::Steps => !self.steps.is_empty() && self.steps.iter().all(|step| step.is_ticked()),
            Mark::Glyphs(marks) => {
                !marks.is_empty() && marks.iter().all(|mark| quoin::is_done(mark))
            }
        }
    }
}

impl<'a> Source<'a> {
    /// Reads a plan in the `given` dialect, or in the first that fits. A text with no task is refused.
    pub fn read(text: &'a str, given: Option<&'static Dialect>) -> Result<Self, Note> {
        let mut doc = Document::commonmark(text);
        set_aside::hide_notes(&mut doc);
        let (dialect, candidates) = choose(&mut doc, given)?;
        let mut warnings = doc.notes.clone();
        let (heads, mut unread) = recover::real_heads(&mut doc, candidates, &mut warnings);
        plan::check_count(heads.len())?;

        let entries = outline::entries(&doc, heads);
        let mut tasks: Vec<Task> = entries
            .iter()
            .zip(1..)
            .map(|(entry, position)| task(entry, position))
            .collect();
        outline::arrange(&doc, dialect, &entries, &mut tasks);
        let standings = entries.iter().map(|entry| tags::standing(&doc, entry));
        let mut plan = Plan::new(tasks)?.with_standings(standings);

        crate::infer::read(
            &doc,
            dialect,
            &entries,
            Depth::Inferred,
            &mut plan,
            &mut warnings,
        )?;
        unread.extend(unread::lines(&doc, &entries, &plan, &mut warnings));
        warnings.extend(unread::oddities(&doc, &entries, &plan));
        warnings.extend(unread.iter().cloned());
        warnings.sort_by_key(|note| note.line);
        Ok(Self {
            concerns: concern::read(&doc),
            plan,
            dialect,
            warnings,
            unread,
            given,
            doc,
            entries,
        })
    }

    /// Each task's id and whether it is done, without the work of a full reading.
    pub(crate) fn states(text: &str, given: Option<&'static Dialect>) -> Vec<(String, bool)> {
        let mut doc = Document::commonmark(text);
        set_aside::hide_notes(&mut doc);
        let candidates = choose(&mut doc, given)
            .map(|(_, heads)| heads)
            .unwrap_or_default();
        let (heads, _) = recover::real_heads(&mut doc, candidates, &mut Vec::new());
        let tasks = outline::entries(&doc, heads)
            .into_iter()
            .zip(1..)
            .map(|(entry, position)| task(&entry, position));
        tasks.map(|task| (task.id, task.done)).collect()
    }

    /// The task's own lines, without its code blocks.
    pub(crate) fn prose_of(&self, task: usize) -> Vec<&Line<'a>> {
        let lines = self.entries[task].lines(&self.doc).iter();
        lines.filter(|line| line.is_prose()).collect()
    }

    /// Every task's own box and step boxes.
    pub fn boxes(&self) -> Tally {
        let own =
            |entry: &Entry| (!matches!(entry.head.mark, Mark::Steps)).then(|| entry.is_done());
        self.entries
            .iter()
            .flat_map(|entry| {
                entry
                    .steps
                    .iter()
                    .map(|step| step.is_ticked())
                    .chain(own(entry))
            })
            .collect()
    }

    /// What keeps the plan from being finished, besides its pending tasks.
    pub fn doubts(&self) -> Vec<Note> {
        let concerns = self
            .concerns
            .iter()
            .filter(|concern| concern.is_blocking())
            .map(Concern::note);
        self.unread.iter().cloned().chain(concerns).collect()
    }

    /// Every task is done, and nothing casts doubt on that.
    pub fn is_complete(&self) -> bool {
        self.plan.pending().is_empty() && self.doubts().is_empty()
    }
}

fn choose<'a>(
    doc: &mut Document<'a>,
    given: Option<&'static Dialect>,
) -> Result<(&'static Dialect, Vec<Head<'a>>), Note> {
    let attempt = |doc: &Document<'a>| {
        given
            .map_or(DIALECTS, std::slice::from_ref)
            .iter()
            .find_map(|dialect| {
                let heads = (dialect.heads)(doc);
                let visible: Vec<Head> = heads
                    .iter()
                    .filter(|head| head.line.is_prose())
                    .cloned()
                    .collect();
                (!visible.is_empty() && (given.is_some() || (dialect.fits)(doc, &visible)))
                    .then_some((dialect, heads))
            })
    };
    // A fence that breaks before the first task hides them all.
    let found = attempt(doc).or_else(|| {
        doc.pair_fences(&[]);
        attempt(doc)
    });
    found.ok_or_else(|| match given {
        Some(dialect) => Note::new(format!(
            "no task found in the {} dialect; let it be detected",
            dialect.name
        )),
        None => plan::no_task(),
    })
}

fn task(entry: &Entry, position: usize) -> Task {
    let Head { line, id, rest, .. } = &entry.head;
    Task {
        id: if id.is_empty() {
            position.to_string()
        } else {
            (*id).to_owned()
        },
        title: inline::title(without_tags(rest)),
        line: line.number,
        done: entry.is_done(),
        steps: entry.steps.iter().map(|step| step.is_ticked()).collect(),
        ..Task::default()
    }
}

/// Skips a leading `[P]`, `(P)` or `[US1]`.
fn without_tags(mut text: &str) -> &str {
    loop {
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == ':');
        let tag = start.strip_prefix('[').and_then(|tag| {
            inline::prefix(tag, 16)
                .find(']')
                .map(|end| tag.split_at(end + 1))
        });
        match tag.filter(|(tag, rest)| {
            !tag.contains(char::is_whitespace) && rest.starts_with([' ', '\u{a0}', '[', ':'])
        }) {
            Some((_, rest)) => text = rest,
            None if start.starts_with("(P)") => text = &start[3..],
            None => return text,
        }
    }
}
