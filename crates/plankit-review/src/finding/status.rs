//! The words by which a critic says that a finding is resolved or still open, or that there is none.

use plankit_markdown::inline::{self, Wording, is_one_of};

use crate::sections::Placed;
use crate::severity::Severity;
use crate::tag::Tag;

const RESOLVED: &[&str] = &[
    "resolved",
    "fixed",
    "addressed",
    "closed",
    "withdrawn",
    "verified resolved",
    "verified fixed",
];
/// `t` is what remains of "isn't".
const DENIALS: &[&str] = &[
    "not",
    "partial*",
    "partly",
    "still",
    "but",
    "incorrectly",
    "incompletely",
    "only",
    "t",
    "unresolved",
];
const OPEN: &[&str] = &[
    "not resolved",
    "not fixed",
    "not addressed",
    "unresolved",
    "unaddressed",
    "still open",
];
/// What may follow "None" or "No" in a sentence that reports nothing.
#[rustfmt::skip]
const AFTER_NONE: &[&str] = &[
    "found", "identified", "noted", "remain", "remaining", "remains", "new", "at", "in", "this", "round", "time", "to",
    "report", "issue", "issues", "finding", "findings", "concerns", "problems", "or", "and", "were", "are", "a",
    "raised", "open", "left", "level", "severity", "here", "was",
];
const AFTER_ALL: &[&str] = &[
    "the", "of", "from", "previous", "prior", "earlier", "last", "rounds", "have", "been", "now",
];

/// Whether a finding's first line calls it resolved, in the `remark` after its tag or at either end of the `rest`.
///
/// Only a word that stands apart is a status: `RESOLVED`, `— fixed.`, `[resolved]`; not "Fixed timeout is too short".
pub(super) fn is_resolved(remark: &str, rest: &str, has_id: bool) -> bool {
    let is_status = |clause: &&str| {
        let mut words = inline::words(clause);
        let first = words.next().unwrap_or_default();
        let is_alone = words
            .next()
            .is_none_or(|next| has_id && is_one_of(next, &["in", "by", "via", "since"]));
        is_one_of(first, &["not", "partially", "partly"])
            || (is_one_of(first, RESOLVED) && (is_alone || !first.contains(char::is_lowercase)))
    };
    let clauses = rest
        .split(['—', '–', ':', '(', ')', '[', ']', '|', '.', ';', '*'])
        .map(str::trim);
    let mut clauses = clauses.filter(|clause| !clause.is_empty());
    let ends = [
        clauses.next(),
        clauses
            .next_back()
            .filter(|last| inline::words(last).count() == 1),
    ];
    let said: Vec<&str> = ends
        .into_iter()
        .flatten()
        .filter(is_status)
        .chain([remark])
        .collect();
    let said = Wording::of(&said.join(" "));
    said.find(RESOLVED).is_some() && said.find(DENIALS).is_none()
}

/// Whether a line says that something is resolved, and does not take it back.
pub(crate) fn calls_resolved(text: &str) -> bool {
    let said = Wording::of(inline::prefix(text, 400));
    let wishes = ["be", "once", "if", "until", "when", "open"];
    said.find(RESOLVED).is_some() && said.find(DENIALS).is_none() && said.find(&wishes).is_none()
}

/// Whether the value of a `Status:` line calls its finding resolved.
pub(super) fn opens_resolved(value: &str) -> bool {
    let said = Wording::of(inline::prefix(value, 60));
    RESOLVED.iter().any(|word| said.opens_with(word)) && said.find(DENIALS).is_none()
}

/// Whether a recapped finding is said to be open still, on its own line or the status line below it.
pub(super) fn is_still_open(lines: &[Placed], at: usize) -> bool {
    let below = lines[at + 1..].iter().take(3).map(|next| next.line);
    let own =
        below.take_while(|line| line.heading().is_none() && Tag::leading(line.text()).is_none());
    let status = own
        .filter_map(|line| line.field())
        .find(|field| field.name == "status")
        .map(|field| field.value);
    let clauses = lines[at]
        .line
        .text()
        .split(['—', '–', ':', '|', '(', '*'])
        .chain(status);
    clauses
        .map(|clause| Wording::of(inline::prefix(clause, 60)))
        .any(|clause| {
            OPEN.iter().any(|phrase| {
                clause.opens_with(phrase) || (clause.opens_with("still") && clause.has(phrase))
            })
        })
}

/// Whether a recap calls a finding resolved in part.
pub(super) fn is_partly_open(text: &str) -> bool {
    let clauses = text
        .split(['—', '–', ':', '|', '(', '*'])
        .map(|clause| Wording::of(inline::prefix(clause, 40)));
    clauses
        .into_iter()
        .any(|clause| clause.opens_with("partial*") || clause.opens_with("partly"))
}

/// "None.", "(none — all resolved)", "No critical issues."; but not "None of the tasks has a test".
pub(super) fn says_none(text: &str) -> bool {
    let text = inline::undecorated(text);
    let sentence = text
        .split(['.', '—', '–', ';', '(', ')', ',', ':'])
        .next()
        .unwrap_or_default();
    let label = inline::label(
        sentence
            .split(" - ")
            .flat_map(|part| part.split(" -- "))
            .next()
            .unwrap_or(sentence),
    );
    let mut words = label
        .split(' ')
        .skip_while(|word| matches!(*word, "there" | "are" | "were"));
    let is_filler = |word: &str| {
        AFTER_NONE.contains(&word)
            || Severity::of_word(word).is_some()
            || word.parse::<u32>().is_ok()
    };
    let is_none = match words.next().unwrap_or_default() {
        "none" | "no" | "nothing" | "n" | "nil" | "0" => words.all(is_filler),
        // "All major issues of round 1 have been addressed."
        "all" => {
            let mut others = words.filter(|word| !is_filler(word) && !AFTER_ALL.contains(word));
            others.next().is_some_and(|word| RESOLVED.contains(&word)) && others.next().is_none()
        }
        _ => false,
    };
    is_none && !makes_exception(&text[sentence.len()..])
}

/// "…, except that it is charged twice", or "Carried over from round 1:" above a list.
fn makes_exception(rest: &str) -> bool {
    let wording = Wording::of(inline::prefix(rest, 200));
    let lists_more = rest.trim_end_matches(['*', '_']).ends_with(':')
        && wording
            .find(&["carried", "still open", "outstanding", "unresolved"])
            .is_some();
    lists_more
        || ["except", "other than", "apart from"]
            .iter()
            .any(|words| wording.opens_with(words))
}
