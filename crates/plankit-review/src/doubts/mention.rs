//! What one clause says of blocking findings.

use plankit_markdown::{Line, Zone, inline};

use crate::Severity;
use crate::finding::{lead, status};
use crate::tag::Tag;
use crate::words::{Hit, Meaning, Said, Words};

/// Words that may stand between a level and its noun, as "security" does in "a critical security gap".
const REACH_OF_LEVEL: usize = 3;

pub(super) struct Clause<'a> {
    text: &'a str,
    said: Said<'a>,
}

/// The sentences of a line, and the cells of a row.
pub(super) fn clauses<'a>(text: &'a str, words: &Words) -> impl Iterator<Item = Clause<'a>> {
    let parts = text.split([';', '|']).flat_map(|part| part.split(". "));
    parts.filter(|part| !part.is_empty()).map(|text| Clause {
        text,
        said: words.scan(text),
    })
}

impl<'a> Clause<'a> {
    /// It is no more than a status, so it is about its line's finding.
    pub fn is_short(&self) -> bool {
        inline::words(self.text).nth(10).is_none()
    }

    /// It is as short as "not addressed".
    pub fn is_cell_of_state(&self) -> bool {
        inline::words(self.text).nth(2).is_none()
    }

    pub fn is_open(&self) -> bool {
        status::says_open(&self.said) || self.is_resolved_in_part() || self.ends_with_remains()
    }

    /// "2 of 3 are fixed", or "all are fixed except the lid".
    fn is_resolved_in_part(&self) -> bool {
        self.said.has(Meaning::Resolved)
            && (self.makes_exception()
                || self
                    .text
                    .split(" of ")
                    .take(5)
                    .collect::<Vec<_>>()
                    .windows(2)
                    .any(|pair| {
                        let numbers = [
                            inline::words(pair[0]).next_back(),
                            inline::words(pair[1]).next(),
                        ]
                        .map(|word| word?.parse::<u32>().ok());
                        matches!(numbers, [Some(part), Some(whole)] if part < whole)
                    }))
    }

    /// "…other than the lid", unless what is excepted is called minor.
    pub fn makes_exception(&self) -> bool {
        self.said
            .all(Meaning::Exception)
            .next()
            .is_some_and(|exception| {
                let mut later = self
                    .said
                    .hits()
                    .filter(|hit| hit.before.len() > exception.before.len());
                !later.any(|hit| {
                    hit.meaning
                        .level()
                        .is_some_and(|level| !level.is_blocking())
                })
            })
    }

    /// "CRIT-2 remains", but not "only nits remain".
    fn ends_with_remains(&self) -> bool {
        let mut last_words = self.text.trim_end_matches(['.', '*', ' ']).rsplit(' ');
        last_words.next().is_some_and(|word| word == "remains")
            && last_words
                .next()
                .is_some_and(|subject| subject.ends_with(|c: char| c.is_ascii_digit()))
    }

    /// "Will be fixed later."
    pub fn is_put_off(&self) -> bool {
        self.said.all(Meaning::Resolved).any(|hit| {
            inline::words(hit.before)
                .rev()
                .take(3)
                .any(|word| inline::is_one_of(word, &["will", "must"]))
        })
    }

    /// Whether it names a blocking level at all, even to deny it.
    pub fn names_blockers(&self) -> bool {
        self.said
            .hits()
            .any(|hit| hit.meaning == Meaning::Level(Severity::Critical))
    }

    /// "This is a blocker."
    pub fn calls_itself_blocking(&self, words: &Words) -> bool {
        let blocks = self
            .said
            .all(Meaning::Demand)
            .any(|hit| hit.text.starts_with("blocks") && !self.said.is_denied(hit));
        blocks
            || ["this is a ", "this is ", "it is a ", "it is "]
                .iter()
                .filter_map(|opening| inline::after_phrase(inline::undecorated(self.text), opening))
                .any(|rest| {
                    Severity::of_section(rest, words).is_some_and(Severity::is_blocking)
                        && (!words.is(rest, Meaning::Vague)
                            || words.is(rest, Meaning::Level(Severity::Critical)))
                })
    }

    pub fn is_resolved(&self) -> bool {
        self.said.all(Meaning::Resolved).any(|hit| !is_wished(hit)) && !self.is_open()
    }

    /// It gives its finding a state with this meaning, such as "resolved" or "verified".
    pub fn has_state(&self, meaning: Meaning) -> bool {
        let mut states = self
            .said
            .all(meaning)
            .filter(|hit| status::is_state(hit) || hit.text.eq_ignore_ascii_case("now"));
        // `Fix:` labels what is still to be done.
        states.any(|hit| {
            !hit.text.eq_ignore_ascii_case("fix") && !is_wished(hit) && !self.said.is_denied(hit)
        }) && !self.is_open()
    }

    pub fn is_only_resolved(&self, words: &Words) -> bool {
        words.is(self.text, Meaning::Resolved)
    }

    pub fn is_mended(&self) -> bool {
        self.said
            .all(Meaning::Mended)
            .any(|hit| !is_wished(hit) && !self.said.is_denied(hit))
            && !self.is_open()
    }

    /// It tells of an earlier round, and does not say that the finding remains.
    pub fn looks_back(&self) -> bool {
        (self.said.has(Meaning::Earlier) && !self.was_found() || self.said.has(Meaning::Round))
            && !self.remains()
    }

    /// "Two critical issues were found" is about this round.
    fn was_found(&self) -> bool {
        self.said.all(Meaning::Earlier).all(|hit| {
            inline::words(hit.after)
                .next()
                .is_some_and(|next| inline::is_one_of(next, &["found", "identified", "introduced"]))
        })
    }

    fn remains(&self) -> bool {
        inline::words(self.text)
            .any(|word| inline::is_one_of(word, &["remain", "remains", "still", "stands", "new"]))
    }

    /// "All three findings of round 1 are resolved."
    pub fn resolves_all(&self) -> bool {
        let mut quantifiers = inline::words(self.text)
            .filter(|word| inline::is_one_of(word, &["all", "both", "every", "each"]));
        self.is_resolved()
            && !self.said.has(Meaning::Exception)
            && quantifiers.next().is_some_and(|word| {
                status::names_findings(
                    self.said
                        .hits()
                        .filter(|hit| hit.before.len() > inline::offset(self.text, word)),
                )
            })
    }

    pub fn demands(&self) -> bool {
        let is_order = self.said.has(Meaning::Deadline)
            && !self.said.has(Meaning::Softener)
            && !self.said.has(Meaning::Denial);
        (is_order || self.said.affirms(Meaning::Demand))
            && !self.is_resolved()
            && !self.said.has(Meaning::Earlier)
    }

    /// The ids such as `CRIT-1`, which spell out a blocking level.
    pub fn blocking_ids(&self, words: &Words) -> impl Iterator<Item = &'a str> {
        let levels = self.said.hits().filter(|hit| {
            hit.meaning.level().is_some_and(Severity::is_blocking) && hit.is_shouted()
        });
        levels.filter_map(|hit| Tag::id(&self.text[hit.before.len()..], false, words)?.id)
    }

    /// A blocking level that is said of a finding, and not denied.
    pub fn blocking_level(&self, words: &Words) -> Option<&Hit<'a>> {
        let mut levels = self
            .said
            .hits()
            .filter(|hit| hit.meaning.level().is_some_and(Severity::is_blocking));
        levels.find(|hit| {
            is_said_of_finding(hit, words)
                && !self.said.is_denied(hit)
                && !is_counted_as_none(hit, words)
                && !self.said.has(Meaning::NoneFound)
        })
    }
}

/// "Must be fixed" and "once it is fixed" say that it is not.
fn is_wished(hit: &Hit) -> bool {
    inline::words(hit.before).rev().take(5).any(|word| {
        inline::is_one_of(
            word,
            &["be", "once", "until", "unless", "if", "must", "needs", "to"],
        )
    })
}

/// "A critical gap", "a blocker" and "this is CRITICAL" are; "the critical path" is not.
fn is_said_of_finding(hit: &Hit, words: &Words) -> bool {
    let (is_vague, previous) = (
        words.is(hit.text, Meaning::Vague),
        inline::words(hit.before).next_back().unwrap_or_default(),
    );
    let is_in_name = hit
        .after
        .strip_prefix(['-', '_', '/', '.'])
        .is_some_and(|rest| {
            rest.starts_with(char::is_alphanumeric) && !words.opens(rest, Meaning::LevelLabel)
        })
        || hit.before.ends_with(['`', '_', '/']);
    if is_in_name || inline::after_phrase(hit.after, " count ").is_some() {
        return false;
    }
    let phrase = hit
        .after
        .split([',', '.', ':', '(', ')', '—'])
        .next()
        .unwrap_or_default();
    let is_bracketed = (hit.before.ends_with('[') && hit.after.starts_with(']'))
        || (hit.before.ends_with('(')
            && hit.after.starts_with(')')
            && !words.is(hit.text, Meaning::Rating));
    let is_graded = words.opens(phrase, Meaning::LevelLabel);
    let reach = if is_vague && !is_graded {
        1
    } else {
        REACH_OF_LEVEL
    };
    let has_noun = inline::words(phrase)
        .take(reach)
        .take_while(|word| !inline::is_one_of(word, &["path", "section", "version", "for", "to"]))
        .any(|word| words.is(word, Meaning::Fault));
    let is_noun = inline::after_phrase(hit.text, "blocker")
        .or(inline::after_phrase(hit.text, "showstopper"))
        .is_some()
        && !hit.before.ends_with('-');
    let is_predicate = inline::is_one_of(previous, &["is", "are", "remains", "still", "a", "to"])
        && inline::words(phrase).next().is_none();
    let is_firm = !is_vague || hit.text.len() == 2 || hit.text.eq_ignore_ascii_case("blocking");
    is_bracketed
        || is_noun
        || (has_noun && (is_firm || is_graded || hit.is_shouted()))
        || (is_predicate && is_firm)
        || (hit.is_shouted() && !is_vague)
}

/// "Critical issues: 0", "Blockers: none" or "Critical: 3 → 0".
fn is_counted_as_none(hit: &Hit, words: &Words) -> bool {
    let rest = inline::prefix(hit.after, 80);
    let Some((_, count)) = rest.split_once([':', '=', '(', '—', '?']) else {
        return false;
    };
    let trend = count.split([')', ',']).next().unwrap_or(count);
    words.opens(trend.rsplit('→').next().unwrap_or(trend), Meaning::Denial)
}

/// The level in `Severity: high`, `Critical: 2` or `Conditions: …`, after 🔴, or at the end of a line.
pub(super) fn labelled_level<'a>(line: &Line<'a>, words: &Words) -> Option<Tag<'a>> {
    let severity = line
        .text()
        .starts_with('🔴')
        .then_some(Severity::Critical)
        .or_else(|| in_field(line, words))
        .or_else(|| lead::closing_severity(line.text(), words).filter(|_| line.is_prose()))?;
    Some(Tag {
        id: None,
        severity: Some(severity),
        is_plain: true,
        rest: if line.text().starts_with('🔴') {
            line.text()
        } else {
            ""
        },
    })
}

fn in_field(line: &Line, words: &Words) -> Option<Severity> {
    let field = line.field()?;
    if field.name == "severity" || (field.name == "priority" && line.is_prose()) {
        return words.level(field.value).map(|(severity, _)| severity);
    }
    if words.is(&field.name, Meaning::DemandsAlone) && line.is_prose() {
        let is_none = inline::words(field.value).next().is_none()
            || words.opens(field.value, Meaning::Denial)
            || field.value == "false";
        return (!is_none && !status::says_none(field.value, words)).then_some(Severity::Major);
    }
    let count: u32 = inline::words(field.value).next()?.parse().ok()?;
    let name = field.name.strip_suffix(" count").unwrap_or(&field.name);
    Severity::of_section(name, words).filter(|_| count > 0 && line.zone != Zone::Code)
}
