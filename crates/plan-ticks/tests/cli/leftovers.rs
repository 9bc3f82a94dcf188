//! Every mark of open work is accounted for, whatever the format.

use crate::plan;

const DONE: &str = "# Hive\n\n## Phase 1: Wood\n\n- [x] T001 Saw\n- [x] T002 Nail\n\n";

#[test]
fn open_work_that_is_no_task_fails_check_and_its_line_is_named() {
    for more in [
        "## Later\n- **[ ]** Paint\n",
        "## Later\n⬜ Paint\n",
        "## Later\n- ⏳ Paint\n",
        "## Later\n- [TODO] Paint\n",
        "## Later\nStatus: pending\n",
        "## Later\n<task>Paint</task>\n",
        "| Part | Status |\n|--|--|\n| Lid | Pending |\n",
        "## Remaining work\n- Paint\n",
        "## Phase 2: Paint\nPaint it green.\n",
    ] {
        plan(format!("{DONE}{more}"))
            .run("plan-ticks check plan.md")
            .exits(1)
            .warns("plan.md:");
    }
}

#[test]
fn open_criteria_fail_only_a_strict_check() {
    for heading in ["Acceptance criteria", "Verification", "Notes"] {
        let project = plan(format!("{DONE}## {heading}\n- [ ] The bees stay\n"));
        project
            .run("plan-ticks check plan.md")
            .succeeds()
            .warns("plan.md:9:");
        project
            .run("plan-ticks check plan.md --strict")
            .exits(1)
            .warns("plan.md:9:");
    }
}

#[test]
fn ordinary_prose_casts_no_doubt() {
    let more = "## Design\nA pending order shows ⏳ in its row, and `[ ]` is an empty list.\n\n- [todo](todo.md) is linked\n";
    plan(format!("{DONE}{more}"))
        .run("plan-ticks check plan.md --strict")
        .succeeds()
        .is_quiet();
}

#[test]
fn a_heading_is_done_by_its_sign_its_status_or_its_children() {
    let text = "## Task 1: Saw ✅\n## Task 2: Nail\nStatus: done\n## Task 3: Paint\n### Task 3.1: Stir\n- [x] Stir\n";
    plan(text).run("plan-ticks check plan.md").succeeds();
}
