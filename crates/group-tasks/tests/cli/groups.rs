use plankit_tests::json;
use plankit_tests::samples::independent_tasks;

use crate::{assert_groups, plan, task};

#[test]
fn three_neighbours_run_in_parallel_and_two_do_not() {
    plan(&independent_tasks(3))
        .run("group-tasks plan.md --get groups.route")
        .prints("parallel");
    plan(&independent_tasks(2))
        .run("group-tasks plan.md --get groups.route")
        .prints("sequential");
}

#[test]
fn adjacent_needs_a_claim_where_waves_needs_only_the_files() {
    let text = [
        task(1, "a.rs", ""),
        task(2, "b.rs", "").replace("yes", "no"),
        task(3, "c.rs", ""),
    ]
    .concat();
    assert_groups(&text, "", "1 | 2 | 3");
    assert_groups(&text, "--strategy waves", "1 2 3");
}

#[test]
fn phases_unknown_files_and_unmarked_list_tasks_are_barriers() {
    let text = "## Phase 1\n- [ ] T1 [P] a.rs\n- [ ] T2 [P] b.rs\n## Phase 2\n- [ ] T3 [P] c.rs\n- [ ] T4 [P] Think\n\
                - [ ] T5 [P] d.rs\n- [ ] T6 e.rs\n- [ ] T7 [P] f.rs\n";
    assert_groups(text, "--strategy waves", "T1 T2 | T3 | T4 | T5 | T6 | T7");
}

#[test]
fn only_open_leaves_are_grouped_and_a_parent_stands_for_its_leaves() {
    let text =
        "- [ ] 1. Last (depends on 2)\n- [ ] 2. Parent\n  - [x] 2.1 Done\n  - [ ] 2.2 Open\n";
    assert_groups(text, "", "2.2 | 1");
    assert_groups(text, "--all", "2.1 | 2.2 | 1");
    plan("- [x] 1.1 Done\n")
        .run("group-tasks plan.md")
        .succeeds()
        .gives(json!({"groups": [], "next": null}));
}

#[test]
fn the_critical_path_is_a_longest_chain() {
    let text = [
        task(1, "a.rs", ""),
        task(2, "b.rs", ""),
        task(3, "c.rs", "Depends on: 2"),
        task(4, "d.rs", "Depends on: 1, 3"),
    ];
    plan(&text.concat())
        .run("group-tasks plan.md --get critical_path")
        .prints("2\n3\n4");
}

#[test]
fn fix_withdraws_false_claims_and_check_says_whether_it_would() {
    let text = task(1, "a.rs", "") + &task(2, "b.rs", "Depends on: 1");
    let project = plan(&text).and(
        "list.md",
        "- [ ] T1 [P] Edit a.rs\n- [ ] T2 [P] Edit a.rs\n",
    );
    project.run("group-tasks plan.md --check").exits(1);
    project
        .run("group-tasks plan.md --fix && group-tasks plan.md --check")
        .succeeds();
    assert_eq!(
        project.read("plan.md"),
        text.replace(
            "yes\nFiles:\n- Create: `b",
            "no (depends on 1)\nFiles:\n- Create: `b"
        )
    );
    project
        .run("group-tasks - --fix < list.md")
        .prints("- [ ] T1 [P] Edit a.rs\n- [ ] T2 Edit a.rs");
}

#[test]
fn many_writers_of_one_file_make_a_chain_and_not_every_pair() {
    let text: String = (1..=500)
        .map(|number| format!("- [ ] T{number} [P] Edit src/all.rs\n"))
        .collect();
    assert_eq!(
        plan(&text).run("group-tasks plan.md").json()["edges"]
            .as_array()
            .unwrap()
            .len(),
        499
    );
}
