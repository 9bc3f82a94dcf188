//! One task's Markdown, for the agent that will do it.

use std::ops::Range;

use plankit_markdown::{Kind, Line, Note, inline};

use crate::Source;

/// Sections that hold for every task even if they stand after the last.
const CONTEXT: &[&str] = &[
    "goal",
    "goals",
    "objective",
    "constraints",
    "architecture",
    "tech stack",
    "目标",
    "架构",
    "约束",
];
/// The most bytes of the plan's opening that a brief quotes.
const LONGEST_OPENING: usize = 16_000;

impl Source<'_> {
    /// The task's own lines, without the blank lines and rules that end them.
    pub fn show(&self, task: usize) -> &str {
        self.trimmed(self.entries[task].lines(&self.doc))
    }

    /// All that stands before the first task, then the task under its phase and its parents.
    pub fn show_with_context(&self, task: usize) -> String {
        let opening = self.opening();
        let mut parts = vec![&*opening];
        parts.extend(self.closing_context());
        parts.extend(
            self.phase_opening(task)
                .map(|lines| self.trimmed(&self.doc.lines[lines])),
        );
        let mut family: Vec<usize> = self.plan.ancestors(task).collect();
        family.reverse();
        parts.extend(family.into_iter().chain([task]).map(|task| self.show(task)));

        let newline = self.doc.newline();
        let parts = parts.into_iter().map(str::trim_end);
        let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
        parts.join(&newline.repeat(2)) + newline
    }

    /// The lines before the first task and its phase.
    fn opening(&self) -> String {
        let first_task = self.entries[0].head.line.index();
        let end = self
            .phase_opening(0)
            .map_or(first_task, |lines| lines.start);
        let lines = &self.doc.lines[..end];
        let kept = lines.partition_point(|line| self.doc.span(line.raw).end <= LONGEST_OPENING);
        let text = self.trimmed(&lines[..kept]);
        if kept == end {
            return text.to_owned();
        }
        let first_cut = kept + 1;
        format!("{text}\n[Lines {first_cut} to {end} of the plan are left out; read them there.]")
    }

    fn closing_context(&self) -> Vec<&str> {
        let mut next = self.entries[self.entries.len() - 1].end;
        let mut sections = Vec::new();
        for heading in self.doc.headings() {
            if heading.index() >= next && is_context(heading) {
                let section = self.doc.section_at(heading);
                next = section.end;
                sections.push(self.trimmed(&self.doc.lines[section]));
            }
        }
        sections
    }

    /// The lines from the heading of the task's phase to the phase's first task.
    fn phase_opening(&self, task: usize) -> Option<Range<usize>> {
        let start = self.plan.tasks[task].phase.as_ref()?.line - 1;
        let entries = &self.entries;
        let first = entries.partition_point(|entry| entry.head.line.index() < start);
        // The plan's title may be its only phase.
        let is_title = self.doc.lines[start].heading() == Some(1) && first == 0;
        (!is_title).then(|| start..entries[first].head.line.index())
    }

    fn trimmed(&self, lines: &[Line]) -> &str {
        let is_filled = |line: &&Line| !matches!(line.kind, Kind::Blank | Kind::Rule);
        match lines.iter().rfind(is_filled) {
            Some(last) => self.doc.slice(lines[0].index()..last.number),
            None => "",
        }
    }

    /// The warnings that concern these tasks, or the file as a whole.
    pub fn warnings_about(&self, tasks: &[usize]) -> Vec<Note> {
        let mut warnings = self.warnings.clone();
        warnings.retain(|note| {
            let mut entries = tasks.iter().map(|&task| &self.entries[task]);
            note.line.is_none_or(|line| {
                entries.any(|entry| (entry.head.line.number..=entry.end).contains(&line))
            })
        });
        warnings
    }
}

fn is_context(heading: &Line) -> bool {
    let name = inline::label(heading.content);
    let mut words = CONTEXT.iter();
    words.any(|word| inline::starts_with_phrase(&name, word) || name.ends_with(word))
}
