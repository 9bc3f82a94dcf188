//! What the first release promised. Its own tools wrote the fixtures, so they must never be edited.

use plankit_tests::{Project, Value, json, repository};

fn fixture(name: &str) -> Value {
    serde_json::from_str(&crate::source(&format!(
        "tests/fixtures/first-release/{name}"
    )))
    .unwrap()
}

#[test]
fn every_command_still_has_each_of_its_flags() {
    let project = Project::empty();
    for (command, flags) in fixture("flags.json").as_object().unwrap() {
        let help = project.run(&format!("{command} --help"));
        let words: Vec<&str> = help
            .succeeds()
            .stdout
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .collect();
        for flag in flags.as_array().unwrap() {
            assert!(
                words.contains(&flag.as_str().unwrap()),
                "{command} has lost {flag}"
            );
        }
    }
}

#[test]
fn every_reply_still_has_its_exit_status_and_each_field_with_its_type() {
    let project = Project::empty();
    project
        .run(&format!(
            "cp -R '{}/examples/library/.' .",
            repository().display()
        ))
        .succeeds();
    for reply in fixture("replies.json").as_array().unwrap() {
        let line = reply["line"].as_str().unwrap();
        let outcome = project.run(line);
        assert_eq!(json!(outcome.status), reply["status"], "{line}");
        assert_has_fields(&outcome.json(), &reply["fields"], line);
    }
}

/// A list in `fields` describes its first item, and a null says only that the field is there.
fn assert_has_fields(value: &Value, fields: &Value, place: &str) {
    match (fields, value) {
        (Value::Null, _) => {}
        (Value::Object(fields), Value::Object(found)) => {
            for (name, field) in fields {
                let place = format!("{place} .{name}");
                assert_has_fields(
                    found.get(name).unwrap_or_else(|| panic!("{place} is gone")),
                    field,
                    &place,
                );
            }
        }
        (Value::Array(item), Value::Array(found)) if found.len() >= item.len() => {
            for (fields, value) in item.iter().zip(found) {
                assert_has_fields(value, fields, place);
            }
        }
        (Value::String(kind), Value::String(_)) if kind == "string" => {}
        (Value::String(kind), Value::Number(_)) if kind == "number" => {}
        (Value::String(kind), Value::Bool(_)) if kind == "boolean" => {}
        _ => panic!("{place} was {fields}, and is {value}"),
    }
}

fn stored() -> Project {
    let project = Project::empty();
    for (name, text) in fixture("stored.json").as_object().unwrap() {
        project.write(
            name,
            text.as_str()
                .unwrap()
                .replace("/project", project.root.to_str().unwrap()),
        );
    }
    project
}

#[test]
fn its_claims_and_concerns_open_whole() {
    let project = stored();
    project.run("plan-ticks plan.md").gives(json!({
        "claims": [{"id": "T2", "owner": "ann"}],
        "concerns": [
            {"task": "T1", "kind": "perf", "action": "carry", "resolved": false, "text": "The saw is slow"},
            {"task": "T1", "kind": "security", "action": "fix-now", "resolved": true, "text": "The shed is open"},
            {"task": "T2", "kind": "correctness", "action": "fix-now", "resolved": false, "text": "A nail is bent"},
        ],
    })).is_quiet();
    project
        .run("plan-ticks claim plan.md T2 --owner bo")
        .exits(1);
    project.run("plan-ticks tick plan.md T2").exits(1);
}

#[test]
fn its_checkpoint_ledger_and_count_of_timeouts_open_whole() {
    let (project, ledger) = (stored(), ".workflow_artifacts/hive/cost-ledger.md");
    let rows = project.read(ledger);
    project
        .run("checkpoint resume --task hive")
        .gives(json!({"next": {"phase": "revise", "round": 2, "model": "opus"}}))
        .is_quiet();
    project
        .run("checkpoint retry --task hive --round 2 --issues MAJ-1 --get attempt")
        .prints("2");
    project
        .run("checkpoint ledger --task hive --sid s2 --phase revise --model opus")
        .succeeds();
    let added = project.read(ledger).strip_prefix(&rows).map(str::to_owned);
    assert!(added.is_some_and(|row| row.starts_with("s2 | ")));
}
