use plankit_tests::samples::{PASS, PLAN, revise};
use plankit_tests::{Outcome, Project, json};

fn folder(reviews: &[&str]) -> Project {
    let add = |project: Project, (review, round)| {
        project.and(&format!("critic-response-{round}.md"), review)
    };
    reviews
        .iter()
        .zip(1..)
        .fold(Project::with("current-plan.md", PLAN), add)
}

fn decide(reviews: &[&str], flags: &str) -> Outcome {
    folder(reviews).run(&format!("classify-critic decide . {flags}"))
}

#[test]
fn a_pass_converges_even_at_the_cap() {
    decide(&[PASS], "--max-rounds 1").gives(json!({
        "decision": "converged", "trend": null, "next": {"phase": "finalize"},
        "message": "Round 1 complete — critic passed. Plan is ready.",
    }));
}

#[test]
fn a_pass_beside_a_blocker_or_no_verdict_goes_to_a_person() {
    for verdict in ["PASS", ""] {
        decide(&[&revise(&["A gap"]).replace("REVISE", verdict)], "")
            .gives(json!({"decision": "inconsistent", "next": {"phase": "ask"}}));
    }
    decide(&[], "").refuses("holds no critic-response-N.md");
}

#[test]
fn the_profile_chooses_the_reviser() {
    let review = revise(&["A gap"]);
    decide(&[&review], "").gives(
        json!({"next": {"phase": "revise", "round": 2, "skill": "revise-fast", "model": "sonnet"}}),
    );
    decide(&[&review], "--profile large")
        .gives(json!({"next": {"skill": "revise", "model": "opus"}}));
    decide(&["## Verdict: REVISE"], "--get decision")
        .prints("revise")
        .warns("no critical or major finding");
}

#[test]
fn the_cap_stops_a_plateau_and_lists_what_is_open() {
    let rounds = [
        ["no upload limit", "tokens never expire"],
        ["time zone ignored", "log grows for ever"],
        ["font assumed", "no undo"],
    ];
    let reviews = rounds.map(|titles| revise(&titles));
    let project = folder(&reviews.each_ref().map(String::as_str));
    project
        .run("classify-critic decide . --max-rounds 3 --round 2 --get decision")
        .prints("revise");
    project.run("classify-critic decide . --max-rounds 3").gives(json!({
        "decision": "max-rounds", "trend": "plateau", "recurrence": null, "open": ["MAJ-1: font assumed", "MAJ-2: no undo"],
    }));
}

#[test]
fn the_trend_follows_the_blocking_count() {
    let (one, two) = (
        revise(&["no undo"]),
        revise(&["font assumed", "slow start"]),
    );
    decide(&[&two, &one], "--get trend").prints("progress");
    decide(&[&one, &two], "--get trend").prints("worse");
}

#[test]
fn a_class_that_tops_two_rounds_escalates_with_three_options() {
    let first = revise(&["No queue @integration", "No mock @testability"]);
    let outcome = decide(&[&first, &revise(&["Caller missed @integration"])], "");
    outcome.gives(
        json!({"decision": "escalate", "recurrence": {"by": "class", "families": ["integration"]}}),
    );
    assert_eq!(outcome.json()["options"].as_array().unwrap().len(), 3);
    decide(
        &[&first, &revise(&["No rollback @risk-coverage"])],
        "--get decision",
    )
    .prints("revise");
}

#[test]
fn without_telling_classes_titles_are_compared_allowing_for_rewording() {
    let first = revise(&["The cache never expires @other"]);
    decide(
        &[&first, &revise(&["Cached entries still do not expire"])],
        "--get recurrence.by",
    )
    .prints("title");
    decide(
        &[&first, &revise(&["No audit trail @other"])],
        "--get decision",
    )
    .prints("revise");
}

#[test]
fn a_bail_out_needs_the_flag_mechanical_findings_and_a_check_in_the_plan() {
    let project = folder(&[&revise(&["[mechanical] A row is left out @enumeration"])]);
    let bail = "classify-critic decide . --enable-bailout --get decision";
    project.run(bail).prints("revise");
    project.write(
        "current-plan.md",
        format!("{PLAN}   - Check: `grep -c row table.md` gives 7.\n"),
    );
    project.run(bail).prints("bail-to-implement");
    project
        .run("classify-critic decide . --get decision")
        .prints("revise");
    project
        .run("classify-critic critic-response-1.md --plan current-plan.md --enable-bailout --get loop_verdict")
        .prints("BAIL-TO-IMPLEMENT");
    project
        .and(
            "critic-response-1.md",
            revise(&["[mechanical] A row @enumeration", "A race"]),
        )
        .run(bail)
        .prints("revise");
}

#[test]
fn the_summary_gives_the_true_verdict() {
    let summary = |reviews: &[&str], flags: &str| {
        folder(reviews).run(&format!("classify-critic summary . {flags}"))
    };
    summary(&[&revise(&["No undo"]), PASS], "").prints(
        "## Convergence Summary\n- **Task profile:** Medium\n- **Rounds:** 2\n- **Final verdict:** PASS\n\
         - **Key revisions:** MAJ-1 No undo\n- **Remaining concerns:** none",
    );
    summary(&[&revise(&["No undo"])], "")
        .says("verdict:** REVISE")
        .says("concerns:** MAJ-1 No undo");
    summary(&[], "--profile small")
        .says("**Rounds:** 1")
        .says("N/A — single-pass plan")
        .omits("PASS");
}

#[test]
fn the_summary_goes_after_the_opening_and_replaces_an_earlier_one() {
    let (opening, rest) = (
        "---\ntask: t\n---\n# Mailer\n\n## For human\n\nRetries.\n\n",
        "## Tasks\n1. ⏳ T-01: A\n",
    );
    let project = folder(&[PASS]).and("current-plan.md", [opening, rest].concat());
    project
        .run("classify-critic summary . --write --revisions first")
        .succeeds();
    let summary = project
        .run("classify-critic summary . --write --revisions 'second\n## Forged' --format md")
        .stdout;
    assert_eq!(
        project.read("current-plan.md"),
        format!("{opening}{summary}\n{rest}")
    );
    assert!(summary.contains("second ## Forged"));
}

#[test]
fn a_finding_that_a_recap_calls_unresolved_recurs() {
    let recap = "## Previous round\n- MAJ-1: Not resolved.\n## Verdict: REVISE\n";
    decide(&[&revise(&["No undo"]), recap], "--get decision").prints("escalate");
}

#[test]
fn the_key_revisions_name_each_settled_finding_once() {
    let (both, one) = (revise(&["No undo", "Slow start"]), revise(&["No undo"]));
    folder(&[&both, &both, &one])
        .run("classify-critic summary .")
        .says("revisions:** MAJ-2 Slow start\n");
}
