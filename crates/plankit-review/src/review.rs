//! One critic's review.

use std::collections::BTreeMap;

use plankit_markdown::{Document, Note, Zone};
use serde::Serialize;

use crate::{Class, Family, Finding, Severity, Verdict, finding, sections, verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub critical: usize,
    pub major: usize,
    pub minor: usize,
    pub nit: usize,
}

impl Counts {
    pub fn blocking(self) -> usize {
        self.critical + self.major
    }
}

#[derive(Clone, Debug, Default)]
pub struct Review {
    pub verdict: Option<Verdict>,
    pub counts: Counts,
    pub findings: Vec<Finding>,
    pub warnings: Vec<Note>,
}

impl Review {
    /// Text with neither a verdict nor a finding is refused: it is not a clean review.
    pub fn read(text: &str) -> Result<Self, Note> {
        let doc = Document::parse(text);
        let lines = sections::place(&doc);
        let mut warnings = doc.notes.clone();
        let verdict = verdict::read(&doc, &lines, &mut warnings);
        let findings = finding::read(&lines, verdict, &mut warnings)?;
        if verdict.is_none() && findings.is_empty() {
            let is_fenced =
                lines.is_empty() && doc.lines.iter().any(|line| line.zone == Zone::Code);
            let remedy = if is_fenced {
                "the whole review stands in a code fence, so remove the fence"
            } else {
                "end the review with `## Verdict: PASS` or `## Verdict: REVISE`"
            };
            let cause = warnings.pop().unwrap_or(Note::new(remedy));
            return Err(Note {
                message: format!("no verdict and no finding: {}", cause.message),
                ..cause
            });
        }
        let count = |severity| {
            findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count()
        };
        let [critical, major, minor, nit] = [
            Severity::Critical,
            Severity::Major,
            Severity::Minor,
            Severity::Nit,
        ]
        .map(count);
        let counts = Counts {
            critical,
            major,
            minor,
            nit,
        };
        warnings.extend(match (verdict, counts.blocking()) {
            (None, _) => Some(Note::new(
                "no verdict; add `## Verdict: PASS` or `## Verdict: REVISE`",
            )),
            (Some(Verdict::Pass), 1..) => Some(Note::new(
                "PASS stands beside a critical or major finding; change one",
            )),
            (Some(Verdict::Revise), 0) => Some(Note::new(
                "REVISE, but no critical or major finding was read; check the review",
            )),
            _ => None,
        });
        Ok(Self {
            verdict,
            counts,
            findings,
            warnings,
        })
    }

    pub fn blockers(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings
            .iter()
            .filter(|finding| finding.severity.is_blocking())
    }

    pub fn of_class(&self, class: Class) -> impl Iterator<Item = &Finding> + Clone {
        self.findings
            .iter()
            .filter(move |finding| finding.kind.class == class)
    }

    /// The commonest families among the structural findings.
    pub fn dominant_families(&self) -> Vec<Family> {
        commonest(self.of_class(Class::Structural))
    }

    /// Whether its writer got to the end: it passes, or says what to revise.
    pub fn is_complete(&self) -> bool {
        self.verdict == Some(Verdict::Pass) || (self.verdict.is_some() && !self.findings.is_empty())
    }
}

pub(crate) fn commonest<'f>(findings: impl Iterator<Item = &'f Finding>) -> Vec<Family> {
    let mut counts = BTreeMap::new();
    findings.for_each(|finding| *counts.entry(finding.kind.surface_family).or_insert(0) += 1);
    let most = counts.values().copied().max();
    counts
        .into_iter()
        .filter(|(_, count)| Some(*count) == most)
        .map(|(family, _)| family)
        .collect()
}
