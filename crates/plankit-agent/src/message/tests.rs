use super::*;

#[test]
fn a_status_counts_however_it_is_decorated() {
    for text in [
        "BLOCKED",
        "**Status:** BLOCKED - no database",
        "## ⛔ `BLOCKED`\r\n",
        "\x1b[31mNEEDS_CONTEXT\x1b[0m",
        "NEEDS CONTEXT: which port?",
        "## Status\n\nblocked",
        "{\"status\": \"blocked\"}",
        "| Status | BLOCKED |",
        "<status>BLOCKED</status>",
        "Task T-03: BLOCKED",
        "Blocked: no key",
        "BLOCKED on the key",
        "I tried twice. BLOCKED.",
        "```\nBLOCKED\n```",
        "BLOCKED: no key\n\nDONE",
    ] {
        assert_eq!(
            judge_message(text, false).outcome,
            Outcome::Blocked,
            "{text}"
        );
    }
    for text in [
        "DONE",
        "Status: done",
        "All green. **DONE**",
        "✅ DONE: added it",
    ] {
        assert_eq!(judge_message(text, true).outcome, Outcome::Done, "{text}");
    }
}

#[test]
fn the_word_in_a_sentence_a_log_or_an_echoed_brief_is_no_status() {
    for text in [
        "The BLOCKED queue test passes now.",
        "BLOCKED users can no longer log in.",
        "test_states: BLOCKED",
        "BLOCKED_HOSTS is read from the file.",
        "test blocked ... ok\nBLOCKED ... ok",
        "Blocked: none",
        "```\nBLOCKED: 3 requests\n```",
        "    | BLOCKED",
        "Done.",
        include_str!("../../../../skills/executing-plans/references/implementer.md"),
    ] {
        let report = judge_message(text, true);
        assert_eq!(
            (report.status, report.outcome),
            (None, Outcome::Failed),
            "{text}"
        );
        assert_eq!(judge_message(text, false).outcome, Outcome::Done, "{text}");
    }
}

#[test]
fn saying_otherwise_is_a_failure() {
    for text in [
        "NOT DONE",
        "Status: partial",
        "**Final status**: FAILED, twice",
    ] {
        assert_eq!(
            judge_message(text, false).outcome,
            Outcome::Failed,
            "{text}"
        );
    }
}

#[test]
fn the_reason_quotes_what_is_in_the_way() {
    for text in ["**BLOCKED** — no key", "BLOCKED\n\nno key"] {
        let reason = judge_message(text, true).reason;
        assert_eq!(reason.as_deref(), Some("the agent said BLOCKED: no key"));
    }
}

#[test]
fn concerns_are_read_with_their_kinds() {
    let listed = |text| {
        let concerns = judge_message(text, true).concerns.into_iter();
        let items = concerns.map(|c| format!("{}={}", c.kind.unwrap_or_default(), c.text));
        items.collect::<Vec<_>>().join("; ")
    };
    for (text, wanted) in [
        (
            "DONE_WITH_CONCERNS\nsecurity: leaks\nperf: slow",
            "security=leaks; perf=slow",
        ),
        ("DONE_WITH_CONCERNS: [style] long", "style=long"),
        ("- **Performance:** slow\n\nDONE_WITH_CONCERNS", "perf=slow"),
        (
            "DONE WITH CONCERNS\n1. slow (perf)\n  more\n2. odd",
            "perf=slow; =odd",
        ),
        ("DONE_WITH_CONCERNS\n- perf/security: both", "security=both"),
        ("DONE\n\n## Concerns\n- naming: vague", "naming=vague"),
        ("DONE\nConcerns: none", ""),
        ("Security: added a check\nDONE", ""),
        (
            "DONE_WITH_CONCERNS",
            "=the agent has concerns, and lists none; read its log",
        ),
    ] {
        assert_eq!(listed(text), wanted, "{text}");
    }
}

#[test]
fn an_agent_that_says_in_plain_words_that_it_gave_up_is_not_done() {
    let outcome = |text| judge_message(text, false).outcome;
    assert_eq!(outcome("I am BLOCKED: no key"), Outcome::Blocked);
    assert_eq!(
        outcome("Sorry. I could not complete this task because the API is down."),
        Outcome::Failed
    );
    assert_eq!(
        outcome("I could not do this with a regex, so I wrote a parser."),
        Outcome::Done
    );
}
