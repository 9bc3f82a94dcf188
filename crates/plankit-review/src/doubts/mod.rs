//! Accounting for every blocking word and id in a review that approves.
//!
//! This pass knows no layout. Whatever is not denied, called resolved or a part of a minor finding
//! is a doubt, and a review with a doubt does not converge.

mod mention;

use std::collections::HashSet;

use mention::{Clause, clauses};
use plankit_markdown::{Kind, Line, Zone, inline};

use crate::Severity;
use crate::finding::draft::{Draft, Shape};
use crate::finding::rows::Columns;
use crate::finding::{lead, scan, status};
use crate::sections::{Placed, Role};
use crate::tag::Tag;
use crate::words::{Meaning, Words};

/// A recap's entry may say "resolved" in this many lines after its first.
const LONGEST_ENTRY: usize = 12;

pub(crate) struct Audit<'l, 'd, 'a> {
    pub lines: &'l [Placed<'d, 'a>],
    pub drafts: &'l [Draft<'a>],
    pub words: &'l Words,
}

/// A line's number, and why it is in doubt.
pub(crate) type Doubt = (usize, &'static str);

const UNCOUNTED: &str = "this is marked as blocking, but is neither counted nor called resolved";
const STILL_OPEN: &str = "this says that a blocking finding is still open";

/// What the review says of its blocking ids, all lines taken together.
#[derive(Default)]
struct Settled<'a> {
    ids: HashSet<&'a str>,
    /// A sentence says that all of the earlier findings are resolved.
    all: bool,
}

impl<'a> Audit<'_, '_, 'a> {
    pub fn doubts(&self) -> Vec<Doubt> {
        let (mut doubts, mut settled, mut unsettled) = (Vec::new(), Settled::default(), Vec::new());
        let mut columns = Columns::default();
        for (at, placed) in self
            .lines
            .iter()
            .enumerate()
            .filter(|(_, placed)| placed.role != Role::Legend)
        {
            let line = placed.line;
            if line.kind == Kind::Row && scan::is_table_head(self.lines, at) {
                if line.content.contains(char::is_alphanumeric) {
                    columns = Columns::of(line, self.words);
                }
                continue;
            }
            if !self.may_matter(placed) {
                doubts.extend(self.follows_none(at).map(|cause| (line.number, cause)));
                continue;
            }
            let tag = self.blocking_tag(placed, columns);
            if let Some(tag) = tag {
                match self.is_entry_resolved(at) {
                    true => settled.ids.extend(tag.id),
                    false => unsettled.push(Unsettled {
                        line: line.number,
                        id: tag.id.filter(|_| placed.role.is_recap()),
                        is_earlier: placed.role.is_recap(),
                    }),
                }
            }
            let cause = self
                .read_clauses(placed, tag.is_some(), &mut settled, &mut unsettled)
                .or_else(|| self.follows_none(at));
            doubts.extend(cause.map(|cause| (line.number, cause)));
        }
        let left = unsettled.iter().filter(|found| {
            !(found.id.is_some_and(|id| settled.ids.contains(id))
                || (found.is_earlier && settled.all))
        });
        doubts.extend(left.map(|found| (found.line, UNCOUNTED)));
        doubts.extend(
            self.drafts
                .iter()
                .filter(|draft| draft.is_demoted() && !draft.is_resolved)
                .map(|draft| (draft.line, UNCOUNTED)),
        );
        doubts
    }

    /// Most lines have no word that any rule here looks for.
    fn may_matter(&self, placed: &Placed) -> bool {
        use Meaning::{Deadline, Demand, DemandsAlone, Open, Resolved};
        let text = placed.line.text();
        placed.is_under_level
            || placed.role.is_recap()
            || text.starts_with('🔴')
            || self.words.opens(text, Meaning::Fault)
            || self.words.mentions(text, |meaning| {
                is_blocking(meaning)
                    || matches!(meaning, Deadline | Demand | DemandsAlone | Open | Resolved)
            })
    }

    /// The blocking level or id that heads a line, closes it or fills one of its cells.
    fn blocking_tag(&self, placed: &Placed<'_, 'a>, columns: Columns) -> Option<Tag<'a>> {
        let (line, words) = (placed.line, self.words);
        let is_own_minor = self.draft_at(line).is_some_and(|draft| {
            draft.line == line.number
                && draft.severity().is_some()
                && (draft.is_tagged || draft.role.severity().is_some())
        });
        if placed.opens || is_own_minor {
            return None;
        }
        if line.kind == Kind::Row {
            return columns
                .read(line, words)
                .tag
                .filter(|tag| tag.is_blocking() && tag.is_plain);
        }
        let leading = lead::tag(line, words)
            .filter(|tag| tag.severity.is_some() && lead::is_set_out(line, *tag, words));
        let is_entry = placed.is_under_level
            && line.indent == 0
            && line.kind != Kind::Text
            && !status::says_none(line.text(), words);
        let inherited = is_entry.then_some(Tag {
            id: None,
            severity: Some(Severity::Major),
            is_plain: true,
            rest: "",
        });
        let tag = leading
            .or_else(|| mention::labelled_level(line, words))
            .or(inherited)?;
        let is_rating = placed.role == Role::Risks
            && words
                .scan(inline::prefix(line.content, 400))
                .has(Meaning::Rating)
            && line.field().is_none_or(|field| field.name != "severity");
        let is_only_a_letter = tag.id.is_some() && !tag.is_plain;
        let is_remark = line.kind == Kind::Text && line.content.starts_with("Important");
        (tag.is_blocking()
            && !is_rating
            && !is_only_a_letter
            && !is_remark
            && !status::says_none(tag.rest, words))
        .then_some(tag)
    }

    /// Whether this line, or one that it holds, says that its finding is resolved.
    fn is_entry_resolved(&self, at: usize) -> bool {
        let Placed { line, role, .. } = self.lines[at];
        if role == Role::Resolved || self.draft_at(line).is_some_and(|draft| draft.is_resolved) {
            return true;
        }
        let below = self.lines[at + 1..]
            .iter()
            .take(LONGEST_ENTRY)
            .map(|next| next.line);
        let own = below.take_while(|next| {
            let goes_on =
                Shape::of(line).holds(next) || (next.kind == Kind::Text && line.kind != Kind::Row);
            goes_on && role.is_recap() && lead::tag(next, self.words).is_none()
        });
        [line].into_iter().chain(own).any(|line| {
            let is_ticked = line.content.contains(['✅', '✓', '✔'])
                || line
                    .checkbox()
                    .is_some_and(|(checkbox, _)| checkbox.is_ticked());
            (is_ticked && role.is_recap())
                || clauses(line.text(), self.words).any(|clause| {
                    clause.has_state(Meaning::Resolved)
                        || (role.is_recap() && clause.has_state(Meaning::Mended))
                })
        })
    }

    fn read_clauses(
        &self,
        placed: &Placed<'_, 'a>,
        is_tagged: bool,
        settled: &mut Settled<'a>,
        unsettled: &mut Vec<Unsettled<'a>>,
    ) -> Option<&'static str> {
        let (line, role) = (placed.line, placed.role);
        let draft = self.draft_at(line);
        // A minor finding may say how grave it could have been, and a recap how grave one was.
        let is_excused = placed.opens
            || role.is_recap()
            || draft.is_some_and(|draft| {
                draft.is_resolved
                    || (draft.role.severity().is_some()
                        || draft.is_tagged
                        || draft.has_severity_line)
            });
        let is_of_minor = lead::tag(line, self.words)
            .is_some_and(|tag| tag.severity.is_some() && !tag.is_blocking());
        let mut cause = None;
        for clause in clauses(line.text(), self.words) {
            settled.all |= !is_tagged && clause.resolves_all();
            let ids: Vec<&str> = clause.blocking_ids(self.words).collect();
            let level = clause.blocking_level(self.words);
            let is_named = !ids.is_empty() || level.is_some();
            let is_a_status = clause.is_short()
                && (is_tagged
                    || (role.is_recap() && !is_of_minor)
                    || (line.kind == Kind::Row && draft.is_none() && clause.is_cell_of_state()));
            if (clause.is_open() && (is_named || is_a_status))
                || (!ids.is_empty() && clause.is_put_off())
                || (clause.names_blockers() && clause.makes_exception())
            {
                cause = cause.or((!status::is_fix_that_holds(
                    inline::prefix(line.text(), 2000),
                    self.words,
                ))
                .then_some(STILL_OPEN));
            } else if line.kind == Kind::Row && clause.is_only_resolved(self.words) {
                // A row may give its state in each round, and the last counts.
                cause = None;
            } else if is_tagged {
                // Its own entry says whether it is resolved.
            } else if clause.is_resolved() || clause.is_mended() || role == Role::Resolved {
                settled.ids.extend(ids);
            } else if !clause.looks_back() {
                unsettled.extend(ids.into_iter().map(|id| Unsettled {
                    line: line.number,
                    id: Some(id),
                    is_earlier: true,
                }));
            }
            if !is_excused
                || (!role.is_recap() && !placed.opens && clause.calls_itself_blocking(self.words))
            {
                cause = cause.or_else(|| self.alarm(&clause, role));
            }
        }
        cause
    }

    fn alarm(&self, clause: &Clause, role: Role) -> Option<&'static str> {
        if clause.demands() {
            return Some("this asks for a change before the plan goes on");
        }
        let is_raised = clause.blocking_level(self.words).is_some()
            && !clause.is_resolved()
            && !clause.looks_back()
            && role != Role::Risks;
        is_raised.then_some("this speaks of a blocking finding, but none is counted")
    }

    /// An item that follows "None." under a blocking severity.
    fn follows_none(&self, at: usize) -> Option<&'static str> {
        let (Placed { line, role, .. }, above) = (self.lines[at], self.lines[at.checked_sub(1)?]);
        let is_under_none = role.severity().is_some_and(Severity::is_blocking)
            && line.is_item()
            && self.lines[at.checked_sub(2)?].opens
            && !above.opens
            && above.line.heading().is_none()
            && above.line.indent >= line.indent
            && status::says_none(above.line.text(), self.words);
        let is_harmless = || {
            status::says_none(line.text(), self.words)
                || clauses(line.text(), self.words)
                    .any(|clause| clause.is_resolved() || clause.is_mended())
        };
        (is_under_none && !is_harmless()).then_some(UNCOUNTED)
    }

    fn draft_at(&self, line: &Line) -> Option<&Draft<'a>> {
        let started = self
            .drafts
            .partition_point(|draft| draft.line <= line.number);
        self.drafts[..started].last().filter(|draft| {
            line.number == draft.line
                || (line.number <= draft.last_line
                    && (draft.shape.holds(line)
                        || line.field().is_some_and(|field| {
                            crate::sections::is_part(&field.name, self.words)
                        })))
        })
    }
}

fn is_blocking(meaning: Meaning) -> bool {
    meaning.level().is_some_and(Severity::is_blocking)
}

/// A mention that is a doubt, unless another line settles it.
struct Unsettled<'a> {
    line: usize,
    id: Option<&'a str>,
    /// It may be of an earlier round's finding.
    is_earlier: bool,
}

/// Quotes, code, comments and front matter hold no findings, but may hide one.
pub(crate) fn outside_prose(lines: &[Line], words: &Words) -> Vec<Doubt> {
    let hidden = lines
        .iter()
        .filter(|line| !line.is_prose() && words.mentions(line.content, is_blocking));
    hidden
        .filter(|line| {
            let text = inline::undecorated(line.content);
            let tag = Tag::leading(line.content, words).filter(|tag| {
                tag.is_plain
                    && lead::is_set_out(line, *tag, words)
                    && tag.rest.contains(char::is_alphabetic)
            });
            let is_marked = tag
                .or_else(|| mention::labelled_level(line, words))
                .is_some_and(|tag| tag.is_blocking() && !status::says_none(tag.rest, words));
            let is_alarming = line.zone == Zone::Quote
                && clauses(text, words)
                    .any(|clause| clause.is_open() && clause.blocking_ids(words).next().is_some());
            (is_marked || is_alarming)
                && !clauses(inline::prefix(text, 400), words)
                    .any(|clause| clause.has_state(Meaning::Resolved))
        })
        .map(|line| (line.number, UNCOUNTED))
        .collect()
}
