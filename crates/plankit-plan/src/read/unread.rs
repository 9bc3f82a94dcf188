//! What a plan holds that was not read as a task, or that contradicts itself.

use plankit_markdown::{Document, Kind, Line, Note, Zone, inline};

use super::{Entry, outline};
use crate::dialect::{Mark, quoin};
use crate::id::{self, Id};
use crate::{Plan, concern};

/// The lines that may be open work. An open box that is only a checklist goes to `warnings` instead.
pub(super) fn lines(doc: &Document, entries: &[Entry], plan: &Plan, warnings: &mut Vec<Note>) -> Vec<Note> {
    let prefix = Id::parse(entries[0].head.id).prefix;
    let (first, last) = (entries[0].head.line.index(), entries[entries.len() - 1].end);
    let concerns = concern::section(doc).unwrap_or_default();
    let mut unread = Vec::new();
    let mut checklist = Vec::new();
    let mut upcoming = entries.iter().peekable();
    for line in doc.prose().filter(|line| line.kind != Kind::Blank) {
        while upcoming.next_if(|entry| entry.end <= line.index()).is_some() {}
        let head = upcoming.peek().map(|entry| &entry.head.line).filter(|head| head.number <= line.number);
        if head.is_some_and(|head| head.number == line.number) {
            continue;
        }
        let inside = head.is_some_and(|head| outline::is_within(line, head));
        let is_open = line.checkbox().is_some_and(|(checkbox, _)| !checkbox.is_ticked());
        if is_task_like(line, inside, &prefix, entries, plan) && !concerns.contains(&line.index()) {
            unread.push(Note::at(
                line.number,
                "this looks like an open task but is not read as one; write it like the others",
            ));
        } else if is_open
            && !inside
            && (first..last).contains(&line.index())
            && (head.is_some() || entries[0].head.line.is_item())
        {
            unread
                .push(Note::at(line.number, "this open box belongs to no task; give it an id, or indent it under one"));
        } else if is_open && !inside {
            checklist.push(line.number);
        }
    }
    if let [line, ..] = checklist[..] {
        let message = format!("{} open box(es) outside every task, the first here, are not counted", checklist.len());
        warnings.push(Note::at(line, message));
    }
    let is_hidden_work =
        |line: &&Line| line.zone == Zone::Code && line.checkbox().is_some_and(|(found, _)| !found.is_ticked());
    let mut hidden: Vec<usize> = doc.disputed.clone();
    hidden.extend(doc.notes.iter().filter_map(|note| note.line).flat_map(|line| broken_fence(doc, line)));
    hidden.sort_unstable();
    hidden.dedup();
    for line in hidden.iter().map(|&index| &doc.lines[index]).filter(is_hidden_work) {
        unread.push(Note::at(line.number, "a broken fence may be hiding this open box; mend the fence"));
    }
    unread
}

/// The line indexes from a broken fence to the next fence inside it.
fn broken_fence<'d>(doc: &'d Document, opener: usize) -> impl Iterator<Item = usize> + 'd {
    let is_plain =
        |line: &&Line| line.zone == Zone::Code && !line.content.starts_with("```") && !line.content.starts_with("~~~");
    doc.lines[opener..].iter().take_while(is_plain).map(Line::index)
}

/// Whether the line starts with an id of the plan's own kind that no task has, and is not marked done.
fn is_task_like(line: &Line, inside: bool, prefix: &str, entries: &[Entry], plan: &Plan) -> bool {
    let boxed = line.checkbox().map(|(checkbox, _)| checkbox.is_ticked());
    let stray_box = line.kind == Kind::Text
        && plankit_markdown::Checkbox::leading(line.content).is_some_and(|(found, _)| !found.is_ticked());
    let text = inline::undecorated(line.text());
    let word = text.get(..5).filter(|word| word.eq_ignore_ascii_case("task "));
    let Some((name, rest)) = id::split(&text[word.map_or(0, str::len)..]) else { return stray_box && !inside };
    let is_done = boxed == Some(true) || inline::prefix(line.content, 60).contains(['✓', '✅']);
    let titled = rest.trim_start_matches(['*', '`', ' ']).starts_with([':', '—', '–', '|']);
    let is_new = plan.named(name).is_empty();
    let shape = Id::parse(name);
    let is_open_task = if word.is_some() {
        is_new && (line.heading().is_some() || titled) && !entries[0].head.line.is_item()
    } else if shape.prefix != prefix {
        boxed.is_some() && !inside && (shape.prefix == "T" || (shape.prefix.is_empty() && name.contains('.')))
    } else if prefix.is_empty() {
        let is_sibling = line.is_item() && !inside && entries[0].head.line.is_item() && name.contains('.');
        stray_box || (is_new && is_sibling) || (boxed.is_some() && !inside && name.contains('.'))
    } else {
        let among_tasks = (entries[0].head.line.index()..entries[entries.len() - 1].end).contains(&line.index());
        let is_row = (titled || (line.kind != Kind::Text && among_tasks)) && !rest.starts_with('-');
        stray_box || (!inside && is_new && is_row) || (boxed.is_some() && is_new)
    };
    is_open_task && !is_done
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
