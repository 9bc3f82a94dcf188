//! The note that `skip` and `block` put at the end of a task's first line: ` (SKIPPED: reason)`.

use plankit_markdown::{Document, Edits, Line, Note, inline};

use crate::{Source, State};

const OPENERS: [(&str, State); 2] = [
    (" (SKIPPED: ", State::Skipped),
    (" (BLOCKED: ", State::Blocked),
];

pub(crate) struct StateNote<'a> {
    pub state: State,
    pub reason: &'a str,
    whole: &'a str,
}

/// The note that a line ends with.
pub(crate) fn note<'a>(line: &Line<'a>) -> Option<StateNote<'a>> {
    let text = line.raw.trim_end();
    let inside = text.strip_suffix(')')?;
    let found = OPENERS
        .iter()
        .filter_map(|(opener, state)| Some((inside.find(opener)?, opener, state)));
    let (at, opener, &state) = found.min_by_key(|&(at, ..)| at)?;
    let reason = &inside[at + opener.len()..];
    is_balanced(reason).then_some(StateNote {
        state,
        reason,
        whole: &text[at..],
    })
}

fn is_balanced(text: &str) -> bool {
    let mut depth = 0usize;
    for c in text.chars() {
        match c {
            '(' => depth += 1,
            ')' if depth == 0 => return false,
            ')' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

/// Cuts the notes from the lines' content, so that no reader takes a reason for a path or an order.
pub(crate) fn hide_notes(doc: &mut Document) {
    for line in doc.lines.iter_mut().filter(|line| line.is_prose()) {
        if let Some(content) = note(line).and_then(|note| line.content.strip_suffix(note.whole)) {
            line.content = content;
        }
    }
}

pub(crate) fn remove_note(edits: &mut Edits, line: &Line) {
    if let Some(note) = note(line) {
        edits.replace(note.whole, "");
    }
}

impl Source<'_> {
    /// The text with an open task marked as skipped or blocked.
    pub fn set_aside(&self, task: usize, state: State, reason: &str) -> Result<String, Note> {
        let line = &self.entries[task].head.line;
        let refuse = |message: &str| Err(Note::at(line.number, message));
        let Some((opener, _)) = OPENERS.iter().find(|(_, marked)| *marked == state) else {
            return refuse("a task can be set aside only as skipped or blocked");
        };
        if self.plan.tasks[task].done {
            return refuse("this task is done; untick it first");
        }
        let mut reason = inline::one_line(reason).replace("<!--", "<!-");
        if reason.is_empty() {
            return refuse("the reason is empty; say why");
        }
        if !is_balanced(&reason) {
            reason = reason.replace('(', "[").replace(')', "]");
        }
        let text = line.raw.trim_end();
        let old = note(line).map_or(&text[text.len()..], |note| note.whole);
        let mut edits = Edits::new(&self.doc);
        edits.replace(old, format!("{opener}{reason})"));
        let edited = edits.apply();

        let reread = Source::read(&edited, self.given)?.plan;
        let is_same_plan = reread.tasks.len() == self.plan.tasks.len();
        match is_same_plan && reread.standing(task).state == state {
            true => Ok(edited),
            false => refuse("another mark on this task would overrule the note; remove it first"),
        }
    }
}
