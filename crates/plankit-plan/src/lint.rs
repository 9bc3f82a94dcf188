//! The smoke gate: is each task specific enough to hand to an agent?

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Line, Note};
use serde::Serialize;

use crate::{Graph, Source, path};

#[rustfmt::skip]
const ACCEPTANCE: &[&str] = &[
    "done when", "expect*", "acceptance", "verif*", "success criteria", "definition of done", "ac", "预期*", "期望*",
    "验收*", "验证*",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    Tbd,
    NoFiles,
    NoAcceptance,
}

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub line: usize,
    pub task: Option<String>,
    pub message: String,
}

impl Source<'_> {
    /// The cycle or the unknown dependency that would keep the plan from running.
    pub fn fault_in_order(&self) -> Option<Note> {
        Graph::pending(&self.plan).err()
    }

    pub fn lint(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut report = |kind, line, task: Option<usize>, message: String| {
            problems.push(Problem {
                kind,
                line,
                task: task.map(|task| self.plan.key(task).to_owned()),
                message,
            });
        };
        // The summary quotes the critics, who may have complained of a TBD that is gone.
        let summary = self.doc.section("convergence summary").unwrap_or_default();
        let is_summary = |line: &Line| {
            summary.contains(&line.index()) && line.number < self.entries[0].head.line.number
        };
        for line in self
            .doc
            .prose()
            .filter(|line| !is_summary(line) && has_tbd(line.content))
        {
            let task = self
                .entries
                .partition_point(|entry| entry.head.line.number <= line.number)
                .checked_sub(1);
            let task = task.filter(|&task| line.index() < self.entries[task].end);
            if task.is_some_and(|task| self.plan.is_skipped(task)) {
                continue;
            }
            report(
                ProblemKind::Tbd,
                line.number,
                task,
                "a TBD is left here; decide it before the plan runs".to_owned(),
            );
        }
        for (at, task) in self
            .plan
            .tasks
            .iter()
            .enumerate()
            .filter(|&(at, _)| self.plan.is_leaf(at) && !self.plan.is_skipped(at))
        {
            let prose = || {
                self.entries[at]
                    .lines(&self.doc)
                    .iter()
                    .filter(|line| line.is_prose())
            };
            if task.files.is_empty() && prose().all(|line| path::mentions(line.content).is_empty())
            {
                report(
                    ProblemKind::NoFiles,
                    task.line,
                    Some(at),
                    format!("task {} names no file; add `Files:`", task.id),
                );
            }
            if !prose().any(|line| states_acceptance(line, line.number == task.line)) {
                let message = format!(
                    "task {} has no acceptance criterion; add `Done when:` or `Expected:`",
                    task.id
                );
                report(ProblemKind::NoAcceptance, task.line, Some(at), message);
            }
        }
        problems.sort_by_key(|problem| problem.line);
        problems
    }
}

/// Whether the line leaves something undecided. "No TBDs remain" does not.
fn has_tbd(text: &str) -> bool {
    let is_lone = |piece: &inline::Piece| !piece.is_code || piece.text.eq_ignore_ascii_case("tbd");
    let mut wordings = inline::pieces(inline::uncommented(text))
        .filter(is_lone)
        .map(|piece| Wording::of(piece.text));
    wordings.any(|wording| {
        wording
            .find(&["tbd", "to be determined", "to be decided"])
            .is_some()
    }) && !Wording::of(text).has("no tbd")
}

/// Whether a clause of the line opens with one of the words. In a title, "Verify the token" is the work itself.
fn states_acceptance(line: &Line, is_title: bool) -> bool {
    let clauses = line
        .text()
        .split_inclusive([':', '：', '—', ';', '.', ',', '(']);
    clauses
        .map(|clause| {
            (
                Wording::of(inline::prefix(clause, 200)),
                clause.ends_with([':', '：']),
            )
        })
        .any(|(wording, is_label)| {
            let opens =
                |phrase: &&str| wording.opens_with(phrase) && !(is_title && *phrase == "verif*");
            ACCEPTANCE.iter().any(opens) || (is_label && wording.find(ACCEPTANCE).is_some())
        })
}
