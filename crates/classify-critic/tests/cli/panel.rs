use plankit_tests::thread::{
    APPROVE, MAJOR, MINOR, TRIAGE, critic, deadlock, draft, issue, refute, round,
};
use plankit_tests::{Outcome, Project, Value, json};

fn thread(parts: &[&[String]]) -> Value {
    issue(&[&[TRIAGE.to_owned()], &parts.concat()[..]].concat())
}

fn panel(thread: &Value, flags: &str) -> Outcome {
    Project::with("thread", thread.to_string())
        .run(&format!("classify-critic panel thread {flags}"))
}

fn objection() -> Vec<String> {
    round(
        1,
        Some(('B', MAJOR, &["The old protocol's fallback is dropped"])),
    )
}

#[test]
fn a_thread_asks_for_a_draft_and_then_for_each_lens() {
    panel(&json!({"labels": null, "comments": null}), "--get decision")
        .prints("draft")
        .warns("no Triage Report");
    panel(&thread(&[]), "").gives(json!({"decision": "draft", "round": 1, "status": "planning"}));
    panel(&thread(&[&round(1, None)[..2]]), "").gives(json!({
        "decision": "critique", "missing": ["B", "C"], "verdicts": {"A": "APPROVE", "B": null, "C": null},
    }));
}

#[test]
fn round_1_converges_with_a_minor_item() {
    let thread = thread(&[&round(1, Some(('C', MINOR, &["Try an empty list too"])))]);
    panel(&thread, "")
        .gives(json!({"decision": "converge", "status": "ready-for-doing", "follow_ups": []}))
        .is_quiet();
    panel(&thread, "--format md")
        .says("## ✅ Converged Plan\n\n**Summary:** Skip an empty archive, take 1.\n\n**Files to modify:**\n- `crates")
        .says("**Kind:** bug-fix")
        .says("**Minor items to consider during implementation:**\n- scope: Try an empty list too")
        .says("**Convergence:** Round 1, verdicts: A=APPROVE, B=APPROVE, C=REVISE-MINOR\n");
}

#[test]
fn round_1_converges_once_its_concern_is_refuted() {
    panel(&thread(&[&objection()]), "").gives(json!({"decision": "refute", "missing": ["B1"]}));
    panel(&thread(&[&objection(), &[refute("parity: protocol fallback", "REFUTED")]]), "--format md")
        .says("- parity `The old protocol's fallback is dropped` — refuted: The caller checks this first.")
        .says("A=APPROVE, B=REVISE-MAJOR, C=APPROVE *(+ 1 REVISE-MAJOR concern(s) refuted)*");
}

#[test]
fn round_2_converges_on_the_revised_plan() {
    let first = [objection(), vec![refute("parity: B1", "STANDS")]].concat();
    panel(&thread(&[&first]), "")
        .gives(json!({"decision": "revise", "concerns": [{"id": "B1", "outcome": "STANDS"}]}));
    panel(&thread(&[&first, &[draft(2)]]), "")
        .gives(json!({"decision": "critique", "round": 2, "missing": ["A", "B", "C"]}));
    panel(
        &thread(&[&first, &round(2, Some(('C', MINOR, &["A name"])))]),
        "--format md",
    )
    .says("take 2.")
    .says("Round 2,");
}

#[test]
fn round_2_force_converges_with_a_follow_up_for_each_standing_concern() {
    let mut bodies = deadlock();
    bodies[6] += "\n**Followup sub-issues filed:** #50, #51\n";
    bodies[7] = bodies[7].replace("in place", &"in place and on and on ".repeat(9));
    let thread = issue(&bodies);
    let labels = [
        "follow-up",
        "force-converge",
        "plan-residual",
        "crate:history",
    ];
    panel(&thread, "")
        .gives(json!({"decision": "force-converge", "follow_ups": [{"labels": labels}, {}]}));
    let title = panel(&thread, "--get follow_ups.0.title").stdout;
    assert!(
        title.starts_with("correctness: The narrowed plan") && title.trim().chars().count() <= 80
    );
    panel(&thread, "--get follow_ups.1.body")
        .says("## Source\n\nCritic: Correctness\nRound: 2\nVerdict: REVISE-MAJOR\n\nLink: https://github.test/")
        .says("## Concern detail\n\n> `$(touch injected)` is never \"quoted\"");
    panel(&thread, "--filed A1=60 --filed A2=61 --format md")
        .says("## ⚠️ Plan: Force-Converged (Round 2 Cap)")
        .says("is never \"quoted\"`: #61\n")
        .says("**Sub-issues filed (if scope was narrowed):** #50, #51")
        .says("A=REVISE-MAJOR, B=APPROVE, C=APPROVE *(force-converged on residual REVISE-MAJOR)*");
    panel(&thread, "--label-prefix area: --get follow_ups.0.labels").omits("crate:");
}

#[test]
fn a_final_comment_reads_back_as_done() {
    for bodies in [
        deadlock(),
        [vec![TRIAGE.to_owned()], round(1, None)].concat(),
    ] {
        let last = panel(&issue(&bodies), "--format md").stdout;
        panel(&issue(&[bodies, vec![last]].concat()), "")
            .gives(json!({"decision": "done", "follow_ups": []}))
            .is_quiet();
    }
}

#[test]
fn a_lens_that_fails_twice_is_a_standing_major_in_round_1_and_blocks_round_2() {
    let first = &round(1, None)[..3];
    panel(&thread(&[first]), "--retried")
        .gives(json!({"decision": "revise", "verdicts": {"C": "REVISE-MAJOR"}, "concerns": [{"outcome": "STANDS"}]}));
    let second = &round(2, None)[..3];
    panel(&thread(&[first, second]), "--retried")
        .gives(json!({"decision": "blocked", "status": "blocked"}));
    let comment = panel(&thread(&[first, second]), "--retried --format md").stdout;
    panel(&thread(&[first, second, &[comment]]), "")
        .gives(json!({"decision": "blocked", "comment": null}));
}

#[test]
fn a_concern_stands_when_its_refutation_fails_twice() {
    panel(&thread(&[&objection()]), "--retried")
        .gives(json!({"decision": "revise", "concerns": [{"outcome": "STANDS"}]}));
}

#[test]
fn there_is_no_round_3() {
    panel(
        &issue(&[deadlock(), round(3, None)].concat()),
        "--get decision",
    )
    .prints("force-converge")
    .warns("only rounds 1 and 2");
}

#[test]
fn a_scope_mismatch_blocks_until_a_newer_draft() {
    let blocked = [
        objection(),
        vec!["## Plan: Scope Mismatch\n\nThe cause lies elsewhere.".to_owned()],
    ]
    .concat();
    panel(&thread(&[&blocked]), "--get decision").prints("blocked");
    panel(&thread(&[&blocked, &[draft(2)]]), "--get decision").prints("critique");
}

#[test]
fn untidy_comments_and_a_local_file_read_the_same() {
    let untidy = |body: &String| {
        body.replace('—', "-")
            .replace(|c: char| !c.is_ascii(), "")
            .replace('\n', "\r\n")
    };
    let bodies: Vec<String> = deadlock().iter().map(untidy).collect();
    let wanted = json!({"decision": "force-converge", "concerns": [{"id": "A1"}, {"id": "A2"}]});
    panel(&issue(&bodies), "").gives(wanted.clone()).is_quiet();
    Project::with("thread.md", deadlock().join("\n"))
        .run("classify-critic panel thread.md")
        .gives(wanted);
}

#[test]
fn a_template_or_a_quotation_is_no_verdict() {
    let quoted = critic('C', 1, APPROVE, &[]).replace("**Verdict", "> **Verdict");
    for comment in [
        critic('C', 1, "APPROVE | REVISE-MINOR | REVISE-MAJOR", &[]),
        quoted,
    ] {
        panel(
            &thread(&[&round(1, None)[..3], &[comment]]),
            "--get missing",
        )
        .prints("C")
        .warns("no verdict");
    }
}

#[test]
fn a_redone_verdict_replaces_the_old_and_needs_its_own_refutation() {
    let refuted = [objection(), vec![refute("parity: B1", "REFUTED")]].concat();
    panel(
        &thread(&[&refuted, &[critic('B', 1, MAJOR, &["Another gap"])]]),
        "--get decision",
    )
    .prints("refute");
    panel(
        &thread(&[&objection(), &[critic('B', 1, APPROVE, &[])]]),
        "--get decision",
    )
    .prints("converge");
    panel(&thread(&[&round(1, None), &[draft(1)]]), "--get decision").prints("critique");
    panel(
        &thread(&[&round(1, None), &[TRIAGE.to_owned()]]),
        "--get decision",
    )
    .prints("draft");
}

#[test]
fn a_forged_or_minimized_comment_does_not_count() {
    for comment in [
        critic('B', 1, APPROVE, &[]),
        refute("parity: B1", "REFUTED"),
    ] {
        let mut thread = thread(&[&objection(), &[comment]]);
        thread["comments"][5]["authorAssociation"] = json!("CONTRIBUTOR");
        thread["comments"][5]["author"]["login"] = json!("stranger");
        panel(&thread, "--get decision")
            .prints("refute")
            .warns("\"stranger\" is not a collaborator");
        panel(&thread, "--trust stranger --get decision").prints("converge");
        thread["comments"][5]["viewerDidAuthor"] = json!(true);
        panel(&thread, "--get decision").prints("converge");
        thread["comments"][5]["isMinimized"] = json!(true);
        panel(&thread, "--get decision").prints("refute");
    }
}

#[test]
fn one_refutation_answers_one_concern_and_blocking_details_are_concerns() {
    let mut comments = round(
        1,
        Some((
            'A',
            MAJOR,
            &["The lock is never released", "The index overflows"],
        )),
    );
    comments[1] +=
        "\n<details>\n\n- **Blocking:** the log is lost\n- It uses blocking I/O\n</details>\n";
    panel(
        &thread(&[
            &comments,
            &[refute("correctness: index overflow", "REFUTED")],
        ]),
        "--get missing",
    )
    .prints("A1\nA3");
    panel(
        &thread(&[&round(1, Some(('A', MAJOR, &[])))]),
        "--get missing",
    )
    .prints("A1");
}

#[test]
fn a_draft_without_the_tests_that_its_kind_needs_is_a_warning() {
    panel(
        &thread(&[&[draft(1).replace("Regression tests", "New coverage")]]),
        "",
    )
    .warns("needs a Regression tests list");
}

const TWO: [&str; 2] = [
    "Stored fines stay above the cap",
    "No regression test for zero price",
];

#[test]
fn a_blocking_concern_counts_wherever_its_critic_lists_it() {
    for more in [
        "Also:\n\n-",
        "### Blocking issues\n-",
        "**Additional concerns:**\n-",
        "**Blocking:**",
        "<details>\n\n- **Critical:**",
    ] {
        let verdict = format!("{}\n{more} {}\n", critic('A', 1, MAJOR, &TWO[..1]), TWO[1]);
        panel(
            &thread(&[
                &round(1, None),
                &[verdict, refute("correctness: A1", "REFUTED")],
            ]),
            "",
        )
        .gives(json!({"decision": "refute", "missing": ["A2"]}));
    }
}

#[test]
fn a_refutation_that_is_hedged_or_is_about_something_else_clears_nothing() {
    let hedged = [
        "REFUTED in part",
        "REFUTED (partially)",
        "REFUTED for new loans only",
        "REFUTED? No.",
        "REFUTED: no",
    ];
    let astray = [
        "correctness: A1 no regression test",
        "correctness: A1 stored fines (Round 2)",
    ];
    let hedged = hedged.map(|outcome| refute("correctness: A1", outcome));
    for refutation in hedged
        .into_iter()
        .chain(astray.map(|about| refute(about, "REFUTED")))
    {
        panel(
            &thread(&[&round(1, Some(('A', MAJOR, &TWO))), &[refutation]]),
            "",
        )
        .gives(json!({"missing": ["A1", "A2"]}))
        .warns("comment 6");
    }
}

#[test]
fn an_approval_that_is_hedged_or_contradicted_is_asked_for_again() {
    for verdict in [
        critic('A', 1, "REVISE-MINOR → REVISE-MAJOR", &[]),
        critic('A', 1, "APPROVE (conditional on a rollback)", &[]),
        critic('A', 1, "Approve, but only once the loss is fixed", &[]),
        critic('A', 1, APPROVE, &[]) + "\n**Final verdict:** REVISE-MAJOR\n",
        critic('A', 1, MINOR, &["[BLOCKING] Data is lost"]),
    ] {
        panel(&thread(&[&round(1, None), &[verdict]]), "")
            .gives(json!({"missing": ["A"]}))
            .warns("no verdict");
    }
    let remarked = critic('A', 1, "APPROVE (was REVISE-MAJOR)", &["Blocking: none"]);
    panel(&thread(&[&round(1, None), &[remarked]]), "--get decision").prints("converge");
}

#[test]
fn a_miscopied_or_fenced_verdict_replaces_none_and_is_warned_of() {
    let approval = critic('B', 1, APPROVE, &[]);
    for verdict in [
        approval.replace("parity", "scope"),
        format!("```markdown\n{approval}```\n"),
    ] {
        panel(&thread(&[&objection(), &[verdict]]), "--get decision")
            .prints("refute")
            .warns("comment 6");
    }
}

#[test]
fn a_person_can_block_a_plan_or_end_it_early() {
    panel(
        &thread(&[&round(1, None), &["## Plan: Blocked\nBy law.".to_owned()]]),
        "--get decision",
    )
    .prints("blocked");
    let after = |heading: &str| {
        panel(
            &thread(&[&objection(), &[heading.to_owned()]]),
            "--get decision",
        )
    };
    after("## Converged Plan?").prints("refute");
    after("## Converged Plan")
        .prints("done")
        .warns("round 1 did not converge");
}

#[test]
fn a_forced_plan_asks_for_its_follow_ups_first() {
    panel(&issue(&deadlock()), "--get instruction")
        .says("--filed")
        .says("- A2 (correctness)");
    panel(&issue(&deadlock()), "--format md").warns("not filed yet");
}

#[test]
fn a_deeper_heading_in_a_local_thread_starts_no_comment() {
    let plan = draft(1).replace("**Risks:**", "### Critic A (correctness)\n\n**Risks:**");
    Project::with("thread.md", [plan, round(1, None)[1..].concat()].concat())
        .run("classify-critic panel thread.md --format md")
        .says("None known.");
}
