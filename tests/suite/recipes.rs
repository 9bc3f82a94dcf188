//! The recipes in the manual, run as they stand there.

use plankit_tests::Project;

use crate::{fences, source};

/// The example plan, with the recipe in the `place`th fence of a language saved as `name`.
fn project(name: &str, language: &str, place: usize) -> Project {
    Project::with("plan.md", source("examples/library/plan.md"))
        .and(name, fences(&source("docs/recipes.md"), language)[place])
}

#[test]
fn a_makefile_stops_on_a_false_claim_and_on_an_open_task() {
    let project = project("Makefile", "make", 0);
    project
        .run("make release")
        .exits(2)
        .warns("task 4 is not independent");
    project
        .run("group-tasks plan.md --fix && make release")
        .exits(2)
        .warns("not done: 1, 2, 3, 4, 5");
    project
        .run("plan-ticks tick plan.md 1 2 3 4 5 && make release")
        .succeeds()
        .says("Releasing.");
}

#[test]
#[ignore = "needs git and flock"]
fn each_task_works_in_a_worktree_that_holds_what_it_waited_for() {
    let project =
        project("in-worktree.sh", "sh", 0).and(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n").script(
            "agent",
            "[ $PLANKIT_TASK != 4 ] || [ -f made-2 ] && [ $PLANKIT_TASK != \"$1\" ] && pwd >made-$PLANKIT_TASK",
        );
    project
        .run("git init -q && git add plan.md && git commit -qm Start")
        .succeeds();
    project
        .run("run-plan.sh plan.md -j 3 -- sh in-worktree.sh agent 2")
        .exits(1);
    project
        .run("plan-ticks plan.md --get pending")
        .prints("2\n4");
    project
        .run("run-plan.sh plan.md -j 3 -- sh in-worktree.sh agent none")
        .succeeds();
    project
        .run("git ls-files 'made-*' | xargs cat | sed 's|.*/||'")
        .prints("task-1\ntask-2\ntask-3\ntask-4\ntask-5");
}

#[test]
#[ignore = "needs GNU parallel"]
fn a_controller_ticks_only_what_parallel_finished() {
    let project = project("control.sh", "sh", 1).env("HOSTS", ":");
    project
        .run("AGENT='! grep -q fineFor' sh control.sh")
        .exits(1)
        .warns("not done: 2, 4, 5");
    project
        .run("plan-ticks concern plan.md 2 Wrong && AGENT=true sh control.sh")
        .exits(1)
        .warns("open fix-now");
    project
        .run("plan-ticks concern plan.md 2 --resolve && AGENT=cat sh control.sh")
        .succeeds()
        .warns("Show the fine");
}
