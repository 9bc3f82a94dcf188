//! The options of a run, and plankit.toml.

use super::{WRITE, assert_outcomes, frames, project};
use crate::source;

const MINE: &str = "agent = \"mine\"\nverify = \"false\"\n\n[agents.mine]\ncommand = [\"agent\"]\n";

#[test]
fn a_named_agent_gets_three_attempts_and_a_flag_beats_the_file() {
    let project = project(&frames(1), WRITE).and("w/plankit.toml", MINE);
    project
        .run("run-plan.sh plan.md")
        .exits(1)
        .says("it failed before any task ran");
    assert_outcomes(&project, "unverified unverified unverified");
    project.run("run-plan.sh plan.md --verify true").succeeds();
}

#[test]
fn an_agent_cannot_weaken_its_own_verification() {
    let agent = format!("{WRITE}; echo 'verify = \"true\"' >plankit.toml");
    project(&frames(2), &agent)
        .and("w/plankit.toml", MINE)
        .run("run-plan.sh plan.md")
        .exits(1)
        .says("- NOT DONE: 1, 2")
        .says("plankit.toml changed during the run");
}

#[test]
fn a_bad_file_or_a_missing_agent_is_refused_before_anything_is_written() {
    let project = project(&frames(1), "");
    project
        .run("run-plan.sh plan.md")
        .refuses("no agent is given");
    project
        .run("run-plan.sh plan.md -- absent")
        .refuses("the agent absent is not a command");
    project
        .run("run-plan.sh plan.md -j 0 -- agent")
        .refuses("a whole number from 1");
    project.write("w/plankit.toml", "verfy = \"true\"\n");
    project
        .run("run-plan.sh plan.md -- agent")
        .refuses("plankit.toml:1")
        .warns("verify");
    assert_eq!(project.list("w"), ["plan.md", "plankit.toml"]);
}

#[test]
fn the_help_describes_every_option() {
    let accepted = project("", "").run("plan-ticks run-plan --help").stdout;
    let described = source("bin/run-plan.sh");
    let flags: Vec<&str> = accepted
        .split_whitespace()
        .filter(|w| w.starts_with("--"))
        .collect();
    assert!(flags.contains(&"--verify"));
    for flag in flags.into_iter().filter(|&flag| flag != "--help") {
        assert!(described.contains(&format!(" {flag} ")), "{flag}");
    }
}
