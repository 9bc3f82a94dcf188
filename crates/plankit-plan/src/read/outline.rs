//! Where each task ends, and the parent and phase that it stands under.

use plankit_markdown::{Document, Line, inline};

use super::Entry;
use crate::dialect::{Dialect, Head};
use crate::id::Id;
use crate::{Phase, Task, concern, plan};

/// In a plan of headings, only these order the tasks below them.
const PHASES: &[&str] = &[
    "phase",
    "stage",
    "milestone",
    "wave",
    "tier",
    "fase",
    "etapa",
    "этап",
    "фаза",
    "阶段",
    "フェーズ",
];

pub(super) fn entries<'a>(doc: &Document<'a>, heads: Vec<Head<'a>>) -> Vec<Entry<'a>> {
    let limits: Vec<usize> = heads
        .iter()
        .skip(1)
        .map(|head| head.line.index())
        .chain([doc.lines.len()])
        .collect();
    let entry = |(head, limit): (Head<'a>, usize)| {
        let own = head.line.heading();
        let ends = |line: &&Line| {
            // One indented as deep as code is a part of a sample.
            let level = line
                .heading()
                .filter(|_| line.indent < head.line.indent.saturating_add(4));
            level.is_some_and(|level| {
                own.is_none_or(|own| level <= own) || concern::is_heading(line)
            })
        };
        let body = || {
            doc.lines[head.line.number..limit]
                .iter()
                .filter(|line| line.is_prose())
        };
        let end = body().find(ends).map_or(limit, Line::index);
        let inside = body()
            .take_while(|line| line.index() < end)
            .filter(|line| is_within(line, &head.line));
        let steps = inside
            .filter_map(Line::checkbox)
            .map(|(step, _)| step)
            .collect();
        Entry { head, end, steps }
    };
    heads.into_iter().zip(limits).map(entry).collect()
}

/// Whether `line` belongs to the task that `head` starts, and is not the next item of the same list.
pub(crate) fn is_within(line: &Line, head: &Line) -> bool {
    !head.is_item() || line.indent > head.indent
}

/// Sets each task's parent and phase.
pub(super) fn arrange(doc: &Document, dialect: &Dialect, entries: &[Entry], tasks: &mut [Task]) {
    let keys = plan::keys(tasks);
    let ids: Vec<Id> = tasks.iter().map(|task| Id::parse(&task.id)).collect();
    let (mut open, mut phase, mut seen): (Vec<usize>, Option<&Line>, usize) = (Vec::new(), None, 0);
    for (at, entry) in entries.iter().enumerate() {
        let line = &entry.head.line;
        for heading in doc.lines[seen..line.index()]
            .iter()
            .filter(|line| line.is_prose() && line.heading().is_some())
        {
            open.retain(|&task| {
                entries[task]
                    .head
                    .line
                    .heading()
                    .is_some_and(|own| Some(own) < heading.heading())
            });
            if dialect.is_list || is_phase(heading) {
                phase = Some(heading);
            } else if phase.is_some_and(|phase| heading.heading() <= phase.heading()) {
                phase = None;
            }
        }
        seen = entry.end;
        let holds = |&parent: &usize| {
            let (outer, numbered_under) =
                (&entries[parent].head.line, ids[at].extends(&ids[parent]));
            match (outer.heading(), line.heading()) {
                (Some(outer), Some(inner)) => outer < inner && numbered_under,
                (Some(_), None) => numbered_under || line.indent > 0,
                (None, Some(_)) => false,
                // Kiro leaves `2.1` flush with `2`, while `2a` and Spec Kit's `T013.1` are tasks slipped in after.
                (None, None) => {
                    line.indent > outer.indent.saturating_add(1)
                        || (numbered_under && ids[at].prefix.is_empty() && !ids[at].is_lettered())
                }
            }
        };
        while open.last().is_some_and(|parent| !holds(parent)) {
            open.pop();
        }
        tasks[at].parent = open.last().map(|&parent| keys[parent].clone());
        tasks[at].phase = phase.map(|phase| Phase {
            title: inline::title(inline::prefix(phase.content, 200)),
            line: phase.number,
        });
        open.push(at);
    }
}

pub(crate) fn is_phase(heading: &Line) -> bool {
    let label = inline::label(heading.content);
    label
        .split(' ')
        .take(2)
        .any(|word| PHASES.contains(&word.trim_end_matches(char::is_numeric)))
}
