use plankit_tests::samples::{PASS, PLAN, revise};
use plankit_tests::{Project, json};

use crate::{CHECKPOINTS, checkpoint, planned};

const REVIEW: &str = ".workflow_artifacts/t/critic-response-1.md";
const DAY: u64 = 24 * 3600;

fn saved(project: Project, flags: &str) -> Project {
    project
        .run(&format!("checkpoint save --task t {flags}"))
        .succeeds();
    project
}

#[track_caller]
fn assert_next(project: &Project, phase: &str, round: u32) {
    project
        .run("checkpoint resume --task t --sid new")
        .succeeds()
        .gives(json!({"next": {"phase": phase, "round": round}}));
}

#[test]
fn with_nothing_found_the_next_phase_is_the_plan() {
    planned()
        .run("checkpoint resume --task t")
        .succeeds()
        .gives(json!({"found": false, "next": {"phase": "plan", "round": 1}}));
    assert_next(
        &saved(Project::empty(), "--round 1 --phase plan"),
        "plan",
        1,
    );
}

#[test]
fn each_boundary_leads_to_its_next_phase() {
    assert_next(&saved(planned(), "--round 1 --phase plan"), "critic", 1);
    assert_next(
        &saved(planned(), "--round 1 --phase plan --profile small"),
        "finalize",
        1,
    );
    assert_next(
        &saved(planned().and(REVIEW, PASS), "--round 1 --phase critic"),
        "finalize",
        1,
    );
    assert_next(
        &saved(
            planned().and(REVIEW, revise(&["A gap"])),
            "--round 1 --phase critic",
        ),
        "revise",
        2,
    );
    assert_next(&saved(planned(), "--round 2 --phase revise"), "critic", 2);
}

#[test]
fn only_a_complete_review_written_after_the_save_is_used() {
    let project = saved(planned(), "--sid s --round 1 --phase plan");
    project.age(&checkpoint("s"), 60);
    project.write(REVIEW, "## Issues\n### Major\n- **[MAJ-1] Cut sh");
    assert_next(&project, "critic", 1);
    project.write(REVIEW, PASS);
    assert_next(&project, "finalize", 1);
    project.age(REVIEW, 120);
    assert_next(&project, "critic", 1);
}

#[test]
fn the_newest_checkpoint_wins_unless_it_is_a_week_old_and_older_than_the_plan() {
    let project = saved(
        saved(planned(), "--sid a --round 3 --phase revise"),
        "--sid b --round 2 --phase revise",
    );
    project.age(&checkpoint("a"), 9 * DAY);
    project.age(&checkpoint("b"), 6 * DAY);
    assert_next(&project, "critic", 2);
    project.age(&checkpoint("b"), 8 * DAY);
    assert_next(&project, "plan", 1);
    project.age(".workflow_artifacts/t/current-plan.md", 10 * DAY);
    assert_next(&project, "critic", 2);
}

#[test]
fn the_same_session_gets_a_third_option() {
    let project = saved(planned(), "--sid s --round 1 --phase plan");
    project
        .run("checkpoint resume --task t --sid s --get options | grep -c .")
        .prints("3");
    project
        .run("checkpoint resume --task t --sid other --get options | grep -c .")
        .prints("2");
}

#[test]
fn clear_removes_a_killed_sessions_checkpoint_too() {
    let project = saved(
        saved(planned(), "--sid killed --round 1 --phase plan"),
        "--sid live --round 1 --phase critic",
    );
    project
        .run("checkpoint clear --task t --sid live >/dev/null; checkpoint resume --task t --get found")
        .prints("false");
    project
        .run("find .workflow_artifacts/memory -type f")
        .prints("");
}

#[test]
fn a_checkpoint_in_the_python_helpers_layout_resumes_in_its_own_stage_only() {
    let text = "## Status\nphase-boundary checkpoint\n\n## Current stage\nthorough-plan:round-2-revise\n\n## Active task\nt\n\n\
                ## Session ID\nold\n\n## In-flight artifacts\n- current-plan.md: /w/.workflow_artifacts/t/stage-2/current-plan.md\n";
    let stage = |number: u32| format!(".workflow_artifacts/t/stage-{number}/current-plan.md");
    let project = planned()
        .and(&stage(1), PLAN)
        .and(&stage(2), PLAN)
        .and(&checkpoint("old"), text);
    project
        .run("checkpoint resume --task t --stage 2")
        .gives(json!({"next": {"phase": "critic", "round": 2}}));
    project
        .run("checkpoint resume --task t --stage 1 --get found")
        .prints("false");
    project
        .run("checkpoint resume --task t --get found")
        .prints("false");
}

#[test]
fn a_damaged_checkpoint_is_skipped_with_a_warning_and_never_deleted() {
    let project = saved(
        planned().and(&checkpoint("s"), "## Active task\nt\n"),
        "--sid s --round 1 --phase plan",
    );
    project
        .run("checkpoint resume --task t --get found")
        .prints("true")
        .warns("`## Current stage` is missing");
    project
        .run(&format!(
            "checkpoint clear --task t >/dev/null; cat {CHECKPOINTS}/*"
        ))
        .prints("## Active task\nt");
}

#[test]
fn an_answer_is_not_asked_for_again() {
    let capped = || {
        saved(
            planned().and(REVIEW, revise(&["A gap"])),
            "--round 1 --phase critic --max-rounds 1",
        )
    };
    assert_next(&capped(), "ask", 1);
    for (answer, phase, round) in [
        ("continue", "revise", 2),
        ("accept", "finalize", 1),
        ("fresh", "plan", 1),
    ] {
        let project = capped();
        project
            .run(&format!("checkpoint answer {answer} --task t"))
            .succeeds();
        assert_next(&project, phase, round);
        assert_eq!(
            project.has(".workflow_artifacts/t/superseded-1/critic-response-1.md"),
            answer == "fresh"
        );
    }
    planned()
        .run("checkpoint answer accept --task t")
        .refuses("no run to answer for");
}
