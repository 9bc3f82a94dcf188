//! The comments of a three-critics thread.

use serde_json::{Value, json};

pub const TRIAGE: &str = "## Triage Report

**Verdict:** ACCEPT
**Type:** bug
**Kind:** bug-fix
**Severity:** high
**Crate:** history
**Size:** small
**Summary:** An empty archive stops the catch-up.
";

/// A shell script that plays every part.
pub const PANELIST: &str = include_str!("panelist.sh");

pub const APPROVE: &str = "APPROVE";
pub const MINOR: &str = "REVISE-MINOR";
pub const MAJOR: &str = "REVISE-MAJOR";

pub fn draft(round: u32) -> String {
    let heading = if round == 1 {
        "Plan Draft"
    } else {
        "Plan Revised"
    };
    format!(
        "## 📝 {heading} (Round {round})

**Summary:** Skip an empty archive, take {round}.

**Files to modify:**
- `crates/history/src/catchup.rs` — skip it

**Approach:**
Test the length before the first read.

**Test plan:**
- **Regression tests:** `skips_empty_archive`, which panics on main.

**Parity considerations:**
n/a — non-parity path

**Risks:**
None known.
"
    )
}

pub fn critic(letter: char, round: u32, verdict: &str, concerns: &[&str]) -> String {
    let lens = ["correctness", "parity", "scope"][letter as usize - 'A' as usize];
    let bullets: String = concerns
        .iter()
        .map(|concern| format!("- {concern}\n"))
        .collect();
    format!(
        "## 🔍 Critic {letter} ({lens}) — Round {round}\n\n**Verdict:** {verdict}\n\n**Key concerns:**\n{bullets}"
    )
}

/// `about` is the lens and a summary, as in `parity: B1 the fallback`.
pub fn refute(about: &str, outcome: &str) -> String {
    format!("## 🥊 Refute — {about}\n\n**Outcome:** {outcome}\n\n- The caller checks this first.\n")
}

/// A round's draft and verdicts. Only the critic `objector` objects, with these concerns.
pub fn round(number: u32, objector: Option<(char, &str, &[&str])>) -> Vec<String> {
    let verdict = |letter| match objector {
        Some((objector, verdict, concerns)) if objector == letter => {
            critic(letter, number, verdict, concerns)
        }
        _ => critic(letter, number, APPROVE, &[]),
    };
    [draft(number)]
        .into_iter()
        .chain(['A', 'B', 'C'].map(verdict))
        .collect()
}

/// A thread, from its Triage Report on, in which two concerns of critic A stand at the cap.
pub fn deadlock() -> Vec<String> {
    let concerns = [
        "The narrowed plan leaves the stall in place",
        "`$(touch injected)` is never \"quoted\"",
    ];
    [
        vec![TRIAGE.to_owned()],
        round(1, Some(('C', MAJOR, &["It spans three crates"]))),
        vec![refute("scope: spans three crates", "STANDS")],
        round(2, Some(('A', MAJOR, &concerns))),
        vec![
            refute("correctness: A1 stall", "STANDS"),
            refute("correctness: A2 quoting", "STANDS"),
        ],
    ]
    .concat()
}

/// What `gh issue view` prints for these comments, all by a member.
pub fn issue(bodies: &[String]) -> Value {
    let comment = |(body, number): (&String, u32)| {
        let url = format!("https://github.test/acme/shop/issues/42#issuecomment-{number}");
        json!({"body": body, "url": url, "author": {"login": "planner"}, "authorAssociation": "MEMBER"})
    };
    let comments: Vec<Value> = bodies.iter().zip(1..).map(comment).collect();
    json!({"number": 42, "labels": [{"name": "bug"}, {"name": "crate:history"}], "comments": comments})
}
