//! `ledger`: one row for each session and phase, at the task's root whatever the stage.

use std::path::PathBuf;

use plankit_cli::{Reply, Result};
use plankit_markdown::inline::one_line;
use plankit_markdown::{Document, Edits};
use plankit_store::Locked;
use serde::Serialize;

use crate::args::Ledger;
use crate::record::as_value;

#[derive(Serialize)]
struct Added {
    ledger: PathBuf,
    row: String,
}

pub fn run(args: &Ledger) -> Result<Reply> {
    let (run, warnings) = args.run.layout()?;
    let date = jiff::Timestamp::now().strftime("%Y-%m-%d").to_string();
    // Readers split a row at every bar, escaped or not.
    let cells = [
        &as_value(&args.run.sid),
        &date,
        &args.phase,
        &args.model,
        "task",
        &args.note,
        "0",
    ]
    .map(|cell| one_line(cell).replace('|', "¦"));
    let added = Added {
        ledger: run.cost_ledger(),
        row: cells.join(" | "),
    };
    let reply = args
        .run
        .output
        .render(&added, warnings, |added| added.row.clone())?;

    plankit_store::create_folder(&run.task_root())?;
    let file = Locked::open(&added.ledger)?;
    let old = file
        .read_if_present()?
        .filter(|text| !text.trim().is_empty());
    let old = old.unwrap_or_else(|| format!("# Cost Ledger — {}\n", run.task));
    let doc = Document::commonmark(&old);
    let mut edits = Edits::new(&doc);
    edits.replace_lines(doc.lines.len()..doc.lines.len(), &added.row);
    file.replace(&edits.apply()).map(|()| reply)
}
