//! One task's Markdown, for the agent that will do it.

use plankit_markdown::{Kind, Line, inline};

use crate::Source;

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

impl Source<'_> {
    /// The task's own lines, without the blank lines and rules that end them.
    pub fn show(&self, task: usize) -> &str {
        self.trimmed(self.entries[task].lines(&self.doc))
    }

    /// The plan's title, goal and constraints, then the task under its phase and its parents.
    pub fn show_with_context(&self, task: usize) -> String {
        let (doc, first, last) = (
            &self.doc,
            self.entries[0].head.line.index(),
            self.entries[self.entries.len() - 1].end,
        );
        let (mut parts, mut next) = (Vec::new(), 0);
        for line in doc
            .prose()
            .filter(|line| !(first..last).contains(&line.index()))
        {
            let is_context = |name: &str| {
                CONTEXT
                    .iter()
                    .any(|word| inline::starts_with_phrase(name, word) || name.ends_with(word))
            };
            let limit = if line.index() < first {
                first
            } else {
                doc.lines.len()
            };
            let end = match line.heading() {
                _ if line.index() < next => continue,
                Some(1) if parts.is_empty() => line.number,
                _ if !line.field().is_some_and(|field| is_context(&field.name)) => continue,
                Some(_) => doc.section_at(line).end,
                None => {
                    let goes_on = |next: &&Line| {
                        next.is_item() || (next.kind == Kind::Text && next.field().is_none())
                    };
                    let gap = usize::from(line.field().is_some_and(|field| field.value.is_empty()));
                    line.number
                        + gap
                        + doc
                            .lines
                            .iter()
                            .skip(line.number + gap)
                            .take_while(goes_on)
                            .count()
                }
            };
            next = end.min(limit);
            parts.push(self.trimmed(&doc.lines[line.index()..next]));
        }
        let phase = self.plan.tasks[task]
            .phase
            .as_ref()
            .map(|phase| phase.line - 1)
            .filter(|&start| doc.lines[start].heading() > Some(1));
        parts.extend(phase.map(|start| {
            let opening = self
                .entries
                .partition_point(|entry| entry.head.line.index() < start);
            self.trimmed(&doc.lines[start..self.entries[opening].head.line.index()])
        }));
        let mut family: Vec<usize> = self.plan.ancestors(task).collect();
        family.reverse();
        parts.extend(family.into_iter().chain([task]).map(|task| self.show(task)));
        parts
            .iter()
            .map(|part| part.trim_end())
            .collect::<Vec<_>>()
            .join(&doc.newline().repeat(2))
            + doc.newline()
    }

    fn trimmed(&self, lines: &[Line]) -> &str {
        let last = lines
            .iter()
            .rfind(|line| !matches!(line.kind, Kind::Blank | Kind::Rule))
            .unwrap_or(&lines[0]);
        self.doc.slice(lines[0].index()..last.number)
    }
}
