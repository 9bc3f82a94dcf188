//! The concerns in a critic's comment, and which one a refutation answers.

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Kind, Line};
use serde::Serialize;

use super::Lens;
use super::post::Post;
use crate::similar::Gist;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Outcome {
    Refuted,
    Stands,
}

#[derive(Clone, Debug, Serialize)]
pub struct Concern {
    /// The critic's letter and the bullet's place, such as `B2`.
    pub id: String,
    pub lens: Lens,
    pub round: u32,
    pub text: String,
    pub outcome: Option<Outcome>,
    /// Why it was refuted, or why it stands.
    pub reason: Option<String>,
    /// The critic's comment.
    pub url: Option<String>,
}

/// The Key concerns bullets and, if `with_blocking`, the bullets elsewhere that are marked as blocking.
pub(super) fn bullets(post: &Post, with_blocking: bool) -> Vec<String> {
    let (mut found, mut in_key, mut margin, mut goes_on): (Vec<String>, _, _, _) = (Vec::new(), false, None, false);
    for line in post.doc.prose() {
        let text = inline::uncommented(line.text());
        let field = line.field().filter(|_| !line.is_item());
        if let Some(field) =
            field.as_ref().filter(|field| matches!(&*field.name, "key concerns" | "key concern" | "concerns"))
        {
            let value = field.value.trim_start_matches(['-', '*', ' ']);
            found.extend((!value.is_empty() && !value.ends_with(':')).then(|| value.to_owned()));
            (in_key, margin, goes_on) = (true, None, false);
        } else if line.is_item() {
            let is_outer = line.indent <= margin.get_or_insert(line.indent).saturating_add(1);
            match found.last_mut() {
                Some(last) if in_key && !is_outer => *last = format!("{last} {text}"),
                _ if in_key || (with_blocking && is_marked_blocking(text)) => found.push(text.to_owned()),
                _ => {
                    goes_on = false;
                    continue;
                }
            }
            goes_on = true;
        } else if let Some(last) = found.last_mut().filter(|_| goes_on && is_continuation(line)) {
            last.extend([" ", text]);
        } else {
            in_key &= line.kind == Kind::Blank
                || (line.heading().is_none() && !text.starts_with(['<', '*']) && margin.is_none());
            goes_on = false;
        }
    }
    let mut seen = std::collections::HashSet::new();
    let is_none = |text: &str| matches!(&*inline::label(text), "" | "none" | "n a" | "no concerns");
    found.retain(|text| !is_none(text) && seen.insert(inline::label(text).replace("blocking ", "")));
    found
}

fn is_continuation(line: &Line) -> bool {
    line.kind == Kind::Text && !line.content.starts_with(['<', '*'])
}

/// `**Blocking:** …`, `[blocker] …` or `… (REVISE-MAJOR)`; not "blocking I/O" or "non-blocking".
fn is_marked_blocking(text: &str) -> bool {
    let clauses = text.split(['[', ']', '(', ')', ':', '*', '—', '–', '.']).flat_map(|clause| clause.split(" - "));
    let marks = [
        "blocking",
        "blocker",
        "major",
        "revise major",
        "blocking issue",
        "blocking concern",
        "must fix",
        "this is blocking",
    ];
    clauses.into_iter().any(|clause| clause.len() < 40 && marks.contains(&&*inline::label(clause)))
        || text.starts_with("BLOCKING")
}

/// The index of the one concern that `post` answers: by id, else by wording.
pub(super) fn answered(post: &Post, lens: Option<Lens>, concerns: &[Concern], outcome: Outcome) -> Option<usize> {
    let (tag, summary) = post
        .heading
        .rsplit_once("Refute")
        .map_or(post.heading, |(_, rest)| rest)
        .split_once(':')
        .unwrap_or((post.heading, post.heading));
    let cited = post.value("concern").unwrap_or_default();
    let is_id = |word: &&str| {
        word.len() >= 2 && word.starts_with(['A', 'B', 'C']) && word[1..].bytes().all(|byte| byte.is_ascii_digit())
    };
    let ends = inline::words(summary)
        .take(1)
        .chain(inline::words(summary).next_back().filter(|_| summary.ends_with([')', ']'])));
    let mut own = concerns.iter().enumerate().filter(|(_, concern)| lens.is_none_or(|lens| concern.lens == lens));
    if let Some(id) = inline::words(tag).chain(ends).chain(inline::words(cited).take(1)).find(is_id) {
        return own.find(|(_, concern)| concern.id == id).map(|(at, _)| at);
    }
    lens?;
    let gist = Gist::of(&format!("{summary} {cited}"));
    let mut scores: Vec<(usize, usize)> =
        own.take(200).map(|(at, concern)| (gist.shared(&Gist::of(&concern.text)), at)).collect();
    scores.sort_unstable_by(|a, b| b.cmp(a));
    let is_quoted = |at: usize| {
        Wording::of(&post.comment.body)
            .has(&inline::words(&concerns[at].text).collect::<Vec<_>>().join(" ").to_lowercase())
    };
    match scores[..] {
        // With one concern there is no other that could be meant, but a refutation must still be about it.
        [(shared, at)] => (shared > 0 || outcome == Outcome::Stands || is_quoted(at)).then_some(at),
        [(shared, at), (next, _), ..] => (shared > next && 3 * shared >= gist.0.len()).then_some(at),
        [] => None,
    }
}

/// A refutation's first bullet or sentence.
pub(super) fn reason(post: &Post) -> Option<String> {
    let is_label = |line: &&Line| {
        line.field().is_some_and(|field| matches!(&*field.name, "outcome" | "concern") || field.value.is_empty())
    };
    let mut lines = post
        .doc
        .prose()
        .filter(|line| (line.is_item() || line.kind == Kind::Text) && line.content != post.heading && !is_label(line));
    let on_outcome =
        || post.value("outcome")?.split_once(['—', '–', ':', '(']).map(|(_, why)| why.trim_end_matches(')'));
    lines.clone().find(|line| line.is_item()).or(lines.next()).map(Line::text).or_else(on_outcome).map(inline::one_line)
}
