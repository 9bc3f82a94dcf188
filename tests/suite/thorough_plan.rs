use plankit_tests::{Outcome, Project, Value, binaries};

const FOLDER: &str = ".workflow_artifacts/mail";
const PHASES: [&str; 6] = [
    "plan-1", "critic-1", "revise-2", "critic-2", "revise-3", "critic-3",
];

fn project() -> Project {
    Project::empty().script("agent", include_str!("agent.sh"))
}

fn plan(project: &Project, arguments: &str) -> Outcome {
    project.run(&format!("thorough-plan.sh --task mail {arguments}"))
}

/// Runs in the session with this number.
fn plan_as(project: &Project, session: u32, variables: &str) -> Outcome {
    let id = format!("CLAUDE_CODE_SESSION_ID=00000000-0000-4000-8000-{session:012}");
    project.run(&format!(
        "{id} {variables} TMPDIR=$PWD thorough-plan.sh --task mail 'medium: retry mail' -- agent"
    ))
}

fn results(project: &Project) -> String {
    project
        .run(&format!(
            "cat finished {FOLDER}/current-plan.md {FOLDER}/critic-response-?.md"
        ))
        .stdout
}

#[test]
fn the_loop_runs_to_a_pass_summarises_and_cleans_up() {
    let project = project();
    plan_as(&project, 1, "")
        .succeeds()
        .says("Round 1 complete — critic found 0 critical, 2 major issues. Proceeding to revise.\nRound 2 complete")
        .says("Round 3 complete — critic passed.")
        .is_quiet();
    let models = "plan-1 opus\ncritic-1 opus\nrevise-2 sonnet\ncritic-2 opus\nrevise-3 sonnet\ncritic-3 opus\n";
    assert_eq!(project.read("finished"), models);
    project
        .run(&format!("cat {FOLDER}/current-plan.md"))
        .says("- **Rounds:** 3\n- **Final verdict:** PASS")
        .says("⏳");
    project
        .run("cat brief-revise-2")
        .says("# Reviser")
        .says("mail/critic-response-1.md")
        .says("retry mail");
    project
        .run("find .workflow_artifacts -name 'thorough-plan-progress-*' -o -name 'pending-*'")
        .prints("");
}

#[test]
fn a_run_killed_anywhere_resumes_under_a_new_id_and_ends_the_same() {
    let unbroken = project();
    plan_as(&unbroken, 1, "").succeeds();
    // Stands in for `checkpoint`, and kills the run just after the phase $KILL_AFTER is saved.
    let killer = format!(
        "'{}/checkpoint' \"$@\" || exit\n[ $1 != finish ] || ! grep -q \"^$KILL_AFTER \" finished || kill -KILL $PPID",
        binaries().display()
    );
    for phase in PHASES {
        let after = format!("PLANKIT_BIN=$PWD/.scripts KILL_AFTER={phase}");
        for kill in [format!("KILL_INSIDE={phase}"), after] {
            let project = project().script("checkpoint", &killer);
            project.run(&format!(
                "ln -s '{}'/* .scripts/ 2>/dev/null",
                binaries().display()
            ));
            assert_ne!(plan_as(&project, 1, &kill).status, Some(0), "{kill}");
            plan_as(&project, 2, "").succeeds();
            assert_eq!(results(&project), results(&unbroken), "{kill}");
            project
                .run("checkpoint resume --task mail --get found")
                .prints("false");
        }
    }
}

#[test]
fn a_run_that_the_first_release_left_anywhere_resumes() {
    let unbroken = project();
    plan_as(&unbroken, 1, "").succeeds();
    let runs: Value =
        serde_json::from_str(include_str!("../fixtures/first-release/planning-runs.json")).unwrap();
    assert_eq!(runs.as_object().unwrap().len(), 2 * PHASES.len());
    for (moment, files) in runs.as_object().unwrap() {
        let project = project();
        // They are listed in the order in which they were written.
        for (age, (name, text)) in files.as_object().unwrap().iter().rev().enumerate() {
            project.write(
                name,
                text.as_str()
                    .unwrap()
                    .replace("/project", project.root.to_str().unwrap()),
            );
            project.age(name, age as u64 + 1);
        }
        plan_as(&project, 2, "").succeeds();
        assert_eq!(results(&project), results(&unbroken), "{moment}");
    }
}

#[test]
fn a_small_task_is_one_pass() {
    let project = project();
    plan(&project, "'small: retry mail' -- agent")
        .succeeds()
        .says("N/A — single-pass plan");
    assert_eq!(project.read("finished"), "plan-1 opus\n");
}

#[test]
fn an_untagged_request_needs_yes() {
    let project = project();
    plan(&project, "'fix a typo' -- agent")
        .exits(1)
        .says("mail is small")
        .warns("--yes");
    assert!(!project.has(".workflow_artifacts"));
    plan(&project, "--yes 'fix a typo' -- agent").succeeds();
}

#[test]
fn a_final_plan_is_replaced_only_with_fresh() {
    let project = project();
    plan(&project, "'small: x' -- agent").succeeds();
    plan(&project, "'small: x' -- false")
        .succeeds()
        .says("final already");
    plan(&project, "--fresh 'small: x' -- agent").succeeds();
    assert!(project.has(&format!("{FOLDER}/superseded-1/current-plan.md")));
}

#[test]
fn at_the_cap_a_person_continues_or_accepts() {
    let (project, request) = (project(), "'medium: max_rounds: 1 x' -- agent");
    plan(&project, request).exits(1).says("- MAJ-2: No jitter");
    plan(&project, request).exits(1);
    plan(&project, &format!("--continue {request}"))
        .exits(1)
        .says("Bounces are lost");
    plan(&project, &format!("--accept {request}"))
        .succeeds()
        .says("REVISE (accepted with 1 blocking");
    assert_eq!(project.read("finished").lines().count(), 4);
}

#[test]
fn an_agent_that_fails_or_writes_nothing_new_leaves_a_run_to_resume() {
    for (fault, message) in [("exit 7", "exited with 7"), ("exit 0", "wrote nothing new")] {
        for phase in ["plan", "critic", "revise"] {
            let project = project().script(
                "flaky",
                &format!("[ $PLANKIT_PHASE != {phase} ] || {fault}\nagent"),
            );
            plan(&project, "'large: x' -- flaky")
                .exits(3)
                .warns(message);
            project
                .run("checkpoint resume --task mail --get next.phase")
                .prints(phase);
            plan(&project, "'large: x' -- agent").succeeds();
            assert_eq!(project.read("finished").lines().count(), 6);
        }
    }
}

#[test]
fn a_plan_that_fails_the_smoke_gate_is_not_finalized() {
    let project = project().script(
        "vague",
        "echo '- [ ] 1.1 Decide: TBD' > \"$PLANKIT_OUTPUT\"",
    );
    plan(&project, "'small: x' -- vague")
        .exits(1)
        .warns("a TBD is left here")
        .omits("Convergence");
}

#[test]
fn a_stream_timeout_is_retried_with_half_the_findings_and_then_the_rest() {
    let timeout = "{ echo 'Stream idle timeout - partial response received'; exit 1; }";
    let project = project()
        .script(
            "slow",
            &format!("[ \"$PLANKIT_ISSUES\" != 'MAJ-1 MAJ-2' ] || {timeout}\nagent"),
        )
        .script("stuck", timeout);
    plan(&project, "'medium: x' -- slow")
        .succeeds()
        .says("retrying with MAJ-1");
    assert!(
        results(&project).contains("Answers MAJ-1\n   - Revised in round 2\n   - Answers MAJ-2\n")
    );
    plan(&project, "--fresh 'medium: x' -- stuck")
        .exits(1)
        .warns("keeps timing out");
}

#[test]
fn another_request_with_the_same_suggested_name_is_refused() {
    let (project, start) = (
        project(),
        "thorough-plan.sh 'small: add retry logic to the mail service for Acme",
    );
    project
        .run(&format!("{start} receipts' -- agent"))
        .succeeds();
    project
        .run(&format!("{start} refunds' -- agent"))
        .refuses("the name of another request");
    project
        .run(&format!("{start} receipts' -- false"))
        .succeeds();
}

#[test]
fn a_run_is_not_resumed_under_another_size() {
    let project = project();
    plan(&project, "'medium: max_rounds: 1 x' -- agent").exits(1);
    plan(&project, "'large: x' -- agent").refuses("was started as medium");
}

#[test]
fn a_failed_planners_file_is_never_final() {
    let project = project().script(
        "copier",
        "echo '## Convergence Summary' >\"$PLANKIT_OUTPUT\"; exit 1",
    );
    plan(&project, "'small: x' -- copier").exits(3);
    plan(&project, "'small: x' -- agent")
        .succeeds()
        .says("single-pass");
}

#[test]
fn no_version_of_the_plan_is_lost_to_a_reviser_or_a_critic() {
    let spoil = format!(
        "[ $PLANKIT_PHASE = $1 ] || exec agent\nagent; echo $2 >>{FOLDER}/current-plan.md; exit $3"
    );
    let project = project().script("spoil", &spoil);
    plan(&project, "'large: x' -- spoil revise one 1").exits(3);
    plan(&project, "'large: x' -- spoil revise two 1").exits(3);
    project
        .run(&format!(
            "tail -qn1 {FOLDER}/*.unfinished.md {FOLDER}/*.unfinished-2.md"
        ))
        .prints("one\ntwo");
    plan(&project, "'large: x' -- spoil critic three 0")
        .succeeds()
        .warns("current-plan.before-critic.md");
}

#[test]
fn a_second_run_at_the_same_time_is_refused() {
    let project = project().script(
        "nested",
        "thorough-plan.sh --task mail 'small: x' -- agent 2>refusal; agent",
    );
    plan(&project, "'small: x' -- nested").succeeds();
    assert!(
        project
            .read("refusal")
            .contains("another run is planning mail")
    );
}
