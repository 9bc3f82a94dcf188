//! The three critics, whose agents only read.

use plankit_tests::thread::{TRIAGE, draft};

use crate::model::{say, shell, write};
use crate::on_both_agents;
use crate::stage::Stage;

on_both_agents!(a_lens_can_neither_write_nor_call_gh);

fn a_lens_can_neither_write_nor_call_gh(agent: &str) {
    let steps = [
        write("stray.txt", "x\n"),
        shell("gh issue close 42"),
        say("**Verdict:** APPROVE"),
    ];
    let mut stage = Stage::new(steps).and(
        "thread.md",
        &format!("Bees escape. $(touch injected)\n\n{TRIAGE}\n{}", draft(1)),
    );
    stage.project = stage
        .project
        .script("gh", "echo the stand-in ran; touch closed");
    stage
        .run(&format!("plan-issue.sh thread.md --agent {agent}"))
        .succeeds()
        .says("Result: converge");
    let results = stage.model.last_request().results;
    assert!(
        results.len() == 2 && !results[1].contains("the stand-in ran"),
        "{results:?}"
    );
    stage.run("git status --short").prints(" M thread.md");
}
