//! What each task writes, and what it must wait for.

mod declared;
mod fields;
mod files;
mod interfaces;
mod links;
mod members;
mod names;
mod references;
mod remarks;
mod routes;

use plankit_markdown::{Document, Note};

use crate::Plan;
use crate::dialect::Dialect;
use crate::read::{Depth, Entry};
pub(crate) use declared::{Claim, claims};
use fields::Fields;

/// Fills in each task's files and dependencies, and at full depth its links.
pub(crate) fn read(
    doc: &Document,
    dialect: &Dialect,
    entries: &[Entry],
    depth: Depth,
    plan: &mut Plan,
    warnings: &mut Vec<Note>,
) -> Result<(), Note> {
    if depth == Depth::States {
        return Ok(());
    }
    let fields: Vec<Fields> = entries
        .iter()
        .map(|entry| Fields::of(entry.lines(doc)))
        .collect();
    let files = files::read(doc, dialect, entries, &fields, plan, warnings)?;
    let known = declared::read(doc, dialect, entries, &fields, plan, warnings)?;
    if depth == Depth::Inferred {
        links::read(doc, entries, &fields, &files, &known, plan, warnings)?;
    }
    known.check()
}
