//! `--verify-at phase` and `--review`.

use super::{WRITE, assert_outcomes, assert_pending, assert_tidy, frames, repository};

/// Task 1 writes a failing test, and task 2 is to make it pass.
fn two_phases() -> String {
    frames(3)
        .replace("### Task 1", "## Phase 1\n\n### Task 1")
        .replace("### Task 3", "## Phase 2\n\n### Task 3")
}

const BY_PHASE: &str =
    "run-plan.sh plan.md --verify-at phase --verify '[ ! -e f1.txt ] || grep -q ok f2.txt'";
const REJECTION: &str = "printf '### Major\\n- **[MAJ-1] No hinge**\\n\\n## Verdict: REVISE\\n'";

#[test]
fn a_task_may_leave_the_tests_red_within_its_phase() {
    for place in ["--worktrees", "--in-place"] {
        let project = repository(&two_phases(), "");
        project
            .run(&format!("{BY_PHASE} {place} -- honest"))
            .succeeds()
            .says("passed Phase 1\nstart  3")
            .says("passed Phase 2");
        project.run("plan-ticks check plan.md").succeeds();
    }
}

#[test]
fn a_red_phase_holds_the_next_back_in_later_runs_too() {
    let project = repository(&two_phases(), "echo wrong >f$PLANKIT_TASK.txt");
    for _ in 0..2 {
        project
            .run(&format!("{BY_PHASE} --worktrees -- agent"))
            .exits(1)
            .says("after Phase 1, the verification exited with 1");
        assert_pending(&project, "3");
    }
    project
        .run("plan-ticks check plan.md 1")
        .exits(1)
        .warns("has yet to pass the verification");
    project
        .run(&format!(
            "echo ok >f2.txt && git commit -qam Mend && {BY_PHASE} --worktrees -- honest"
        ))
        .succeeds();
}

#[test]
fn a_red_phase_goes_to_an_agent_if_attempts_are_left() {
    let agent =
        "case $PLANKIT_TASK in @fix) echo ok >f2.txt ;; *) echo wrong >f$PLANKIT_TASK.txt ;; esac";
    let project = repository(&two_phases(), agent);
    project
        .run(&format!("{BY_PHASE} --worktrees --attempts 2 -- agent"))
        .succeeds();
    project
        .run("plan-ticks log plan.md --get attempts.task")
        .prints("1\n2\n@fix\n3");
    assert_tidy(&project);
}

#[test]
fn a_reviews_blocking_findings_are_mended_and_reviewed_again() {
    let agent = format!(
        "case $PLANKIT_ROLE$PLANKIT_TASK in
reviewer*) if grep -q '| +hinge'; then echo '## Verdict: PASS'; else {REJECTION}; fi ;;
*@fix) grep -q 'No hinge' && echo hinge >>f1.txt ;;
*) {WRITE} ;;
esac"
    );
    for place in ["--in-place", "--worktrees"] {
        let project = repository(&frames(1), &agent);
        project
            .run(&format!("run-plan.sh plan.md {place} --review -- agent"))
            .succeeds()
            .says("Review: passed");
        assert_outcomes(&project, "done rejected done done");
        assert_eq!(project.read("w/f1.txt"), "ok\nhinge\n");
    }
}

#[test]
fn a_review_that_never_passes_or_cannot_be_read_leaves_the_plan_in_doubt() {
    let cases = [
        (REJECTION, "done rejected done rejected"),
        ("echo Looks fine to me", "done failed failed"),
    ];
    for (review, outcomes) in cases {
        let agent =
            format!("if [ $PLANKIT_ROLE = reviewer ]; then {review}; else echo x >>f1.txt; fi");
        let project = repository(&frames(1), &agent);
        project
            .run("run-plan.sh plan.md --worktrees --review --review-rounds 2 -- agent")
            .exits(1)
            .says("Review: not passed")
            .omits("Plan complete");
        assert_outcomes(&project, outcomes);
        assert_tidy(&project);
    }
}

#[test]
fn a_rejection_stands_until_a_review_passes() {
    let agent = format!("[ $PLANKIT_TASK != @review ] || {{ eval \"$SAY\"; exit; }}; {WRITE}");
    let project = repository(&frames(1), &agent).env("SAY", REJECTION);
    let review = "run-plan.sh plan.md --review --review-rounds 1 -- agent";
    project.run(review).exits(1);
    project
        .run("plan-ticks check plan.md")
        .exits(1)
        .warns("No hinge");
    project
        .run("run-plan.sh plan.md -- agent")
        .exits(1)
        .says("No hinge");
    project
        .run(&format!("SAY='echo Verdict: PASS' {review}"))
        .succeeds();
    project.run("plan-ticks check plan.md").succeeds();
}
