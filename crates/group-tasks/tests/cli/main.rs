//! `group-tasks`, as a user calls it.

mod edges;
mod formats;
mod groups;
mod order;

use plankit_tests::{Project, json};

fn plan(text: &str) -> Project {
    Project::with("plan.md", text)
}

/// `groups` is written `1 2 | 3`.
#[track_caller]
fn assert_groups(text: &str, flags: &str, groups: &str) {
    let groups: Vec<_> = groups
        .split(" | ")
        .map(|group| json!({"tasks": group.split(' ').collect::<Vec<_>>()}))
        .collect();
    plan(text)
        .run(&format!("group-tasks plan.md {flags}"))
        .succeeds()
        .gives(json!({"groups": groups}));
}

/// An orchestrator task that claims independence and creates one file.
fn task(id: u32, file: &str, body: &str) -> String {
    format!(
        "### {id}. Step {id}  - [ ]\nIndependent: yes\nFiles:\n- Create: `{file}`\n\n{body}\n\n"
    )
}
