//! What a plan holds that was not read as a task, or that contradicts itself.

use std::collections::BTreeSet;
use std::ops::Range;

use plankit_markdown::{Checkbox, Document, Kind, Line, Note, Zone, inline};

use super::{Entry, outline};
use crate::dialect::{Mark, quoin};
use crate::id::{self, Id};
use crate::{Plan, concern};

/// The lines that may be open work. An open box that is only a checklist goes to `warnings` instead.
pub(super) fn lines(doc: &Document, entries: &[Entry], plan: &Plan, warnings: &mut Vec<Note>) -> Vec<Note> {
    let tasks = Tasks {
        plan,
        prefix: Id::parse(entries[0].head.id).prefix,
        are_items: entries[0].head.line.is_item(),
        span: entries[0].head.line.index()..entries[entries.len() - 1].end,
    };
    let concerns = concern::section(doc).unwrap_or_default();
    let (mut unread, mut checklist) = (Vec::new(), Vec::new());
    let mut upcoming = entries.iter().peekable();
    for line in doc.prose().filter(|line| line.kind != Kind::Blank) {
        while upcoming.next_if(|entry| entry.end <= line.index()).is_some() {}
        let head = upcoming.peek().map(|entry| &entry.head.line).filter(|head| head.number <= line.number);
        if head.is_some_and(|head| head.number == line.number) {
            continue;
        }
        let inside = head.is_some_and(|head| outline::is_within(line, head));
        let is_loose_box = !inside && has_open_box(line);
        if tasks.resemble(line, inside) && !concerns.contains(&line.index()) {
            let message = "this looks like an open task but is not read as one; write it like the others";
            unread.push(Note::at(line.number, message));
        } else if is_loose_box && tasks.span.contains(&line.index()) && (head.is_some() || tasks.are_items) {
            let message = "this open box belongs to no task; give it an id, or indent it under one";
            unread.push(Note::at(line.number, message));
        } else if is_loose_box {
            checklist.push(line.number);
        }
    }
    if let [line, ..] = checklist[..] {
        let message = format!("{} open box(es) outside every task, the first here, are not counted", checklist.len());
        warnings.push(Note::at(line, message));
    }
    unread.extend(behind_broken_fences(doc));
    unread.sort_by_key(|note| note.line);
    unread
}

fn has_open_box(line: &Line) -> bool {
    line.checkbox().is_some_and(|(checkbox, _)| !checkbox.is_ticked())
}

/// The open boxes that are code in only one reading, or stand between a broken fence and the next fence inside it.
fn behind_broken_fences(doc: &Document) -> Vec<Note> {
    let is_plain_code =
        |line: &&Line| line.zone == Zone::Code && !line.content.starts_with("```") && !line.content.starts_with("~~~");
    let after = |opener: usize| doc.lines[opener..].iter().take_while(is_plain_code).map(Line::index);
    let doubtful = doc.notes.iter().filter_map(|note| note.line).flat_map(after).chain(doc.disputed.iter().copied());
    let is_hidden = |&index: &usize| doc.lines[index].zone == Zone::Code && has_open_box(&doc.lines[index]);
    let hidden: BTreeSet<usize> = doubtful.filter(is_hidden).collect();
    let note = |index| Note::at(index + 1, "a broken fence may be hiding this open box; mend the fence");
    hidden.into_iter().map(note).collect()
}

/// How the tasks that were read are written.
struct Tasks<'p> {
    plan: &'p Plan,
    /// The letters that their ids start with.
    prefix: String,
    /// They are list items, and not headings.
    are_items: bool,
    /// The line indexes from the first task to the end of the last.
    span: Range<usize>,
}

impl Tasks<'_> {
    /// Whether a line that was not read as a task looks like an open one. `inside` says that a task holds it.
    fn resemble(&self, line: &Line, inside: bool) -> bool {
        let lacks_marker =
            line.kind == Kind::Text && Checkbox::leading(line.content).is_some_and(|(found, _)| !found.is_ticked());
        let text = inline::undecorated(line.text());
        let word = text.get(..5).filter(|word| word.eq_ignore_ascii_case("task "));
        let Some((name, rest)) = id::split(&text[word.map_or(0, str::len)..]) else { return lacks_marker && !inside };
        let (is_boxed, is_new) = (line.checkbox().is_some(), self.plan.named(name).is_empty());
        if (is_boxed && !has_open_box(line)) || inline::prefix(line.content, 60).contains(['✓', '✅']) {
            return false;
        }
        let is_titled = rest.trim_start_matches(['*', '`', ' ']).starts_with([':', '—', '–', '|']);
        let (prefix, is_dotted) = (Id::parse(name).prefix, name.contains('.'));
        if word.is_some() {
            // `**Task 4: Name**` among headings.
            is_new && (line.heading().is_some() || is_titled) && !self.are_items
        } else if prefix != self.prefix {
            // A box with an id of another dialect.
            is_boxed && !inside && (prefix == "T" || (prefix.is_empty() && is_dotted))
        } else if prefix.is_empty() {
            // `- 2.3 Name` among boxes, or `- [ ] 2.3 Name` among headings.
            lacks_marker || (is_dotted && !inside && (is_boxed || (is_new && line.is_item() && self.are_items)))
        } else {
            // `T009: Name` with no box, or in a table.
            let is_set_out = is_titled || (line.kind != Kind::Text && self.span.contains(&line.index()));
            lacks_marker || (is_new && (is_boxed || (!inside && is_set_out && !rest.starts_with('-'))))
        }
    }
}

/// Odd marks, repeated ids, and ticks that disagree.
pub(super) fn oddities(doc: &Document, entries: &[Entry], plan: &Plan) -> Vec<Note> {
    let mut notes = Vec::new();
    for (at, (entry, task)) in entries.iter().zip(&plan.tasks).enumerate() {
        let mut warn = |line, message| notes.push(Note::at(line, message));
        let boxes = entry.lines(doc).iter().filter(|line| line.is_prose()).filter_map(|line| match entry.head.mark {
            Mark::Box(own) if line.number == task.line => Some((line.number, own)),
            _ => line.checkbox().map(|(checkbox, _)| (line.number, checkbox)),
        });
        for (line, odd) in boxes.filter(|(_, found)| found.is_odd() && !(task.done && quoin::is_glyph(found.mark))) {
            warn(line, format!("the mark [{}] counts as not done; write [x] once it is", odd.mark));
        }
        if let Mark::Glyphs(marks) = &entry.head.mark
            && !task.done
            && marks.iter().any(|mark| quoin::is_done(mark))
        {
            warn(task.line, format!("the marks of task {} disagree, so it counts as not done", task.id));
        }
        if plan.key(at) != task.id {
            warn(task.line, format!("the id {} is repeated; renumber it, or call this task {}", task.id, plan.key(at)));
        }
        if let Some(parent) = plan.parent(at).filter(|&parent| plan.tasks[parent].done && !task.done) {
            let message = format!("task {} is ticked, but its child {} is open", plan.key(parent), plan.key(at));
            warn(plan.tasks[parent].line, message);
        }
    }
    notes
}
