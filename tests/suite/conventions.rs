use plankit_tests::samples::{PLAN, independent_tasks};
use plankit_tests::{Project, json};

#[test]
fn the_tools_pipe_into_each_other() {
    let project = Project::with("plan.md", independent_tasks(2));
    project
        .run("triage 'large: stage 2 of pay-retry' | path-resolve -")
        .succeeds()
        .says("/pay-retry/stage-2\n");
    project
        .run("plan-ticks plan.md | group-tasks")
        .prints(&project.run("group-tasks plan.md").stdout);
}

#[test]
fn get_prints_a_field_raw() {
    let project = Project::with("plan.md", independent_tasks(2));
    project
        .run("group-tasks plan.md --get groups.0.tasks")
        .prints("T1\nT2");
    project
        .run("plan-ticks plan.md --get tasks.parent")
        .prints("");
    project
        .run("plan-ticks plan.md --get tasks.size")
        .refuses("no field \"size\"; choose from id, title");
}

#[test]
fn a_warning_is_in_the_json_and_on_stderr() {
    Project::with("plan.md", "\n- [-] 1.1 A\n")
        .run("plan-ticks plan.md")
        .gives(json!({"warnings": [{"line": 2}]}))
        .warns("plan-ticks: plan.md:2: the mark [-] counts as not done");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    Project::with("plan.md", independent_tasks(1000))
        .run("plan-ticks plan.md | head -1")
        .prints("{")
        .is_quiet();
}

#[test]
fn a_file_named_like_a_command_needs_its_folder() {
    Project::with("check", PLAN)
        .run("plan-ticks ./check --get total")
        .prints("1");
}

#[test]
fn at_most_one_input_is_standard_input() {
    for line in [
        "plan-ticks reconcile - -",
        "triage --files -",
        "classify-critic - --plan -",
    ] {
        Project::empty()
            .run(&format!("echo x | {line}"))
            .refuses("only one input can be -");
    }
}
