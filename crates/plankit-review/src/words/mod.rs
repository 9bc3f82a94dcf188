//! Finding the table's phrases in a text.

mod table;

use std::borrow::Cow;
use std::sync::OnceLock;

use plankit_markdown::inline;
pub(crate) use table::Meaning;

use crate::{Severity, Verdict};

/// A denial this many words before a phrase still governs it: "no new critical or major issues".
const REACH_OF_DENIAL: usize = 7;

/// The words by which reviews are read: the built-in ones, and any that a project adds.
///
/// ```
/// use plankit_review::{Review, Verdict, Words};
///
/// let mut words = Words::default();
/// words.add_verdict("freigegeben", Verdict::Pass);
/// assert_eq!(Review::read_with("Verdict: Freigegeben", &words)?.verdict, Some(Verdict::Pass));
/// # Ok::<(), plankit_markdown::Note>(())
/// ```
#[derive(Clone, Debug)]
pub struct Words {
    /// In the order of their keys.
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    key: u32,
    phrase: Cow<'static, str>,
    meaning: Meaning,
}

/// A phrase that was found, with the text on either side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit<'t> {
    pub meaning: Meaning,
    pub before: &'t str,
    pub text: &'t str,
    pub after: &'t str,
}

/// All the phrases in a text.
#[derive(Debug)]
pub(crate) struct Said<'t>(Vec<Hit<'t>>);

impl Default for Words {
    fn default() -> Self {
        let mut entries = Vec::new();
        for &(meaning, phrases) in table::TABLE {
            entries.extend(
                phrases
                    .iter()
                    .map(|&phrase| Entry::new(phrase.into(), meaning)),
            );
        }
        entries.sort_unstable_by_key(|entry| entry.key);
        Self { entries }
    }
}

impl Words {
    pub(crate) fn built_in() -> &'static Self {
        static WORDS: OnceLock<Words> = OnceLock::new();
        WORDS.get_or_init(Self::default)
    }

    /// Makes a phrase state this verdict, whichever it stated before.
    pub fn add_verdict(&mut self, phrase: &str, verdict: Verdict) {
        use Meaning::{Approval, GoAhead, Rejection, WeakApproval};
        let meaning = if verdict == Verdict::Pass {
            Approval
        } else {
            Rejection
        };
        self.add(phrase, meaning, |old| {
            matches!(old, Approval | WeakApproval | GoAhead | Rejection)
        });
    }

    /// Makes a phrase state this severity, whichever it stated before.
    pub fn add_severity(&mut self, phrase: &str, severity: Severity) {
        self.add(phrase, Meaning::Level(severity), |old| {
            matches!(old, Meaning::Level(_))
        });
    }

    /// Adds a label that the verdict may follow.
    pub fn add_label(&mut self, phrase: &str) {
        self.add(phrase, Meaning::VerdictLabel, |_| false);
    }

    /// Adds a phrase that calls a finding resolved.
    pub fn add_resolved(&mut self, phrase: &str) {
        self.add(phrase, Meaning::Resolved, |_| false);
    }

    /// Adds a word like "not", which takes back a "resolved" that follows it.
    pub fn add_negation(&mut self, phrase: &str) {
        self.add(phrase, Meaning::Negation, |_| false);
        self.add(phrase, Meaning::Denial, |_| false);
    }

    fn add(&mut self, phrase: &str, meaning: Meaning, is_replaced: impl Fn(Meaning) -> bool) {
        let words: Vec<String> = inline::words(phrase).map(str::to_lowercase).collect();
        let new = Entry::new(words.join(" ").into(), meaning);
        self.entries
            .retain(|old| old.phrase != new.phrase || !is_replaced(old.meaning));
        let place = self.entries.partition_point(|old| old.key < new.key);
        self.entries.insert(place, new);
    }

    pub(crate) fn scan<'t>(&self, text: &'t str) -> Said<'t> {
        Said(
            inline::words(text)
                .flat_map(|word| self.hits_at(text, word))
                .collect(),
        )
    }

    /// The longest phrase that the text starts with, among those whose meaning is wanted.
    pub(crate) fn opening_among<'t>(
        &self,
        text: &'t str,
        is_wanted: impl Fn(Meaning) -> bool,
    ) -> Option<Hit<'t>> {
        let hits = self.hits_at(text, inline::words(text).next()?);
        hits.filter(|hit| is_wanted(hit.meaning))
            .max_by_key(|hit| hit.text.len())
    }

    pub(crate) fn opening<'t>(&self, text: &'t str, meaning: Meaning) -> Option<Hit<'t>> {
        self.opening_among(text, |found| found == meaning)
    }

    pub(crate) fn opens(&self, text: &str, meaning: Meaning) -> bool {
        self.opening(text, meaning).is_some()
    }

    /// Whether the text is one such phrase, and no more.
    pub(crate) fn is(&self, text: &str, meaning: Meaning) -> bool {
        self.opening(text, meaning)
            .is_some_and(|hit| inline::words(hit.after).next().is_none())
    }

    /// The meanings of the text's phrases in turn, if it has nothing but numbers and wanted phrases.
    pub(crate) fn made_of(
        &self,
        mut text: &str,
        is_wanted: impl Fn(Meaning) -> bool,
    ) -> Option<Vec<Meaning>> {
        let mut meanings = Vec::new();
        while let Some(word) = inline::words(text).next() {
            match self.opening_among(text, &is_wanted) {
                Some(hit) => {
                    meanings.push(hit.meaning);
                    text = hit.after;
                }
                None if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                    text = &text[inline::offset(text, word) + word.len()..]
                }
                None => return None,
            }
        }
        Some(meanings)
    }

    /// The level that the text starts with.
    pub(crate) fn level<'t>(&self, text: &'t str) -> Option<(Severity, Hit<'t>)> {
        let hit = self.opening_among(text, |meaning| meaning.level().is_some())?;
        Some((hit.meaning.level()?, hit))
    }

    /// The phrases that start at `word`, a slice of `text`.
    fn hits_at<'t>(&self, text: &'t str, word: &'t str) -> impl Iterator<Item = Hit<'t>> {
        let (wanted, (before, rest)) = (key(word), text.split_at(inline::offset(text, word)));
        let first = self.entries.partition_point(|entry| entry.key < wanted);
        let candidates = self.entries[first..]
            .iter()
            .take_while(move |entry| entry.key == wanted);
        candidates.filter_map(move |entry| {
            let (text, after) = rest.split_at(entry.length_at_start_of(rest, word)?);
            Some(Hit {
                meaning: entry.meaning,
                before,
                text,
                after,
            })
        })
    }
}

impl Entry {
    fn new(phrase: Cow<'static, str>, meaning: Meaning) -> Self {
        let key = key(phrase.split([' ', '*']).next().unwrap_or_default());
        Self {
            key,
            phrase,
            meaning,
        }
    }

    /// How many bytes the phrase takes, if `text`, whose first word is `first`, starts with it.
    fn length_at_start_of(&self, text: &str, first: &str) -> Option<usize> {
        let (mut phrase, mut word) = (&*self.phrase, first);
        loop {
            let end = inline::offset(text, word) + word.len();
            match after_word(phrase, word)? {
                "" => return Some(end),
                rest => (phrase, word) = (rest, inline::words(&text[end..]).next()?),
            }
        }
    }
}

/// What is left of the phrase, if its first word is `word`.
fn after_word<'p>(phrase: &'p str, word: &str) -> Option<&'p str> {
    if !word.is_ascii() {
        let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
        return (first == word.to_lowercase()).then_some(rest);
    }
    let pairs = phrase.bytes().zip(word.bytes());
    let shared = pairs
        .take_while(|(wanted, found)| *wanted == found.to_ascii_lowercase())
        .count();
    match phrase.as_bytes().get(shared) {
        Some(b'*') => Some(""),
        None if shared == word.len() => Some(""),
        Some(b' ') if shared == word.len() => Some(&phrase[shared + 1..]),
        _ => None,
    }
}

/// A word's first three letters in lower case, by which the phrases are indexed.
fn key(word: &str) -> u32 {
    let letters = word.chars().take(3).map(|c| match c.is_ascii() {
        true => c.to_ascii_lowercase(),
        false => c.to_lowercase().next().unwrap_or(c),
    });
    letters.fold(0, |key, letter| (key << 8) ^ u32::from(letter))
}

impl Meaning {
    pub fn level(self) -> Option<Severity> {
        match self {
            Self::Level(severity) => Some(severity),
            _ => None,
        }
    }
}

impl Hit<'_> {
    pub fn is_shouted(&self) -> bool {
        self.text.contains(char::is_uppercase) && !self.text.contains(char::is_lowercase)
    }
}

impl<'t> Said<'t> {
    pub fn hits(&self) -> impl Iterator<Item = &Hit<'t>> {
        self.0.iter()
    }

    pub fn all(&self, meaning: Meaning) -> impl Iterator<Item = &Hit<'t>> {
        self.hits().filter(move |hit| hit.meaning == meaning)
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.all(meaning).next().is_some()
    }

    /// Whether it has such a phrase that nothing denies.
    pub fn affirms(&self, meaning: Meaning) -> bool {
        self.all(meaning).any(|hit| !self.is_denied(hit))
    }

    /// The last phrase with this meaning among the few before `hit`.
    pub fn nearest_before(&self, hit: &Hit, meaning: Meaning) -> Option<&Hit<'t>> {
        let earlier = &self.0[..self
            .0
            .partition_point(|other| other.before.len() < hit.before.len())];
        earlier
            .iter()
            .rev()
            .take(8 * REACH_OF_DENIAL)
            .find(|other| other.meaning == meaning)
    }

    /// Whether a denial stands shortly before the phrase, in the same clause.
    pub fn is_denied(&self, hit: &Hit) -> bool {
        self.nearest_before(hit, Meaning::Denial)
            .is_some_and(|denial| {
                let start = denial.before.len() + denial.text.len();
                let between = hit.before.get(start..).unwrap_or_default();
                // "Non" denies only the word that it is joined to.
                let reach = if denial.text.eq_ignore_ascii_case("non") {
                    0
                } else {
                    REACH_OF_DENIAL
                };
                inline::words(between).nth(reach).is_none() && !ends_denial(between)
            })
    }
}

/// Whether a new statement starts in the text: "No floor: resolved", or "no nits, two blockers".
fn ends_denial(text: &str) -> bool {
    let mut after_commas = text
        .split(',')
        .skip(1)
        .filter_map(|part| inline::words(part).next());
    text.contains([':', '—', '–', ')', ']', '!', '?'])
        || inline::words(text)
            .any(|word| inline::is_one_of(word, &["but", "so", "which", "except", "yet"]))
        || after_commas.any(|word| {
            word.parse::<u32>().is_ok()
                || inline::is_one_of(word, &["a", "one", "two", "three", "only", "though"])
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_of_the_table_is_found_in_any_case_and_with_any_separator() {
        for &(meaning, phrases) in table::TABLE {
            for phrase in phrases {
                let typed = phrase.replace(' ', "_").replace('*', "s").to_uppercase();
                assert!(Words::built_in().is(&typed, meaning), "{phrase}");
            }
        }
    }

    #[test]
    fn a_phrase_is_whole_words() {
        assert!(
            !Words::built_in()
                .scan("The passage is goodish")
                .has(Meaning::Approval)
        );
    }

    #[test]
    fn an_added_word_replaces_its_rival_in_any_script() {
        let mut words = Words::default();
        words.add_severity("Medium", Severity::Major);
        words.add_severity("Важно", Severity::Major);
        for text in ["MEDIUM", "ВАЖНО"] {
            assert_eq!(
                words.level(text).map(|(level, _)| level),
                Some(Severity::Major)
            );
        }
    }
}
