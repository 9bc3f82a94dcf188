//! Finding the findings, however a critic sets them out.

mod lead;
mod scan;
pub(crate) mod status;

use std::collections::HashSet;

use plankit_markdown::Note;
use serde::Serialize;

use crate::class::Classified;
use crate::sections::Placed;
use crate::{Severity, Verdict};
use scan::{Draft, Shape};

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub id: Option<String>,
    pub severity: Severity,
    pub title: String,
    pub line: usize,
    #[serde(flatten)]
    pub kind: Classified,
    /// The review says that it is an earlier round's, and still open.
    #[serde(skip)]
    pub is_carried: bool,
}

impl Finding {
    /// Its id, or its line if it has none.
    pub fn name(&self) -> String {
        self.id
            .clone()
            .unwrap_or_else(|| format!("line-{}", self.line))
    }

    /// `ID: title`.
    pub(crate) fn headline(&self) -> String {
        format!("{}: {}", self.name(), self.title)
    }
}

/// The findings that are still open, each once.
pub(crate) fn read(
    lines: &[Placed],
    verdict: Option<Verdict>,
    warnings: &mut Vec<Note>,
) -> Result<Vec<Finding>, Note> {
    let drafts = scan::drafts(lines, warnings)?;
    let any_graded = drafts.iter().any(|draft| draft.severity.is_some());
    // A summary or a recap may name a finding that the review also sets out in its place.
    let placed: HashSet<&str> = drafts
        .iter()
        .filter(|draft| draft.is_placed)
        .filter_map(|draft| draft.id)
        .collect();
    // "Still unbounded (was MAJ-1)" restates a finding that a recap calls open.
    let blocks = |draft: &&Draft| {
        !draft.is_carried && !draft.is_resolved && draft.severity.is_some_and(Severity::is_blocking)
    };
    let titles = drafts.iter().filter(blocks).map(|draft| &*draft.title);
    let restated: HashSet<&str> = titles
        .flat_map(|title| title.split(|c: char| !c.is_alphanumeric() && c != '-'))
        .filter(|word| word.contains('-'))
        .collect();
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for draft in drafts.iter().filter(|draft| !draft.is_resolved) {
        let is_elsewhere = |id| placed.contains(id) || (draft.is_carried && restated.contains(id));
        if !draft.is_placed
            && draft
                .id
                .is_some_and(|id| is_elsewhere(id) || !seen.insert((id, &draft.title)))
        {
            continue;
        }
        if let Some(severity) = draft
            .severity
            .or_else(|| assumed_severity(draft, any_graded, verdict, warnings))
        {
            let kind = Classified::of(severity, &draft.title, draft.class);
            let (id, title) = (draft.id.map(str::to_owned), draft.title.clone());
            findings.push(Finding {
                id,
                severity,
                title,
                line: draft.line,
                kind,
                is_carried: draft.is_carried,
            });
            let message = format!(
                "this counts as {severity}, as its section says, though its tag is graver; move it"
            );
            warnings.extend(draft.is_demoted.then(|| Note::at(draft.line, message)));
        }
    }
    Ok(findings)
}

/// The severity of a draft that states none, unless it is no finding at all.
fn assumed_severity(
    draft: &Draft,
    any_graded: bool,
    verdict: Option<Verdict>,
    warnings: &mut Vec<Note>,
) -> Option<Severity> {
    if any_graded && !draft.is_tagged {
        // Beside graded findings, a plain heading is a section of working notes.
        if !matches!(draft.shape, Shape::Heading(_)) {
            let message =
                "this has no severity, so it is not counted; give it one if it is a finding";
            warnings.push(Note::at(draft.line, message));
        }
        return None;
    }
    let assumed = if verdict == Some(Verdict::Pass) {
        Severity::Minor
    } else {
        Severity::Major
    };
    warnings.push(Note::at(
        draft.line,
        format!("this finding has no severity, so it counts as {assumed}; give it one"),
    ));
    Some(assumed)
}
