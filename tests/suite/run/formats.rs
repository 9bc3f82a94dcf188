//! A plan in any format is run, and ticked only on evidence.

use plankit_tests::formats::{FORMATS, Format};

use super::{assert_pending, repository};

#[test]
fn a_plan_in_any_format_runs_to_its_end() {
    for (at, Format { text, .. }) in FORMATS.iter().enumerate() {
        let project = repository(text, "grep -q 'Fit the lid' && echo ok >lid.txt");
        let jobs = 1 + at % 2;
        project
            .run(&format!("run-plan.sh plan.md -j {jobs} -- agent"))
            .succeeds();
        project
            .run("plan-ticks check plan.md && test -f lid.txt")
            .succeeds();
    }
}

#[test]
fn an_agent_that_only_ticks_its_task_finishes_no_format() {
    for Format { text, open, .. } in FORMATS {
        let project = repository(text, "plan-ticks tick plan.md $PLANKIT_TASK");
        project.run("run-plan.sh plan.md -- agent").exits(1);
        assert_pending(&project, open);
    }
}
