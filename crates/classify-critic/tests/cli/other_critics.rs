//! The reviews of critics that were never given our brief.

use plankit_tests::{Outcome, Project, json};

fn project(review: &str) -> Project {
    Project::with("critic-response-1.md", review)
}

fn classify(review: &str) -> Outcome {
    project(review).run("classify-critic critic-response-1.md")
}

fn decide(review: &str) -> Outcome {
    project(review).run("classify-critic decide .")
}

#[test]
fn an_approval_converges_in_any_of_its_words_and_places() {
    for review in [
        "VERDICT: APPROVE\nCONFIDENCE: HIGH\n",
        "It reads well.<verdict>SHIP</verdict>\n",
        "VERDICT=SHIP\n",
        "Gate: PASS → gates/1.2-lid.yml\n",
        "## Critical\nI could not find any.\n## Verdict: Approved without conditions.\n",
        "I looked for blockers and found none.\n- MAJ-2: withdrawn, I misread it\n\nVerdict: PASS\n",
        "Gate: CONCERNS\n- [High] No lid\n### Re-run\nGate: PASS\n",
        "## Gate status: PASS\n",
        "**Validation status**: ✅ GO - ready for work\n",
        "---\nstatus: clean\nfindings:\n  critical: 0\n---\n# Review\n",
        "## Verdict: PASSED_WITH_NOTES\n",
        "## Verdict\n**Approved with minor changes**\n",
        "## Next actions\nThe plan can proceed.\n",
        "## Assessment\nReady to merge? Yes\n",
        "## Round 1\n- [P0] No lid\n\nVERDICT: REVISE\n## Round 2\nVERDICT: APPROVED\n",
        "## Round 2\nVERDICT: APPROVED\n## Round 1\n- [P0] No lid\n\nVERDICT: REVISE\n",
        r#"{"verdict": "SHIP", "findings": [{"severity": "P1", "title": "No lid", "status": "fixed"}]}"#,
        "```json\n{\"overall_correctness\": \"patch is correct\", \"findings\": []}\n```\n",
    ] {
        decide(review).gives(json!({"decision": "converged", "doubts": []}));
    }
}

#[test]
fn a_rejection_of_the_whole_stands_whatever_a_part_or_an_earlier_round_says() {
    for review in [
        "VERDICT: REQUEST_CHANGES\n",
        "**Ready to merge?** Yes, after the rollback is added.\n",
        "## Verdict: APPROVED_WITH_CONDITIONS\n",
        "## Verdict: PASS with two required changes\n",
        "## Verdict: PASS (conditional on a rollback)\n",
        "## Verdict: PASS\n## Final verdict: NEEDS REVISION\n",
        "## Task 1\n**PASS**\n## Task 2\n**FAIL**\n",
        "### Spec\n**Verdict: PASS**\n### Assessment\n**Ready to merge?** With fixes\n",
        "## Round 1\nVERDICT: PASS\n## Round 2\nVERDICT: ITERATE\n",
        "gate: CONCERNS\nchecks:\n  security: {status: PASS}\n",
    ] {
        classify(review).gives(json!({"verdict": "REVISE"}));
    }
}

#[test]
fn a_parts_approval_or_an_earlier_rounds_is_no_verdict() {
    for review in [
        "## Security\nResult: PASS\n\nMore follows.\n",
        "## Round 1\nVERDICT: PASS\n## Round 2\nI read on.\n",
    ] {
        classify(review).refuses("no verdict");
    }
}

#[test]
fn two_findings_block_in_each_layout_and_are_counted_once() {
    for review in [
        "Verdict: REVISE\n\n1. Add a lid.\n2. Add a floor.\n",
        "## Issues\n- A lid\n- A floor\n- Paint\n\nVERDICT: REQUEST_CHANGES\nKEY_ISSUES:\n- No lid\n- No floor\n\nTo do so:\n1. Saw\n",
        "### High\n- No lid\n- No floor\n### Medium\n- No paint\n## Required changes\n1. Add a lid\n",
        "### P1 — No lid\n### 2. High: No floor\n### P2 — No paint\n",
        "**Severity: Major**\n**Problem:** No lid\n\n**Severity: Major**\n**Problem:** No floor\n",
        r#"{"verdict": "NEEDS_WORK", "review": "- [P1] No lid\n- [P1] No floor\n"}"#,
        r#"[{"priority": 1, "title": "No lid"}, {"severity": "high", "title": "No floor"}]"#,
    ] {
        classify(review).gives(json!({"counts": {"critical": 0, "major": 2}}));
    }
}

#[test]
fn a_finding_in_json_or_yaml_has_its_own_line_and_broken_json_is_refused() {
    let wanted =
        json!({"issues": [{"id": "H-7", "severity": "MAJOR", "title": "No lid", "line": 3}]});
    classify("gate: FAIL\ntop_issues:\n  - id: H-7\n    severity: high\n    finding: No lid\n")
        .gives(wanted.clone());
    classify(
        "{\n\"issues\": [\n{\"id\": \"H-7\", \"severity\": \"high\", \"title\": \"No lid\"}]}",
    )
    .gives(wanted);
    classify("{\"verdict\": \"PASS\",\n\"issues\": [").refuses("critic-response-1.md:2:");
}

#[test]
fn a_doubt_names_its_line_and_keeps_a_pass_from_converging() {
    for line in [
        "There is a critical gap in task 3.",
        "One blocker remains from round 1.",
        "Provided that the rollback is added first.",
        "The lock must be fixed before merging.",
        "Security: FAIL",
        "Critical issues: 2",
        "> [P0] The table is dropped",
        "CRIT-1 is fixed, CRIT-2 remains.",
        "CRIT-1 is fixed, but it still reproduces.",
        "CRIT-1 will be fixed in the next round.",
        "All blockers are resolved except the rollback.",
        "No blockers other than the rollback.",
        "2 of 3 blockers are fixed.",
        "Please add the rollback before merging.",
        "**Conditions:** add a rollback",
        "❌ Issues found: there is no rollback",
        "**issue (blocking):** the token is logged",
        "- 🔴 The table is dropped",
        "| R2 | not-addressed |",
        "CRIT-2 was only partly addressed.",
    ] {
        decide(&format!("## Verdict: PASS\n## Notes\n{line}\n"))
            .gives(json!({"decision": "inconsistent", "doubts": [{"line": 3}]}));
    }
}

#[test]
fn plankit_toml_adds_words_and_changes_built_in_ones() {
    let words = "[words]\nverdict = [\"Urteil\"]\npass = [\"freigegeben\"]\nmajor = [\"medium\"]\n";
    let project = project("Urteil: Freigegeben\n").and("plankit.toml", words);
    project
        .run("classify-critic decide . --get decision")
        .prints("converged");
    project
        .run("echo '- [Medium] No lid' | classify-critic --get counts.major")
        .prints("1");
    project.write("plankit.toml", "[words]\npass = [\"👍\"]\n");
    project
        .run("classify-critic decide .")
        .refuses("plankit.toml:2: a word needs a letter");
}
