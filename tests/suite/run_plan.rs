use std::os::unix::process::CommandExt;
use std::process::Stdio;

use plankit_tests::Project;
use plankit_tests::samples::independent_tasks;

const PLAN: &str =
    "- [ ] T1 [P] Write a.rs\n- [ ] T2 [P] Write b.rs\n- [ ] T3 Write c.rs (depends on T1)\n";

fn project(plan: &str, agent: &str) -> Project {
    Project::with("my plan.md", plan)
        .script("agent", agent)
        .script("record", "echo $PLANKIT_TASK >> ran")
}

#[test]
fn the_agent_gets_its_task_and_none_of_makes_variables() {
    let project = project(
        "- [ ] T1 Say $(touch pwned) \"#%\" in a.rs\n",
        "cat; env; printf '<%s>' \"$@\"",
    );
    project
        .run("run-plan.sh 'my plan.md' -j 2 -- agent '$HOME x' \"it's\" ''")
        .succeeds()
        .says("start  T1: Say $(touch pwned) \"#%\" in a.rs\ndone   T1")
        .says("- Plan complete: 1 tasks");
    project
        .run("cat *.logs/T1.log")
        .says("- [ ] T1 Say")
        .says("PLANKIT_TASK=T1")
        .says("<$HOME x><it's><>")
        .omits("MAKE");
    assert!(!project.has("pwned"));
}

#[test]
fn independent_tasks_really_run_together() {
    let meet = "touch $PLANKIT_TASK; for n in $(seq 600); do [ -e T1 -a -e T2 -a -e T3 ] && exit; sleep 0.1; done; exit 1";
    project(&independent_tasks(3), meet)
        .run("run-plan.sh 'my plan.md' -j3 -- agent")
        .succeeds();
}

#[test]
fn a_failure_holds_back_only_its_dependents_and_a_second_run_does_the_rest() {
    let project = project(PLAN, "[ $PLANKIT_TASK != T1 ]");
    project
        .run("run-plan.sh 'my plan.md' -- agent")
        .exits(1)
        .says("failed T1")
        .says("- NOT DONE: T1, T3")
        .is_quiet();
    project
        .run("run-plan.sh 'my plan.md' -- record >/dev/null && cat ran")
        .prints("T1\nT3");
}

#[test]
fn a_failed_verification_or_an_open_concern_keeps_the_task_open() {
    let project = project(
        "- [ ] T1 Write a.rs\n",
        "plan-ticks \"$1\" \"$PLANKIT_PLAN\" T1 $2",
    );
    project
        .run("run-plan.sh 'my plan.md' --verify false -- agent tick")
        .exits(1)
        .says("verification exited with 1");
    project
        .run("run-plan.sh 'my plan.md' -- agent concern leaks")
        .exits(1)
        .says("its tick was refused");
    project
        .run("plan-ticks 'my plan.md' --get ready")
        .prints("T1");
}

#[test]
fn a_parent_is_ticked_after_its_last_child() {
    let project = project(
        "- [ ] 1. Bed\n  - [ ] 1.1 Dig\n  - [ ] 1.2 Rake\n- [ ] 2. Path\n  - [x] 2.1 Lay\n",
        "",
    );
    project
        .run("run-plan.sh 'my plan.md' -- record >/dev/null && cat ran")
        .prints("1.1\n1.2");
}

#[test]
fn a_tbd_or_a_cycle_is_refused_before_anything_runs() {
    project("- [ ] T1 Use port TBD\n", "")
        .run("run-plan.sh 'my plan.md' -- record")
        .refuses("a TBD is left");
    project(&PLAN.replace("a.rs", "a.rs (depends on T3)"), "")
        .run("run-plan.sh 'my plan.md' -- record")
        .refuses("cycle");
}

#[test]
fn an_interrupted_or_killed_run_leaves_a_plan_that_a_second_run_continues() {
    // A job started in the background ignores SIGINT, and so do all its children.
    let interrupt = if Project::empty().run("kill -INT $$").status.is_none() {
        "INT"
    } else {
        "TERM"
    };
    for signal in [interrupt, "KILL"] {
        let project = project(
            PLAN,
            &format!("[ $PLANKIT_TASK != T2 ] || {{ kill -{signal} 0; sleep 60; }}"),
        );
        let mut run = project.command("TMPDIR=$PWD exec run-plan.sh 'my plan.md' -- agent");
        assert!(
            !run.process_group(0)
                .stdin(Stdio::null())
                .output()
                .unwrap()
                .status
                .success()
        );
        project
            .run("run-plan.sh 'my plan.md' -- record >/dev/null && cat ran")
            .prints("T2\nT3");
    }
}

#[test]
fn a_parents_own_steps_are_never_ticked_unrun() {
    let plan =
        "### Task 1: Base\n- [ ] Write the base\n#### Task 1.1: Part\n- [ ] Write the part\n";
    let project = project(plan, "");
    project
        .run("run-plan.sh 'my plan.md' -- agent")
        .exits(1)
        .says("open steps of its own");
    assert_eq!(
        project.read("my plan.md"),
        plan.replace("[ ] Write the part", "[x] Write the part")
    );
}

#[test]
fn a_tick_that_the_run_did_not_make_is_named() {
    project(
        "- [ ] 1.1 A\n- [ ] 1.2 B\n",
        "plan-ticks tick \"$PLANKIT_PLAN\" 1.1 1.2",
    )
    .run("run-plan.sh 'my plan.md' --verify false -- agent")
    .exits(1)
    .says("false → failed after 1.1")
    .warns("something else ticked 1.2,");
}

#[test]
fn a_box_added_above_a_task_with_no_id_is_not_ticked_in_its_place() {
    let project = project(
        "- [ ] Alpha\n",
        "printf -- '- [ ] Found\\n- [ ] Alpha\\n' >\"$PLANKIT_PLAN\"",
    );
    project
        .run("run-plan.sh 'my plan.md' -- agent")
        .exits(1)
        .says("the boxes have moved");
    assert_eq!(project.read("my plan.md"), "- [ ] Found\n- [ ] Alpha\n");
}
