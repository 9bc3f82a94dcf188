use std::process::Stdio;
use std::time::Instant;

use plankit_tests::json;
use plankit_tests::samples::independent_tasks;

use crate::plan;

#[test]
fn thirty_two_processes_lose_none_of_200_ticks_and_a_reader_sees_whole_plans() {
    let project = plan(independent_tasks(200));
    let ticker = |first| {
        format!("for n in $(seq {first} 32 200); do plan-ticks tick plan.md T$n || exit; done")
    };
    let reader =
        "for n in $(seq 50); do test $(plan-ticks plan.md --get total) = 200 || exit; done"
            .to_owned();
    for outcome in project.race((1..=32).map(ticker).chain([reader])) {
        outcome.succeeds();
    }
    assert_eq!(
        project.read("plan.md"),
        independent_tasks(200).replace("[ ]", "[x]")
    );
    assert_eq!(project.list("."), ["plan.md"]);
}

#[test]
fn each_ready_task_goes_to_exactly_one_claimer() {
    for (tasks, claimers) in [(1, 8), (8, 32)] {
        let project = plan(independent_tasks(tasks));
        let outcomes = project.race(
            (0..claimers).map(|worker| format!("plan-ticks claim plan.md --owner w{worker}")),
        );
        let (winners, losers): (Vec<_>, Vec<_>) = outcomes
            .iter()
            .partition(|outcome| outcome.status == Some(0));
        let mut ids: Vec<String> = winners
            .iter()
            .map(|won| won.json()["id"].as_str().unwrap().to_owned())
            .collect();
        ids.sort();
        assert_eq!(
            ids,
            (1..=tasks)
                .map(|number| format!("T{number}"))
                .collect::<Vec<_>>()
        );
        for loser in losers {
            loser.exits(1).gives(json!({"id": null, "reason": "wait"}));
        }
    }
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_plan_or_the_new_and_no_lock() {
    // Little to parse and much to write, so that many kills land in the write.
    let old = format!(
        "- [ ] T1 Write\n- [ ] T2 Read\n\n## Notes\n\n<!-- {} -->\n",
        "x".repeat(20_000)
    );
    let new = old.replacen("[ ]", "[x]", 1);
    let project = plan(&old).env("PLANKIT_LOCK_TIMEOUT", "0");
    let started = Instant::now();
    project.run("plan-ticks tick plan.md T1").succeeds();
    let whole = started.elapsed();
    for attempt in 0..200 {
        project.write("plan.md", &old);
        let mut child = project
            .command("exec plan-ticks tick plan.md T1")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole * (attempt * 77 % 200) / 160);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!([&old, &new].contains(&&project.read("plan.md")));
        project.run("plan-ticks tick plan.md T2").succeeds();
        assert_eq!(project.list("."), ["plan.md"]);
    }
}
