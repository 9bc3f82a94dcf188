use plankit_tests::json;

use crate::plan;

const LAMP: &str = "### Task 1: Lamp\n\n**Files:**\n- Create: `src/lamp.rs`\n\n- [ ] Wire it\n- [ ] Test it\n\n\
                    ### Task 2: Switch\n\n- [ ] Fit it\n";

#[track_caller]
fn ticks(before: &str, id: &str, after: &str) {
    let project = plan(before);
    project
        .run(&format!("plan-ticks tick plan.md {id}"))
        .succeeds()
        .gives(json!({"changed": true}));
    project
        .run(&format!("plan-ticks tick plan.md {id}"))
        .succeeds()
        .gives(json!({"changed": false}));
    assert_eq!(project.read("plan.md"), after);
    assert_eq!(project.list("."), ["plan.md"]);
}

#[test]
fn a_task_with_steps_has_them_all_ticked() {
    let ticked = LAMP.replacen("[ ]", "[x]", 2);
    ticks(LAMP, "1", &ticked);
    plan(ticked)
        .run("plan-ticks plan.md")
        .gives(json!({"done": 1, "total": 2, "boxes": {"done": 2, "total": 3}}));
}

#[test]
fn each_dialect_gets_the_mark_that_decides_it() {
    ticks(
        "### 1. A  - [ ]\n- [ ] a\n",
        "1",
        "### 1. A  - [x]\n- [ ] a\n",
    );
    ticks(
        "### Task 1: A\nNo steps.\n",
        "1",
        "### Task 1: A  - [x]\nNo steps.\n",
    );
    ticks(
        "## Tasks\n1. ⏳ T-01: A\n",
        "T-01",
        "## Tasks\n1. ✓ T-01: A\n",
    );
    ticks(
        "## Tasks\n### T-01: A\n",
        "t-01",
        "## Tasks\n### ✓ T-01: A\n",
    );
    ticks("- [~] A\n- [ ] B", "1", "- [x] A\n- [ ] B");
    ticks(LAMP, "1 --step 2", &LAMP.replace("[ ] Test", "[x] Test"));
}

#[test]
fn an_id_matches_whole() {
    let text =
        "- [ ] 1.1 Soak the beans\n- [ ] 1.10 Salt them\n- [ ] 1.11 Repeat 1.1 for the peas\n";
    ticks(text, "1.1", &text.replacen("[ ]", "[x]", 1));
}

#[test]
fn a_tick_is_refused_while_a_created_file_is_absent() {
    let project = plan(LAMP);
    project
        .run("plan-ticks tick plan.md 1 --require-files")
        .exits(1)
        .warns("creates src/lamp.rs, which is absent");
    assert_eq!(project.read("plan.md"), LAMP);
    project
        .and("src/lamp.rs", "")
        .run("plan-ticks tick plan.md 1 --require-files --get done")
        .prints("1");
}

#[test]
fn nothing_is_written_for_an_unknown_id_a_bad_field_or_a_dry_run() {
    let project = plan(LAMP);
    project
        .run("plan-ticks tick plan.md 1 3")
        .refuses("no task 3; the nearest ids are 2, 1");
    project
        .run("plan-ticks tick plan.md 1 --get nope")
        .refuses("no field \"nope\"");
    project
        .run("plan-ticks tick plan.md 1 --step 9")
        .refuses("has 2 step(s)");
    project
        .run("plan-ticks tick plan.md 1 --dry-run --get changed")
        .prints("true");
    assert_eq!(project.read("plan.md"), LAMP);
}

#[test]
fn a_repeated_id_needs_its_line() {
    let text = "- [ ] 1.1 A\n- [ ] 1.1 B\n";
    plan(text)
        .run("plan-ticks tick plan.md 1.1")
        .refuses("choose from 1.1@1, 1.1@2");
    plan(text)
        .run("plan-ticks plan.md --get tasks.id")
        .prints("1.1\n1.1")
        .warns("the id 1.1 is repeated");
    ticks(text, "1.1@2", "- [ ] 1.1 A\n- [x] 1.1 B\n");
}

#[test]
fn the_byte_order_mark_the_mode_and_a_symlink_survive() {
    let project = plan("\u{feff}- [ ] 1.1 A");
    project
        .run("chmod 640 plan.md && ln -s plan.md link.md && plan-ticks tick link.md 1.1 && test -L link.md")
        .succeeds();
    project.run("ls -l plan.md").says("-rw-r-----");
    assert_eq!(project.read("plan.md"), "\u{feff}- [x] 1.1 A");
}

#[test]
fn a_file_that_is_not_utf8_is_read_but_not_edited() {
    let latin = plan(b"- [ ] 1.1 Caf\xe9\n");
    latin
        .run("plan-ticks plan.md --get total")
        .prints("1")
        .warns("plan.md:1: bytes that are not UTF-8");
    latin
        .run("plan-ticks tick plan.md 1.1")
        .refuses("save it as UTF-8 first");
    let wide = plan(
        "\u{feff}- [ ] 1.1 A\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    wide.run("plan-ticks plan.md --get total").prints("1");
    wide.run("plan-ticks tick plan.md 1.1")
        .refuses("it is UTF-16LE");
}

#[test]
fn a_tick_never_changes_which_dialect_a_plan_is_read_in() {
    let project = plan("- [ ] 1. A\n### 4. B  - [ ] waiting\n- [x] 3.11 C\n");
    project
        .run("plan-ticks tick plan.md 4 >/dev/null && plan-ticks plan.md --get dialect")
        .prints("orchestrator");
    assert!(project.read("plan.md").contains("B  - [x] waiting"));
}
