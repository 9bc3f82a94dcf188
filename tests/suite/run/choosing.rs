//! Which tasks a run takes on.

use super::{assert_pending, frames, project};

#[test]
fn cancelled_tasks_are_passed_over_and_manual_ones_are_left_to_a_person() {
    let plan = "- [ ] ~~T1 Drop the ledger~~\n- [ ] T2 Write the user manual\n\
                - [ ] T3 [MANUAL] Turn the key\n- [ ] T4 Start the engine\n";
    let project = project(plan, "");
    project
        .run("run-plan.sh plan.md -- honest")
        .exits(1)
        .says("Task T3 is for a person to do and then tick: Turn the key");
    project
        .run("plan-ticks tick plan.md T3 && run-plan.sh plan.md -- honest")
        .succeeds();
    assert_eq!(project.read("ran"), "T2\nT4\n");
    assert!(
        project
            .read("w/plan.md")
            .starts_with("- [ ] ~~T1 Drop the ledger~~\n")
    );
}

#[test]
fn a_blocked_task_waits_until_it_is_reopened() {
    let project = project(&frames(2), "");
    project
        .run("plan-ticks block plan.md 1 'no wood' && run-plan.sh plan.md -- honest")
        .exits(1)
        .says("Task 1 is marked as blocked (no wood)");
    project
        .run("plan-ticks untick plan.md 1 && run-plan.sh plan.md -- honest")
        .succeeds();
    assert_eq!(project.read("ran"), "2\n1\n");
}

#[test]
fn optional_tasks_can_be_left_out() {
    let project = project("- [ ] 1. Lid\n- [ ]* 2. Paint\n- [ ] 3. Box\n", "");
    project
        .run("run-plan.sh plan.md --skip-optional -- honest")
        .succeeds();
    assert_pending(&project, "2");
}

#[test]
fn only_and_next_choose_and_never_call_the_plan_complete() {
    let project = project(&frames(5), "");
    project
        .run("run-plan.sh plan.md --only 2,4 -- honest")
        .succeeds()
        .says("Plan unfinished");
    project
        .run("run-plan.sh plan.md --next 2 -j 4 -- honest")
        .succeeds();
    assert_pending(&project, "5");
    project
        .run("run-plan.sh plan.md --only 9 -- honest")
        .refuses("no task 9");
}

#[test]
fn only_overrides_the_plans_order_but_not_a_stated_dependency() {
    let project = project(
        "- [ ] T1 Lid\n- [ ] T2 Box\n- [ ] T3 Hinge (depends on T1)\n",
        "",
    );
    project
        .run("run-plan.sh plan.md --only T3 -- honest")
        .refuses("add T1 to --only");
    project
        .run("run-plan.sh plan.md --only T2 -- honest")
        .succeeds();
    assert_pending(&project, "T1 T3");
}

#[test]
fn a_dry_run_previews_and_writes_nothing() {
    let project = project(&frames(2), "");
    project
        .run("run-plan.sh plan.md --dry-run --verify 'touch verified' -- honest")
        .succeeds()
        .says("Wave 1\n- 1: Frame 1\n- 2: Frame 2");
    assert_eq!(project.list("w"), ["plan.md"]);
}
