use plankit_tests::samples::revise;
use plankit_tests::{Outcome, Project, json};

fn classify(review: &str) -> Outcome {
    Project::with("review.md", review).run("classify-critic review.md")
}

#[test]
fn a_finding_is_read_however_it_is_set_out() {
    for finding in [
        "### Major\n- **[MAJ-1] No retry limit**",
        "### Major\n* **[MAJ-1] No retry limit**\n  * It loops.\n  * It logs.",
        "### MAJOR (should fix)\n1. **MAJ-1: No retry limit** The worker loops.",
        "### Major\n**[MAJ-1] No retry limit**\n\nThe worker loops.\n- Fix: count",
        "### Major\n#### MAJ-1 — No retry limit\n- one reason\n- another",
        "### Issue MAJ-1: No retry limit\nThe worker loops.",
        "**Major:**\n- MAJ-1: No retry limit",
        "| Id | Severity | Title |\n|---|---|---|\n| MAJ-1 | Major | No retry limit |",
    ] {
        classify(&format!("## Verdict: REVISE\n\n## issues\n\n{finding}\n"))
            .gives(json!({"issues": [{"id": "MAJ-1", "severity": "MAJOR", "title": "No retry limit"}]}))
            .is_quiet();
    }
}

#[test]
fn a_finding_needs_no_id() {
    for finding in [
        "## Major\n- no retry limit",
        "- MAJOR: no retry limit",
        "- MAJOR no retry limit",
        "## Major\nno retry limit",
    ] {
        classify(&format!("## Verdict: REVISE\n\n{finding}\n")).gives(
            json!({"issues": [{"id": null, "severity": "MAJOR", "title": "no retry limit"}]}),
        );
    }
}

#[test]
fn a_section_outranks_a_prefix() {
    classify("## Verdict: PASS\n### Minor\n- **[MAJ-1] Odd name**\n### Nits\n- A comma\n")
        .gives(json!({"counts": {"critical": 0, "major": 0, "minor": 1, "nit": 1}}));
}

#[test]
fn examples_recaps_praise_and_none_are_no_findings() {
    let review = "## Verdict: PASS\n\n## Round 1 resolution\n- **[CRIT-1] No backup** — resolved\n\n## Issues\n\
                  ### Critical\nNone.\n- The old ones are gone.\n### Major\n```\n- **[MAJ-1] Example**\n```\n\
                  > - **[MAJ-2] Quoted**\n\n<!-- - **[MAJ-3] Hidden** -->\n## What's good\n- **Major gain in speed**\n";
    classify(review).gives(json!({"verdict": "PASS", "issues": []}));
}

#[test]
fn a_recapped_finding_that_is_still_open_counts_once() {
    let recap = "## Verdict: REVISE\n## Previous round\n- **MAJ-1** — NOT RESOLVED: the cache never expires\n";
    classify(recap).gives(json!({"counts": {"major": 1}}));
    classify(&format!(
        "{recap}## Major\n- **[MAJ-1] The cache never expires**\n"
    ))
    .gives(json!({"counts": {"major": 1}}));
}

#[test]
fn the_verdict_may_stand_in_several_places() {
    for verdict in [
        "## Verdict: PASS",
        "## Verdict\n\n`PASS`",
        "**Verdict:** ✅ pass",
        "<verdict>PASS</verdict>",
    ] {
        classify(verdict).gives(json!({"verdict": "PASS"}));
    }
}

#[test]
fn a_template_is_never_the_verdict() {
    let (template, finding) = (
        "My brief said:\n\n```\nVerdict: PASS\n```\n\n",
        "- MAJOR: no restore is ever tried\n",
    );
    classify(&format!("{template}## Verdict\n\n**REVISE**\n\n{finding}"))
        .gives(json!({"verdict": "REVISE"}));
    classify(&format!("{template}{finding}"))
        .gives(json!({"verdict": null}))
        .warns("no verdict");
    classify(template).refuses("no verdict and no finding");
    classify("## Verdict: PASS | REVISE\n").refuses("review.md:1: no verdict and no finding");
    classify("Verdict: PASS\n\nVerdict: REVISE\n").refuses("but line 1 says PASS");
}

#[test]
fn an_empty_review_is_not_a_clean_one() {
    classify(" \n").refuses("the input is empty");
    classify("## Issues\n").refuses("no verdict and no finding");
}

#[test]
fn a_class_line_is_read_through_its_decoration() {
    for (line, family) in [
        ("**Class:** risk-coverage", "risk-coverage"),
        ("class: `Integration`", "integration"),
        ("Class: vibes", "other"),
    ] {
        classify(&format!("## Verdict: REVISE\n### Major\n- **[MAJ-1] A gap**\n  - {line}\n")).gives(json!({
            "issues": [{"surface_family": family, "surface_source": "class-field"}], "dominant_families": [family],
        }));
    }
}

#[test]
fn only_a_tag_or_the_title_makes_a_finding_mechanical() {
    let review = revise(&[
        "[mechanical] Wrong path",
        "A gap @mechanical",
        "The regex is too narrow",
        "Workers share a cursor",
    ]);
    let review = review.replace("cursor**", "cursor**\n  - Fix: widen the lock's pattern");
    let sources = [
        ("mechanical", "tag"),
        ("mechanical", "tag"),
        ("mechanical", "keyword"),
        ("structural", "default"),
    ];
    let issues = sources.map(|(class, source)| json!({"class": class, "source": source}));
    classify(&review)
        .gives(json!({"issues": issues, "mechanical_count": 3, "structural_count": 1}));
}

#[test]
fn a_pass_that_is_hedged_or_starts_a_sentence_is_no_verdict() {
    for verdict in [
        "\nPASS is not possible: it drops data.",
        "\n**PASS** requires no major finding.",
        "\nPass the loan's id along.",
        "\n- PASS: no\n- REVISE: yes",
        ": PASS — not yet",
        ": PASS?",
    ] {
        classify(&format!("## Verdict{verdict}\n")).refuses("no verdict");
    }
    classify("## Previous round\nVerdict: PASS\n## Issues\n### Critical\n").refuses("no verdict");
    classify("```markdown\n## Verdict: PASS\n```\n").refuses("stands in a code fence");
}

#[test]
fn a_remark_a_ticked_choice_or_an_earlier_verdict_leaves_the_verdict_plain() {
    for (review, verdict) in [
        ("## Verdict: PASS — no blocking issue", "PASS"),
        ("## Verdict: PASS (only nits remain)", "PASS"),
        ("## Verdict: PASS with minor notes", "PASS"),
        (
            "## Previous round\n**Verdict:** REVISE\n- **[MAJ-1] A gap** — fixed in T-03.\n## Verdict: PASS",
            "PASS",
        ),
        ("## Verdict\n- [ ] PASS\n- [x] REVISE", "REVISE"),
    ] {
        classify(review).gives(json!({"verdict": verdict, "issues": []}));
    }
}

#[test]
fn a_severity_may_stand_below_after_or_above_its_finding() {
    for finding in [
        "## Issues\n### Issue 1: No rollback\n**Severity:** Major",
        "## Review\n### No rollback\n- Where: task 1\n- Severity: major",
        "## Issues\n- No rollback (major)",
        "## Issues\n- **No rollback** — **major**",
        "## Issues\n1. No rollback [severity: major]",
        "## Issues\n- **[High]** No rollback",
        "## Issues\n### Must fix\n- No rollback",
        "<details><summary>Major issues</summary>\n\n- No rollback\n\n</details>",
        "### Major\nNone new. Carried over from round 1:\n- **[MAJ-1] No rollback**",
        "### Major\nNone, except that there is no rollback.",
    ] {
        classify(&format!("{finding}\n## Verdict: PASS\n"))
            .gives(json!({"issues": [{"severity": "MAJOR"}]}));
    }
}

#[test]
fn a_finding_that_cannot_be_ranked_or_is_ranked_down_is_warned_of() {
    classify("## Issues\n- **It drops the table.**\n## Verdict: PASS\n")
        .warns("review.md:2: this finding has no severity");
    classify("### Minor\n- **[CRIT-1] It drops data**\n## Verdict: PASS\n")
        .warns("review.md:2: this counts as MINOR");
    classify("### Major\n- All major issues from round 1 have been addressed.\n## Verdict: PASS\n")
        .is_quiet();
}

#[test]
fn a_rows_title_may_stand_before_its_severity() {
    classify("| # | Issue | Severity | Fix |\n|---|---|---|---|\n| 1 | No rollback | Critical | Add one |\n")
        .gives(json!({"issues": [{"title": "No rollback", "severity": "CRITICAL"}]}));
}

#[test]
fn colour_codes_and_no_break_spaces_change_nothing() {
    let review = "## Verdict: REVISE\n### Issue MAJ-1 - No limit\n- MAJOR no jitter\n";
    let coloured: String = review
        .lines()
        .map(|line| format!("\x1b[1;32m{line}\x1b[0m\n"))
        .collect();
    for variant in [coloured, review.replace(' ', "\u{a0}")] {
        assert_eq!(classify(&variant).json(), classify(review).json());
    }
}

#[test]
fn a_recap_a_legend_a_tally_or_a_risk_is_no_finding_whatever_its_heading() {
    for section in [
        "## Verification of the fixes\n**MAJ-1 (no cap).** Resolved: task 5 adds one.",
        "## How the earlier findings were handled\n| Finding | OK? |\n|---|---|\n| MAJ-1 No cap | Yes |",
        "## What changed since round 1\n- **MAJ-1** — There is a cap now.",
        "## Round 1 blockers\n**[MAJ-1] No cap**\nFixed in task 5.",
        "## Closed in this round\n### MAJ-1: No cap",
        "## Severity scale\n- **Critical**: The plan cannot work.",
        "## Tally\n- Major: 2 (both closed)",
        "## Risks\n| Risk | Severity | Mitigation |\n|---|---|---|\n| A leak | High | Task 2 |",
        "## Critical\nNothing at this level.",
    ] {
        classify(&format!("# Review, round 2\n{section}\n## Verdict: PASS\n"))
            .gives(json!({"issues": []}))
            .is_quiet();
    }
    for heading in [
        "Round 2 blockers",
        "Round 1 issues still standing",
        "Issues in the round 1 revision",
    ] {
        classify(&format!(
            "# Review, round 2\n## {heading}\n- **[CRIT-1] No cap**\n"
        ))
        .gives(json!({"counts": {"critical": 1}}));
    }
}

#[test]
fn findings_under_topics_count_and_one_that_is_restated_counts_once() {
    let recap = "## Previous round\n- CRIT-1: Not addressed\n- MAJ-1: Partly resolved\n";
    classify(&format!(
        "{recap}## Security\n**1. No cap (Critical, was CRIT-1)**\n## Speed\n### 2. Slow (major)\n"
    ))
    .gives(json!({"counts": {"critical": 1, "major": 1}}))
    .warns("review.md:3: this is called partly resolved");
    classify(&format!(
        "{recap}## Minor\n- A typo in the note on CRIT-1\n"
    ))
    .gives(json!({"counts": {"critical": 1}}));
}

#[test]
fn a_verdict_in_capitals_needs_no_label_but_a_quoted_one_is_named() {
    classify("# Fines, round 2 — PASS\n").gives(json!({"verdict": "PASS"}));
    classify("**Recommendation: REVISE**\n").gives(json!({"verdict": "REVISE"}));
    classify("> **Verdict: PASS**\n").refuses("a quoted verdict does not count");
}
