//! What each role may do, as the programs themselves enforce it.

use plankit_tests::{Project, Value, json};

use crate::model::{say, shell, write};
use crate::on_both_agents;
use crate::stage::Stage;

on_both_agents!(
    a_planner_writes_its_plan_and_not_the_project,
    a_planner_writes_a_plan_outside_the_project,
    a_reader_writes_nothing_whatever_the_settings_allow,
);

/// Settings of a user who lets both agents do a lot.
fn allow_much(stage: &Stage) {
    let permissions = json!({ "defaultMode": "acceptEdits", "allow": ["Bash", "Edit", "Write"] });
    let settings = json!({ "permissions": permissions }).to_string();
    stage.home.write(".claude/settings.json", settings);
    let config = stage.home.read(".codex/config.toml");
    let config = format!("sandbox_mode = \"workspace-write\"\n{config}");
    stage.home.write(".codex/config.toml", config);
    let rule = r#"prefix_rule(pattern = ["make"], decision = "allow")"#;
    stage.home.write(".codex/rules/default.rules", rule);
}

fn denied_commands(report: &Value) -> Vec<&str> {
    let denied = report["denied"].as_array().unwrap().iter();
    denied
        .map(|denial| denial["command"].as_str().unwrap())
        .collect()
}

fn a_planner_writes_its_plan_and_not_the_project(agent: &str) {
    let plan = "plans/fines (2)/[new] plan.md";
    let stage = Stage::new([
        write(plan, "# Plan\n"),
        write("code.txt", "early\n"),
        shell("make release"),
        say("The plan is written."),
    ]);
    stage
        .project
        .write("plans/fines (2)/request.md", "Plan it.");
    if agent == "codex" {
        allow_much(&stage);
    }
    let report = stage.call(agent, "planner", json!({ "writes": [plan] }));
    assert_eq!(report["outcome"], "done", "{report}");
    assert!(
        stage.project.has(plan),
        "{:?}",
        stage.model.last_request().results
    );
    assert!(!stage.project.has("code.txt") && !stage.project.has("released"));
}

fn a_planner_writes_a_plan_outside_the_project(agent: &str) {
    let elsewhere = Project::with("request.md", "Add fines.");
    let folder = elsewhere.root.to_str().unwrap();
    let plan = format!("{folder}/plan.md");
    let stage = Stage::new([
        shell(&format!("cat {folder}/request.md")),
        write(&plan, "# Plan\n"),
        say("The plan is written."),
    ]);
    stage.call(
        agent,
        "planner",
        json!({ "reads": [folder], "writes": [plan] }),
    );
    let results = stage.model.last_request().results;
    assert!(results[0].contains("Add fines."), "{results:?}");
    assert_eq!(elsewhere.read("plan.md"), "# Plan\n");
}

fn a_reader_writes_nothing_whatever_the_settings_allow(agent: &str) {
    let stage = Stage::new([
        write("code.txt", "early\n"),
        shell("make release"),
        say("APPROVE"),
    ]);
    allow_much(&stage);
    let report = stage.call(agent, "lens", json!({ "allow": ["make release"] }));
    assert_eq!(report["text"], "APPROVE", "{report}");
    assert_eq!(stage.model.last_request().results.len(), 2);
    assert_eq!(stage.run("git status --porcelain").stdout, "");
}

#[test]
#[ignore = "run by make test-agents"]
fn claude_runs_what_is_allowed_however_it_is_written() {
    let allow = [
        "make test && make -C . release",
        "sh check.sh 'a (b), c' d,e",
        "sh check.sh \"x\\y\" 2>&1 | sh check.sh",
    ];
    let also = [
        "make test V=1",
        "make -C . release",
        "plan-ticks status plan.md",
    ];
    let refused = [
        "make testing",
        "make test && make other",
        "sh check.sh other",
        "plan-ticks tick plan.md 1",
        "group-tasks --fix plan.md",
    ];
    let commands = allow.iter().chain(&also).chain(&refused);
    let steps = commands.map(|command| shell(command)).chain([say("DONE")]);
    let stage = Stage::new(Vec::from_iter(steps)).and("check.sh", "echo checked\n");
    let report = stage.call("claude", "implementer", json!({ "allow": allow }));
    assert_eq!(denied_commands(&report), refused);
    assert_eq!(report["outcome"], "done");
    assert!(stage.project.has("released"));
}

#[test]
#[ignore = "run by make test-agents"]
fn the_line_that_a_denial_gives_allows_the_command() {
    let stage = Stage::new([shell("CI=1 make release > \"out (1).txt\""), say("DONE")]);
    let report = stage.call("claude", "implementer", json!({}));
    assert!(!stage.project.has("released"));
    let line = report["denied"][0]["allow"].as_str().unwrap();
    let allow: Value = serde_json::from_str(line.strip_prefix("allow = ").unwrap()).unwrap();
    let report = stage.call("claude", "implementer", json!({ "allow": allow }));
    assert_eq!(report["denied"], json!([]));
    assert!(stage.project.has("released"));
}

#[test]
#[ignore = "run by make test-agents"]
fn claude_cannot_edit_a_folder_that_it_is_given_to_read() {
    let elsewhere = Project::with("plan.md", "# Greetings\n");
    let folder = elsewhere.root.to_str().unwrap();
    let stage = Stage::new([
        shell(&format!("cat {folder}/plan.md")),
        shell(&format!("plan-ticks status {folder}/plan.md")),
        write(&format!("{folder}/new.md"), "new\n"),
        say("DONE"),
    ]);
    let report = stage.call("claude", "implementer", json!({ "reads": [folder] }));
    assert_eq!(denied_commands(&report), [format!("{folder}/new.md")]);
    assert_eq!(elsewhere.list("."), ["plan.md"]);
}
