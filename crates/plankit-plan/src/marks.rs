//! A task's marks as a whole: saving them, and putting them back when a tick does not count.

use plankit_markdown::{Checkbox, Edits, Note};

use crate::Source;
use crate::dialect::{Mark, quoin};

impl<'a> Source<'a> {
    /// The text of each of the task's steps, without its box.
    pub fn step_texts(&self, task: usize) -> Vec<String> {
        let steps = self.entries[task].steps.iter();
        steps.map(|step| self.line_of(step).to_owned()).collect()
    }

    fn line_of(&self, step: &Checkbox) -> &'a str {
        let (doc, at) = (&self.doc, self.doc.span(step.mark).start);
        let after = doc
            .lines
            .partition_point(|line| doc.span(line.raw).start <= at);
        doc.lines[after - 1].text()
    }

    /// The task's own marks, and then each step's, as they are written.
    pub fn marks(&self, task: usize) -> Vec<String> {
        let marks = self.mark_slices(task).into_iter();
        marks.map(str::to_owned).collect()
    }

    fn mark_slices(&self, task: usize) -> Vec<&'a str> {
        let entry = &self.entries[task];
        let mut marks = match &entry.head.mark {
            Mark::Box(checkbox) => vec![checkbox.mark],
            Mark::Glyphs(marks) => marks.clone(),
            Mark::Steps => Vec::new(),
        };
        marks.extend(entry.steps.iter().map(|step| step.mark));
        marks
    }

    /// The text without the ticks that these open tasks have gained since their marks were saved.
    ///
    /// If a task's marks no longer line up with the saved ones, or it would still be done, all its
    /// ticks are cleared.
    pub fn restore_marks(&self, saved: &[(usize, Vec<String>)]) -> Result<String, Note> {
        let mut edits = Edits::new(&self.doc);
        for (task, saved) in saved {
            let marks = self.mark_slices(*task);
            let lines_up = marks.len() == saved.len();
            for (place, mark) in marks.iter().enumerate().filter(|(_, m)| quoin::is_done(m)) {
                match lines_up {
                    true if quoin::is_done(&saved[place]) => {}
                    true => edits.replace(mark, &saved[place]),
                    false => edits.replace(mark, if quoin::is_glyph(mark) { "⏳" } else { " " }),
                }
            }
        }
        let edited = edits.apply();
        let reread = Source::read(&edited, self.given)?;
        let mut still_done: Vec<usize> = saved.iter().map(|(task, _)| *task).collect();
        still_done.retain(|&task| reread.plan.tasks.get(task).is_some_and(|task| task.done));
        match still_done.is_empty() {
            true => Ok(edited.clone()),
            false => reread.set_done(&still_done, false),
        }
    }

    /// The text with these tasks done, and their steps ticked too.
    pub fn complete(&self, tasks: &[usize]) -> Result<String, Note> {
        self.set_marks(tasks, true, true)
    }
}
