//! What a person can tell the planning loop, and what it finds out by itself.

use plankit_tests::{Project, json};

const FOLDER: &str = ".workflow_artifacts/mail";
const PLAN: &str = "thorough-plan.sh --task mail";

/// `agent` passes in round 3. `other` does this in the named phase, and is otherwise the same.
fn project(phase: &str, deed: &str) -> Project {
    let other = format!("[ $PLANKIT_PHASE-$PLANKIT_ROUND = {phase} ] || exec agent\n{deed}");
    Project::empty()
        .script("agent", include_str!("agent.sh"))
        .script("other", &other)
}

#[test]
fn a_resume_by_name_has_the_request_and_every_later_brief_the_note() {
    let project = project("none", "");
    project
        .run(&format!(
            "{PLAN} 'medium: max_rounds: 1 retry the post' -- agent"
        ))
        .exits(1);
    project
        .run("thorough-plan.sh mail --continue --note 'keep v1' -- agent")
        .exits(1);
    for brief in ["brief-revise-2", "brief-critic-2"] {
        project
            .run(&format!("cat {brief}"))
            .says("retry the post")
            .says("- keep v1");
    }
    project
        .run("cat brief-critic-2")
        .says("critic-response-1.md");
}

#[test]
fn a_canary_is_asked_of_the_reviser() {
    let project = project("none", "");
    project
        .run(&format!("{PLAN} 'medium: max_rounds: 1 x' -- agent"))
        .exits(1);
    project
        .run("thorough-plan.sh mail --canary -- agent")
        .exits(1);
    project.run("cat brief-revise-2").says("add a canary");
}

#[test]
fn a_given_plan_starts_with_a_critic_who_hears_of_invented_files() {
    let mine = "### Task 1: Retry\n\n**Files:**\n- Modify: `src/mial.rs`\n\n- [ ] Run it. Expected: PASS\n";
    let project = project("none", "")
        .and("mine.md", mine)
        .and("src/mail.rs", "");
    project
        .run(&format!("{PLAN} 'medium: x' --from mine.md -- agent"))
        .succeeds();
    assert!(project.read("finished").starts_with("critic-1"));
    assert_eq!(project.read("mine.md"), mine);
    project
        .run("cat brief-critic-1")
        .says("src/mial.rs")
        .says("src/mail.rs");
}

#[test]
fn a_printed_review_is_used_and_its_minor_finding_remains() {
    let review = "printf '## Minor\\n- **[MIN-1] No metric**\\n\\n## Verdict: REVISE\\n'";
    let project = project("critic-1", review);
    project
        .run(&format!("{PLAN} 'medium: x' -- other"))
        .succeeds()
        .says("Remaining concerns:** MIN-1 No metric");
    project.run(&format!(
        "run-plan.sh {FOLDER}/current-plan.md -- sh -c 'cat >brief'"
    ));
    project.run("cat brief").says("No metric");
}

#[test]
fn an_inconsistent_review_goes_back_to_a_critic_once() {
    let review = "cat >>briefs; echo >>calls; printf '## Major\\n- **[MAJ-1] No limit**\\n\\n## Verdict: PASS\\n'";
    let project = project("critic-1", review);
    project
        .run(&format!("{PLAN} 'medium: x' -- other"))
        .exits(1);
    assert_eq!(project.read("calls"), "\n\n");
    project.run("cat briefs").says("## Doubts").says("No limit");
}

#[test]
fn a_planner_that_writes_code_is_reported() {
    let project =
        project("plan-1", "touch stray.rs; agent").and(".gitignore", "brief-*\nfinished\n");
    project
        .run(&format!("git init -q; {PLAN} 'small: x' -- other"))
        .says("stray.rs")
        .omits("Nothing has been implemented");
}

#[test]
fn the_plans_files_raise_a_guessed_size_and_only_warn_of_a_tagged_one() {
    let plan = "printf '### Task 1: Store\\n\\nFiles:\\n- Create: `db/migrations/4.sql`\\n\\n- [ ] Run it. Expected: PASS\\n' >$PLANKIT_OUTPUT";
    project("plan-1", plan)
        .run(&format!("{PLAN} --yes 'fix a typo' -- other"))
        .says("from small to large")
        .says("Round 1 complete");
    project("plan-1", plan)
        .run(&format!("{PLAN} 'small: x' -- other"))
        .succeeds()
        .warns("stays small");
}

#[test]
fn a_profile_takes_its_cap_and_models_from_the_settings() {
    let project = project("none", "").and(
        "plankit.toml",
        "[profiles.medium]\nmax_rounds = 1\ncritic = \"haiku\"\n",
    );
    project
        .run("triage 'medium: x' --get max_rounds")
        .prints("1");
    project
        .run(&format!("{PLAN} 'medium: x' -- agent"))
        .exits(1);
    assert_eq!(project.read("finished"), "plan-1 opus\ncritic-1 haiku\n");
}

#[test]
fn drift_is_named_by_kind_and_fails_only_a_strict_lint() {
    let plan = "### Task 1: A\n\nFiles:\n- Create: `src/lid.rs`\n- Create: `src/new.rs`\n- Modify: `src/box.rs:10-20`\n\n- [ ] Run it. Expected: PASS\n\n\
        ### Task 2: B\n\nFiles:\n- Modify: `src/new.rs`\n- Modify: `lid.rs`\n- Modify: `made.rs`\n\n- [ ] Run it. Expected: PASS\n";
    let project = Project::with("plan.md", plan)
        .and("src/lid.rs", "")
        .and("src/box.rs", "one line\n")
        .and(".gitignore", "out\n")
        .and("out/made.rs", "");
    project.run("plan-ticks lint plan.md --against .").succeeds().gives(json!({"drift": [
        {"kind": "exists", "path": "src/lid.rs"}, {"kind": "lines", "path": "src/box.rs"}, {"kind": "missing", "task": "2", "path": "made.rs"},
    ]}));
    project
        .run("plan-ticks lint plan.md --against . --strict")
        .exits(1);
}

#[test]
fn no_task_is_lost_to_a_critic_or_silently_to_a_reviser() {
    let replace = format!(
        "agent; printf '### Task 9: Other in a.rs\\nDone when: so.\\n' >{FOLDER}/current-plan.md"
    );
    project("critic-3", &replace)
        .run(&format!("{PLAN} 'medium: x' -- other"))
        .warns("put back")
        .says("Retry a send");
    let project = project("revise-2", &replace);
    project
        .run(&format!("{PLAN} 'medium: x' -- other"))
        .warns("dropped task T-01");
    assert!(
        project
            .read(&format!("{FOLDER}/current-plan.before-round-2.md"))
            .contains("T-01")
    );
}

#[test]
fn accepting_needs_no_agent_and_names_what_it_waves_through() {
    let project = project("plan-1", "echo '- [ ] 1.1 Decide: TBD' >$PLANKIT_OUTPUT");
    project.run(&format!("{PLAN} 'small: x' -- other")).exits(1);
    project
        .run("thorough-plan.sh mail --accept")
        .succeeds()
        .says("The smoke gate failed: a TBD");
    project
        .run("thorough-plan.sh mail --note 'use dollars' -- agent")
        .refuses("--from");
}

#[test]
fn from_a_subfolder_the_settings_mark_the_root() {
    let settings = "agent = \"mine\"\n[agents.mine]\ncommand = [\"./.scripts/agent\"]\n";
    let project = project("none", "")
        .and("plankit.toml", settings)
        .and("a/b/file", "");
    project
        .run(&format!("cd a/b && {PLAN} 'small: x'"))
        .succeeds();
    assert!(project.has(&format!("{FOLDER}/current-plan.md")));
}

#[test]
fn a_range_is_read_however_it_is_written() {
    for entry in [
        "`a.rs:1-2, 80-90`",
        "`a.rs` (lines 80-90)",
        "`a.rs:1`\n- Modify: `a.rs#L80-L90`",
    ] {
        let project = Project::with(
            "plan.md",
            format!("### Task 1: A\nFiles:\n- Modify: {entry}\n"),
        )
        .and("a.rs", "1\n2\n");
        project
            .run("plan-ticks lint plan.md --against . --get drift.message")
            .says("line 90");
    }
}
