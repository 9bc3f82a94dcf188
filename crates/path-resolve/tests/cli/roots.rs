use plankit_tests::{Project, json};

#[track_caller]
fn assert_root(project: &Project, line: &str, folder: &str) {
    project
        .run(&format!("{line} --print-project-root"))
        .prints(&format!("{}{folder}", project.root.display()));
}

#[test]
fn the_root_is_the_flag_then_the_variable_then_the_first_found_walking_up() {
    let project = Project::with("a/.workflow_artifacts/x", "")
        .and("b/.workflow_artifacts/x", "")
        .and("a/src/deep/x", "");
    assert_root(&project, "path-resolve --start a/src/deep", "/a");
    assert_root(
        &project,
        "QUOIN_ARTIFACT_ROOT=b path-resolve --start a",
        "/b",
    );
    assert_root(
        &project,
        "QUOIN_ARTIFACT_ROOT=b path-resolve --project-root a/src",
        "/a/src",
    );
    assert_root(
        &project,
        "QUOIN_ARTIFACT_ROOT=absent path-resolve --start a",
        "/a",
    );
    assert_root(&project, "path-resolve", "");
    project.write(
        "a/src/.quoin-workspace.json",
        r#"{"artifact_root": "../../b"}"#,
    );
    assert_root(&project, "path-resolve --start a/src/deep", "/b");
}

#[test]
fn a_nested_root_is_printed_but_fails_verification() {
    let project = Project::with(".workflow_artifacts/x", "").and("inner/.workflow_artifacts/x", "");
    project
        .run("cd inner && path-resolve --task t --verify-root")
        .exits(3)
        .says("/inner/.workflow_artifacts/t\n");
}

#[test]
fn triage_can_be_piped_in_and_only_create_creates() {
    let project = Project::with("triaged", r#"{"task": "pay/retry", "stage": 2}"#);
    let at = |path: &str| format!("{}/.workflow_artifacts/{path}", project.root.display());
    project.run("path-resolve - --format json < triaged").gives(json!({
        "task_dir": at("pay/retry/stage-2"), "plan": at("pay/retry/stage-2/current-plan.md"), "memory_dir": at("memory"),
        "architecture": at("pay/retry/architecture.md"), "cost_ledger": at("pay/retry/cost-ledger.md"),
    }));
    assert!(!project.has(".workflow_artifacts"));
    project
        .run("path-resolve - --create < triaged")
        .prints(&at("pay/retry/stage-2"));
    assert!(project.has(".workflow_artifacts/pay/retry/stage-2"));
}

#[test]
fn a_task_name_cannot_leave_its_folder_or_take_a_reserved_one() {
    let project = Project::empty();
    for name in [
        "/etc",
        "../x",
        "a/../../x",
        "memory",
        "cache/",
        "finalized",
        "a\nb",
        "",
    ] {
        project
            .run(&format!("path-resolve --task '{name}' --create --fallback"))
            .refuses("the task name");
    }
    assert_eq!(project.list("."), [""; 0]);
}
