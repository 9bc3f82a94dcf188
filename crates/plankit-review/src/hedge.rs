//! A favourable answer that the words after it take back.

use plankit_markdown::inline::{self, Wording};

#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "if", "once", "after", "only", "pending", "provided", "conditional*", "contingent", "subject to", "assuming", "unless",
    "with condition*", "not yet", "withheld", "in part", "partial*", "partly",
];
/// "PASS — only nits remain" and "PASS (after two rounds)" are remarks, so these must follow with no pause.
const UNPAUSED: &[&str] = &["only", "after"];

/// Whether `rest`, which follows PASS, APPROVE or REFUTED, questions it or puts a condition on it.
pub(crate) fn is_hedged(rest: &str) -> bool {
    let rest = inline::prefix(rest, 200)
        .trim_start_matches(['*', '_', '`'])
        .trim_start();
    let wording = Wording::of(rest);
    let is_paused = !rest.starts_with(char::is_alphabetic);
    let opens =
        |phrase: &&str| wording.opens_with(phrase) && !(is_paused && UNPAUSED.contains(phrase));
    let is_narrowed = (wording.opens_with("but") || wording.opens_with("for"))
        && wording.find(&["only", "once", "until", "must"]).is_some();
    rest.starts_with(['?', '→'])
        || rest.starts_with("->")
        || inline::label(rest) == "no"
        || is_narrowed
        || CONDITIONS.iter().any(opens)
}
