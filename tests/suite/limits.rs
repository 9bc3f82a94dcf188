//! No input ends in a panic or a stack overflow. `scripts/limits.sh` tries full sizes against the clock.

use plankit_tests::Project;
use plankit_tests::samples::independent_tasks;

const READERS: [&str; 5] = ["plan-ticks", "group-tasks", "classify-critic", "classify-critic panel", "triage"];

#[test]
fn an_endless_pipe_is_refused_at_the_limit() {
    for reader in READERS {
        Project::empty().run(&format!("yes | {reader}")).refuses("limit of 16 MiB");
    }
}

#[test]
fn too_many_tasks_or_dependencies_are_refused() {
    Project::with("plan.md", independent_tasks(20_001)).run("plan-ticks plan.md").refuses("limit of 20,000");
    let ranges: String = (2..1100).map(|n| format!("- [ ] T{n} A (depends on T1-T{})\n", n - 1)).collect();
    Project::with("plan.md", format!("- [ ] T1 A\n{ranges}")).run("group-tasks plan.md").refuses("limit of 500,000");
}

#[test]
fn binary_data_is_refused() {
    for reader in READERS {
        Project::with("data", (0..=255).collect::<Vec<u8>>()).run(&format!("{reader} < data")).refuses("NUL bytes");
    }
}

#[test]
fn deep_nesting_and_unclosed_brackets_end_in_a_result_or_a_refusal() {
    let stairs: String = (0..300).map(|depth| format!("{}- [ ] {}. A\n", "  ".repeat(depth), depth + 1)).collect();
    let runs = ["[", "> ", "- ", "(", "`a", "**", "{\"a\":", "<!--", "```a\n"].map(|unit| unit.repeat(20_000));
    for text in runs.iter().chain([&stairs]) {
        let project = Project::with("bare", text).and("inside", format!("## Major\n- [ ] 1.1 {text}\n"));
        for line in READERS.iter().flat_map(|reader| [format!("{reader} < bare"), format!("{reader} < inside")]) {
            assert!(matches!(project.run(&line).status, Some(0 | 2)), "{line} on {text:.20}");
        }
    }
}
