//! A favourable answer that the words after it take back.

use plankit_markdown::inline;

use crate::words::{Meaning, Words};

/// Whether `rest`, which follows PASS, APPROVE or REFUTED, questions it or puts a condition on it.
pub(crate) fn is_hedged(rest: &str) -> bool {
    is_questioned(rest) || has_condition(rest, Words::built_in())
}

/// "PASS?", "PASS: no" and "PASS — not yet" give no answer at all.
pub(crate) fn is_questioned(rest: &str) -> bool {
    let rest = undecorated(rest);
    let label = inline::label(rest);
    rest.starts_with(['?', '→'])
        || rest.starts_with("->")
        || label == "no"
        || label.starts_with("not yet")
}

pub(crate) fn has_condition(rest: &str, words: &Words) -> bool {
    let rest = undecorated(rest);
    let is_paused = !rest.starts_with(char::is_alphabetic);
    if let Some(condition) = words.opening(rest, Meaning::Condition) {
        // "PASS — only nits remain" and "PASS (after two rounds)" are remarks.
        let is_remark = is_paused && inline::is_one_of(condition.text, &["only", "after"]);
        return !is_remark || words.opens(condition.after, Meaning::Condition);
    }
    let first = inline::words(rest).next().unwrap_or_default();
    let sentence = rest.split(". ").next().unwrap_or(rest);
    inline::is_one_of(first, &["but", "for", "to"])
        && (words.scan(sentence).has(Meaning::Condition)
            || inline::words(sentence).any(|word| word.eq_ignore_ascii_case("must")))
}

fn undecorated(rest: &str) -> &str {
    inline::prefix(rest, 200)
        .trim_start_matches(['*', '_', '`'])
        .trim_start()
}
