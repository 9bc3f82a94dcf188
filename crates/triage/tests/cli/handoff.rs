use plankit_tests::thread::{TRIAGE, issue};
use plankit_tests::{Outcome, Project, Value, json};

fn check(thread: &Value, flags: &str) -> Outcome {
    Project::with("thread", thread.to_string()).run(&format!("triage --handoff thread {flags}"))
}

#[test]
fn the_latest_report_counts() {
    let thread = issue(&[
        TRIAGE.replace("ACCEPT", "BLOCKED"),
        TRIAGE.replace('\n', "\r\n"),
    ]);
    check(&thread, "")
        .succeeds()
        .gives(json!({"action": "plan", "kind": "bug-fix", "parity_critical": false}));
}

#[test]
fn a_missing_blocked_trivial_or_contradicted_report_goes_to_the_backlog() {
    for (report, reason) in [
        ("Please look at this.".to_owned(), "no Triage Report"),
        (TRIAGE.replace("ACCEPT", "BLOCKED"), "BLOCKED"),
        (
            TRIAGE.replace("ACCEPT", "ACCEPT | BLOCKED"),
            "neither ACCEPT nor BLOCKED",
        ),
        (
            TRIAGE.replace("ACCEPT", "ACCEPT (trivial short-circuit)"),
            "trivial",
        ),
        (
            format!("{TRIAGE}\n## Implementation Notes\n\nOne line.\n"),
            "trivial",
        ),
        (
            TRIAGE.replace("history", "ledger"),
            "the labels say crate:history",
        ),
        (
            TRIAGE.replace("** bug\n", "** feature\n"),
            "the labels say bug",
        ),
    ] {
        check(&issue(&[report]), "--format md")
            .exits(1)
            .says("## Plan: Triage Disagreement\n")
            .says(reason);
    }
}

#[test]
fn parity_paths_are_an_option() {
    let thread = issue(&[TRIAGE.replace("An empty", "In crates/herder/src, an empty")]);
    check(&thread, "--get parity_critical").prints("true");
    check(&thread, "--parity-path lib/core/ --get parity_critical").prints("false");
}

#[test]
fn a_strangers_report_counts_only_if_trusted() {
    let mut thread = issue(&[TRIAGE.to_owned()]);
    thread["comments"][0]["authorAssociation"] = json!("NONE");
    check(&thread, "").exits(1).warns("not a collaborator");
    check(&thread, "--trust planner --get action").prints("plan");
}
