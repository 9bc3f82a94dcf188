//! References to tasks in running text: `T003`, `Tasks 1–4 and 7`.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use plankit_markdown::Note;
use plankit_markdown::inline::{self, is_one_of};

use super::fields;
use crate::Plan;
use crate::id::{self, Id};

/// Ranges let a short plan declare a dependency for every pair of tasks.
const MOST_DEPENDENCIES: usize = 500_000;

const TASK: &[&str] = &[
    "task",
    "tasks",
    "任务",
    "タスク",
    "tarea",
    "tareas",
    "tâche",
    "aufgabe",
    "задача",
];
/// What follows one of these is a remark, and not a dependency.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "alongside", "beside", "parallel", "concurrently", "independent", "independently", "blocks", "unblocks",
    "before", "not", "unlike", "can", "may",
];

pub(super) fn check_total(dependencies: usize) -> Result<(), Note> {
    let message =
        "more dependencies than the limit of 500,000 for a plan; name only the direct ones";
    if dependencies > MOST_DEPENDENCIES {
        Err(Note::new(message))
    } else {
        Ok(())
    }
}

/// The plan's ids, for reading references to them.
pub(super) struct Known {
    ids: Vec<String>,
    /// By number, so that `T1` finds `T001`.
    positions: HashMap<Id, usize>,
    prefixes: HashSet<String>,
    /// How many references ranges and pairs of lists have stood for. One short line can hold thousands.
    spent: Cell<usize>,
}

impl Known {
    pub fn of(plan: &Plan) -> Self {
        let ids: Vec<String> = plan.tasks.iter().map(|task| task.id.clone()).collect();
        let positions: HashMap<Id, usize> = ids
            .iter()
            .enumerate()
            .rev()
            .map(|(at, id)| (Id::parse(id), at))
            .collect();
        Self {
            prefixes: positions.keys().map(|id| id.prefix.clone()).collect(),
            ids,
            positions,
            spent: Cell::new(0),
        }
    }

    /// Counts `references` towards the limit, and says whether they are within it.
    pub fn spend(&self, references: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(references));
        self.check().is_ok()
    }

    /// Refuses a plan whose references were not all read. One dependency may be read in up to three ways.
    pub fn check(&self) -> Result<(), Note> {
        check_total(self.spent.get() / 3)
    }

    /// The id, as the plan writes it, of the task that `name` refers to.
    pub fn id(&self, name: &str) -> Option<&str> {
        self.find(name).map(|at| &*self.ids[at])
    }

    fn find(&self, name: &str) -> Option<usize> {
        let mut id = Id::parse(name);
        if id.prefix.is_empty() && !self.prefixes.contains("") {
            id.prefix = "T".to_owned();
        }
        self.positions.get(&id).copied()
    }

    /// The ids in a list of dependencies. One that no task has is kept as written.
    pub fn listed(&self, text: &str) -> Vec<String> {
        if fields::is_nothing(text) {
            Vec::new()
        } else {
            self.references(text, true)
        }
    }

    /// The ids that a sentence names as tasks: `Tasks 1–4`, `T003`.
    pub fn named(&self, text: &str) -> Vec<String> {
        if fields::is_nothing(text) {
            Vec::new()
        } else {
            self.references(text, false)
        }
    }

    /// The places in the plan of the tasks that `text` refers to. `expected` says that a bare number is an id.
    pub fn places(&self, text: &str, expected: bool) -> Vec<usize> {
        self.references(text, expected)
            .iter()
            .filter_map(|id| self.find(id))
            .collect()
    }

    fn references(&self, text: &str, mut expected: bool) -> Vec<String> {
        let (mut ids, mut rest) = (Vec::new(), inline::uncommented(text));
        let (mut last, mut is_range, mut in_list) = (None::<usize>, false, expected);
        while let Some(c) = rest
            .chars()
            .next()
            .filter(|_| ids.len() <= MOST_DEPENDENCIES)
        {
            let is_own = |id: &str| {
                self.prefixes.contains(&Id::parse(id).prefix) && !id.starts_with(char::is_numeric)
            };
            if let Some((name, after)) = id::split(rest)
                .filter(|(id, _)| is_own(id) || (expected && id.starts_with(char::is_numeric)))
            {
                let found = self.find(name);
                match (last.filter(|_| is_range), found) {
                    (Some(from), Some(to)) if from < to && self.spend(to - from) => {
                        ids.extend_from_slice(&self.ids[from + 1..=to])
                    }
                    _ => ids.push(found.map_or(name, |at| &self.ids[at]).to_owned()),
                }
                (last, is_range, expected, in_list, rest) = (found, false, false, true, after);
                continue;
            }
            let length = rest
                .find(|next: char| !next.is_alphabetic() || next.is_ascii() != c.is_ascii())
                .unwrap_or(rest.len());
            let (word, after) = rest.split_at(length.max(c.len_utf8()));
            rest = after;
            match word {
                "-" | "–" | "…" | "~" | "to" | "through" if in_list => {
                    (is_range, expected) = (true, true)
                }
                "." if rest.starts_with('.') && in_list => (is_range, expected) = (true, true),
                "," | "&" | "+" | "/" | "、" | "，" | "and" | "#" => {
                    (is_range, expected) = (false, in_list)
                }
                // A bracket after an id gives the reason; elsewhere it may hold the id.
                "(" if in_list && last.is_some() => {
                    rest = rest.split_once(')').map_or("", |(_, after)| after)
                }
                "`" if id::split(rest).is_none_or(|(_, after)| !after.starts_with('`'))
                    && rest.starts_with(char::is_alphabetic) =>
                {
                    rest = rest.split_once('`').map_or(rest, |(_, after)| after);
                }
                _ if is_one_of(word, TASK) => (expected, in_list) = (true, true),
                _ if is_one_of(word, REMARKS) => break,
                _ if c.is_alphanumeric() => {
                    rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
                    (expected, is_range, in_list, last) = (false, false, false, None);
                }
                _ => {}
            }
        }
        ids
    }
}
