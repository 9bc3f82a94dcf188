//! Setting the mark that decides a task.

use plankit_markdown::{Checkbox, Edits, Note, inline};

use crate::dialect::{Mark, quoin};
use crate::{Source, set_aside};

impl Source<'_> {
    /// The text with these tasks done, or open.
    pub fn set_done(&self, tasks: &[usize], done: bool) -> Result<String, Note> {
        self.set_marks(tasks, done, false)
    }

    /// Either way, the tasks lose the note of a `skip` or a `block`.
    pub(crate) fn set_marks(
        &self,
        tasks: &[usize],
        done: bool,
        with_steps: bool,
    ) -> Result<String, Note> {
        let mut edits = Edits::new(&self.doc);
        for entry in tasks.iter().map(|&task| &self.entries[task]) {
            let content = entry.head.line.content;
            match &entry.head.mark {
                Mark::Box(checkbox) => set_box(&mut edits, *checkbox, done),
                Mark::Steps if entry.steps.is_empty() && done => {
                    edits.insert_after(inline::uncommented(content), "  - [x]")
                }
                Mark::Steps => entry
                    .steps
                    .iter()
                    .for_each(|step| set_box(&mut edits, *step, done)),
                Mark::Glyphs(marks) if marks.is_empty() && done => {
                    edits.insert_before(
                        content
                            .trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c)),
                        "✓ ",
                    );
                }
                Mark::Glyphs(marks) => {
                    for &mark in marks.iter().filter(|mark| quoin::is_done(mark) != done) {
                        if quoin::is_glyph(mark) {
                            edits.replace(mark, if done { "✓" } else { "⏳" });
                        } else {
                            set_box(&mut edits, Checkbox { mark }, done);
                        }
                    }
                }
            }
            for step in entry.steps.iter().filter(|_| with_steps) {
                set_box(&mut edits, *step, done);
            }
            set_aside::remove_note(&mut edits, &entry.head.line);
        }
        let edited = edits.apply();
        self.confirm(&edited, tasks, done)?;
        Ok(edited)
    }

    /// The text with one step of a task, counted from 1, ticked or open.
    pub fn set_step(&self, task: usize, step: usize, done: bool) -> Result<String, Note> {
        let steps = &self.entries[task].steps;
        let checkbox = step
            .checked_sub(1)
            .and_then(|index| steps.get(index))
            .ok_or_else(|| {
                let message = format!(
                    "task {} has {} step(s), counted from 1, and no step {step}",
                    self.plan.key(task),
                    steps.len()
                );
                Note::at(self.plan.tasks[task].line, message)
            })?;
        let mut edits = Edits::new(&self.doc);
        set_box(&mut edits, *checkbox, done);
        Ok(edits.apply())
    }

    /// Reads the edit back, so that a tick which would not count, or would change another task, is never stored.
    fn confirm(&self, edited: &str, tasks: &[usize], done: bool) -> Result<(), Note> {
        let mut expected: Vec<(&str, bool)> = self
            .plan
            .tasks
            .iter()
            .map(|task| (&*task.id, task.done))
            .collect();
        tasks.iter().for_each(|&task| expected[task].1 = done);
        if Source::states(edited, self.given)
            .iter()
            .map(|(id, done)| (&**id, *done))
            .eq(expected)
        {
            return Ok(());
        }
        let line = tasks.first().map(|&task| self.plan.tasks[task].line);
        Err(Note {
            line,
            message:
                "the edited plan would not read back as intended; simplify this task's first line"
                    .to_owned(),
        })
    }
}

fn set_box(edits: &mut Edits, checkbox: Checkbox, done: bool) {
    if checkbox.is_ticked() != done || checkbox.is_odd() {
        edits.replace(checkbox.mark, if done { "x" } else { " " });
    }
}
