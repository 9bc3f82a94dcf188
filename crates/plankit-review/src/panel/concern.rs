//! The concerns in a critic's comment, and which one a refutation answers.

use std::collections::{HashMap, HashSet};

use plankit_markdown::inline::{self, Wording};
use plankit_markdown::{Kind, Line};
use serde::Serialize;

use super::Lens;
use super::post::Post;
use crate::similar::Gist;

/// A lens's concerns past this many are answered by id alone, which keeps a huge thread linear.
const MOST_BY_WORDING: usize = 50;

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
                Some(last) if in_key && !is_outer => last.extend([" ", text]),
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
    let mut seen = HashSet::new();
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

/// A round's concerns, for finding the one that a refutation answers.
pub(super) struct Index {
    by_id: HashMap<String, (usize, Lens)>,
    /// For each lens, its concerns' places, gists and words.
    by_wording: [Vec<(usize, Gist, String)>; 3],
}

impl Index {
    pub fn of(concerns: &[Concern]) -> Self {
        let by_wording = Lens::ALL.map(|lens| {
            let own = concerns.iter().enumerate().filter(|(_, concern)| concern.lens == lens).take(MOST_BY_WORDING);
            let words = |text| inline::words(text).collect::<Vec<_>>().join(" ").to_lowercase();
            own.map(|(at, concern)| (at, Gist::of(&concern.text), words(&concern.text))).collect()
        });
        let by_id = concerns.iter().enumerate().map(|(at, concern)| (concern.id.clone(), (at, concern.lens))).collect();
        Self { by_id, by_wording }
    }

    /// The place of the one concern that `post` answers: by id, else by wording.
    pub fn answered(&self, post: &Post, lens: Option<Lens>, outcome: Outcome) -> Option<usize> {
        let heading = post.heading.rsplit_once("Refute").map_or(post.heading, |(_, rest)| rest);
        let (tag, summary) = heading.split_once(':').unwrap_or((post.heading, post.heading));
        let cited = post.value("concern").unwrap_or_default();
        if let Some(id) = cited_id(tag, summary, cited) {
            return self.by_id.get(id).filter(|(_, own)| lens.is_none_or(|lens| lens == *own)).map(|(at, _)| *at);
        }
        let gist = Gist::of(&format!("{summary} {cited}"));
        let candidates = self.by_wording[lens? as usize].iter();
        let mut scores: Vec<_> = candidates.map(|(at, other, words)| (gist.shared(other), *at, words)).collect();
        scores.sort_unstable_by(|a, b| b.cmp(a));
        match scores[..] {
            // With one concern there is no other that could be meant, but a refutation must still be about it.
            [(shared, at, words)] => {
                (shared > 0 || outcome == Outcome::Stands || Wording::of(&post.comment.body).has(words)).then_some(at)
            }
            [(shared, at, _), (next, ..), ..] => (shared > next && 3 * shared >= gist.0.len()).then_some(at),
            [] => None,
        }
    }
}

/// An id such as `B2`: before the heading's colon, at either end of the summary after it, or on a `Concern:` line.
fn cited_id<'t>(tag: &'t str, summary: &'t str, cited: &'t str) -> Option<&'t str> {
    let is_id = |word: &&str| {
        word.len() >= 2 && word.starts_with(['A', 'B', 'C']) && word[1..].bytes().all(|byte| byte.is_ascii_digit())
    };
    let bracketed = inline::words(summary).next_back().filter(|_| summary.ends_with([')', ']']));
    inline::words(tag)
        .chain(inline::words(summary).take(1))
        .chain(bracketed)
        .chain(inline::words(cited).take(1))
        .find(is_id)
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
