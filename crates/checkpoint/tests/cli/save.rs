use plankit_tests::json;
use plankit_tests::samples::PLAN;

use crate::{CHECKPOINTS, checkpoint, planned};

const SAVE: &str = "checkpoint save --task t --round 1 --phase plan";

#[test]
fn the_state_the_checkpoint_and_the_sentinel_are_written_in_order() {
    let project = planned();
    let path = project.root.join(checkpoint("s1"));
    project
        .run(&format!(
            "{SAVE} --sid s1 --branch main --session-state state.md"
        ))
        .gives(json!({"checkpoint": path}));
    let sentinel = ".workflow_artifacts/memory/pending-restore-s1.txt";
    assert_eq!(project.read(sentinel).trim(), path.to_str().unwrap());
    assert!(
        project
            .read(&checkpoint("s1"))
            .contains("## Current stage\nthorough-plan:round-1-plan\n\n## Active task\nt\n")
    );
    let modified = |name: &str| {
        project
            .root
            .join(name)
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    assert!(
        ["state.md", &checkpoint("s1"), sentinel]
            .map(modified)
            .is_sorted()
    );
}

#[test]
fn only_the_stage_of_a_session_file_changes() {
    let token = "thorough-plan:round-1-plan";
    for (before, after) in [
        (
            "## Current stage\r\nold\r\n\r\n## Notes\r\nmine",
            format!("## Current stage\r\n{token}\r\n\r\n## Notes\r\nmine"),
        ),
        (
            "## Current stage\n## Notes\nmine\n",
            format!("## Current stage\n{token}\n## Notes\nmine\n"),
        ),
        (
            "## Current stage: old\n## Notes\n",
            format!("## Current stage: {token}\n## Notes\n"),
        ),
        (
            "## Notes\nmine\n",
            format!("## Notes\nmine\n\n## Current stage\n{token}\n"),
        ),
    ] {
        let project = planned().and("state.md", before);
        project
            .run(&format!("{SAVE} --session-state state.md"))
            .succeeds();
        assert_eq!(project.read("state.md"), after);
    }
}

#[test]
fn a_second_task_under_one_id_keeps_the_first() {
    let project = planned().and(".workflow_artifacts/u/current-plan.md", PLAN);
    project
        .run(&format!(
            "{SAVE} --sid s && checkpoint save --task u --sid s --round 2 --phase revise"
        ))
        .succeeds();
    project
        .run("checkpoint resume --task t --get stage_token")
        .prints("thorough-plan:round-1-plan");
    project
        .run("checkpoint clear --task t >/dev/null; checkpoint resume --task u --get next.round")
        .prints("2");
    assert!(project.has(".workflow_artifacts/memory/pending-restore-s.txt"));
}

#[test]
fn an_id_with_a_slash_is_saved_and_a_value_cannot_forge_a_section() {
    let project = planned();
    project
        .run(&format!(
            "{SAVE} --sid ../a/b --branch 'x\n## Profile\nsmall'"
        ))
        .succeeds();
    assert_eq!(project.list(CHECKPOINTS).len(), 1);
    project
        .run("checkpoint resume --task t --sid ../a/b")
        .gives(json!({"same_session": true, "profile": "medium"}));
}

#[test]
fn an_unidentified_session_gets_no_sentinel_and_is_never_the_same() {
    for sid in ["", "unknown", "unknown-plan-20260101T000000Z"] {
        let project = planned();
        project.run(&format!("{SAVE} --sid '{sid}'")).succeeds();
        assert_eq!(project.list(".workflow_artifacts/memory"), ["checkpoints"]);
        project
            .run(&format!("checkpoint resume --task t --sid '{sid}'"))
            .gives(json!({"found": true, "same_session": false}));
    }
}

#[test]
fn a_save_that_fails_says_so() {
    planned()
        .and(".workflow_artifacts/memory", "a file")
        .run(SAVE)
        .exits(3)
        .warns("memory/checkpoints");
}

#[test]
fn thirty_two_saves_and_ledger_rows_at_once_lose_nothing() {
    let project = planned();
    let save = |n| {
        format!(
            "checkpoint save --task t{n} --sid shared --round 1 --phase plan --session-state state.md"
        )
    };
    let row = |n| format!("checkpoint ledger --task t --sid s{n} --phase plan --model opus");
    for outcome in project.race((0..32).map(save).chain((0..32).map(row))) {
        outcome.succeeds();
    }
    project
        .run(&format!(
            "cat {CHECKPOINTS}/* | grep -x 't[0-9]*' | sort -u | grep -c ."
        ))
        .prints("32");
    project
        .run("sort -u .workflow_artifacts/t/cost-ledger.md | grep -c opus")
        .prints("32");
}

#[test]
fn a_ledger_row_has_seven_cells_and_stands_at_the_task_root() {
    let project = planned();
    project.run("checkpoint ledger --task t --stage 2 --sid s --phase critic --model opus --note 'a|b\nc'").succeeds();
    project
        .run("sed 's/2[0-9]*-[0-9]*-[0-9]*/DATE/' .workflow_artifacts/t/cost-ledger.md")
        .prints("# Cost Ledger — t\ns | DATE | critic | opus | task | a¦b c | 0");
}

#[test]
fn a_timeout_halves_the_work_twice_a_round_and_then_escalates() {
    let project = planned();
    let retry = |round| {
        project.run(&format!(
            "checkpoint retry --task t --round {round} --issues A B C"
        ))
    };
    retry(2).gives(json!({"action": "retry", "now": ["A", "B"], "later": ["C"]}));
    retry(2).gives(json!({"action": "retry"}));
    retry(2).gives(json!({"action": "escalate"}));
    retry(3).gives(json!({"action": "retry"}));
}
