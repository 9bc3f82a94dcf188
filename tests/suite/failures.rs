//! When the machine fails, the message is clear and the user's file is whole.

use std::fs::File;

use plankit_tests::Project;
use plankit_tests::samples::independent_tasks;

fn project() -> Project {
    Project::with("plan.md", independent_tasks(100))
}

#[track_caller]
fn assert_whole(project: &Project) {
    assert_eq!(project.read("plan.md"), independent_tasks(100));
    assert!(!project.has(".plankit-tmp"));
}

#[test]
fn a_write_that_runs_out_of_room() {
    let project = project();
    project
        .run("trap '' XFSZ; ulimit -f 1; plan-ticks tick plan.md T1")
        .exits(3)
        .warns("free some space");
    assert_whole(&project);
}

#[test]
fn a_read_only_folder_or_file() {
    for modes in [
        "chmod 555 . && chmod 666 plan.md",
        "chmod 777 . && chmod 444 plan.md",
    ] {
        let project = project();
        // Root may write anywhere, so it hands the call to a user who may not.
        let drop = "setpriv --reuid=65534 --regid=65534 --clear-groups";
        let user = format!("$([ $(id -u) != 0 ] || echo {drop})");
        project
            .run(&format!(r#"cp "$PLANKIT_BIN/plan-ticks" . && {modes}"#))
            .succeeds();
        project
            .run(&format!("{user} ./plan-ticks tick plan.md T1"))
            .exits(3)
            .warns("check the permissions");
        project.run("chmod 700 .").succeeds();
        assert_whole(&project);
    }
}

#[test]
fn a_missing_folder() {
    project()
        .run("plan-ticks tick gone/plan.md T1")
        .refuses("gone")
        .warns("check the path");
    project()
        .run("classify-critic decide gone")
        .refuses("gone: cannot read");
}

#[test]
fn a_held_lock() {
    let project = project().env("PLANKIT_LOCK_TIMEOUT", "0");
    let folder = File::open(&project.root).unwrap();
    fs2::FileExt::lock_exclusive(&folder).unwrap();
    project
        .run("plan-ticks tick plan.md T1")
        .exits(3)
        .warns("held this folder's lock");
    project.run("plan-ticks plan.md --get total").prints("100");
    assert_whole(&project);
}
