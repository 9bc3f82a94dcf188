use plankit_tests::json;

use crate::plan;

#[test]
fn boxes_in_a_fence_are_neither_counted_nor_changed() {
    let sample = "  ~~~markdown\n  - [ ] tent\n  - [ ] stove\n  ~~~\n";
    let project = plan(format!(
        "### Task 1: Kit list\n\n- [x] Add this:\n\n{sample}\n- [x] Link it\n"
    ));
    project
        .run("plan-ticks plan.md")
        .gives(json!({"complete": true, "boxes": {"done": 2, "total": 2}}))
        .is_quiet();
    project
        .run("plan-ticks untick - 1 < plan.md | plan-ticks tick - 1")
        .prints(&project.read("plan.md"));
}

#[test]
fn quotes_and_comments_hold_no_task() {
    let project = plan("- [x] 1.1 Real\n\n> - [ ] 1.2 Quoted\n\n<!--\n- [ ] 1.3 Dropped\n-->\n");
    project
        .run("plan-ticks plan.md --get tasks.id")
        .prints("1.1");
}

#[test]
fn a_stray_fence_cannot_hide_a_task() {
    let project =
        plan("- [x] 1.1 Wash the car\n\n```sh\nwash\n\n- [ ] 1.2 Wax the car\n\n```sh\nwax\n```\n");
    project
        .run("plan-ticks check plan.md")
        .exits(1)
        .gives(json!({"pending": ["1.2"]}))
        .warns("the fence opened on line 3 holds another opener (line 8)")
        .warns("plan.md:6: task 1.2 stands inside a broken fence");
}

#[test]
fn nested_fences_neither_expose_a_sample_nor_swallow_the_next_task() {
    let text = "### Task 1: Guide\n- [x] Write:\n```md\n```sh\nls\n```\n### Task 7: Sample\n```\n### Task 2: Index\n- [ ] Link\n";
    plan(text)
        .run("plan-ticks plan.md --get tasks.id")
        .prints("1\n2")
        .warns("holds another opener");
}

#[test]
fn an_open_line_that_was_not_read_fails_the_whole_check_only() {
    let project = plan("- [x] 1.1 Sweep\n[ ] 1.2 Mop\n- [x] 1.3 Dry\n");
    project
        .run("plan-ticks check plan.md")
        .exits(1)
        .warns("plan.md:2: this looks like an open task");
    project.run("plan-ticks check plan.md 1.1").succeeds();
}
