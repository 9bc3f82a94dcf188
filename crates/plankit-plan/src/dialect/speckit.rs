//! Spec Kit: `- [ ] T001 [P] [US1] Add the model in src/x.py`, under phases.

use plankit_markdown::Document;

use super::{Dialect, Head};

pub const DIALECT: Dialect = Dialect { name: "speckit", is_list: true, heads, fits };

pub(super) fn is_id(id: &str) -> bool {
    id.strip_prefix(['T', 't']).is_some_and(|number| !number.starts_with(char::is_alphabetic))
}

fn heads<'a>(doc: &Document<'a>) -> Vec<Head<'a>> {
    super::candidates(doc).filter_map(super::boxed_id).filter(|head| is_id(head.id)).collect()
}

/// One `T3` among numbered tasks is a word, and not an id.
fn fits(doc: &Document, heads: &[Head]) -> bool {
    let beside = |head: &Head| head.line.indent <= heads[0].line.indent && head.id.starts_with(char::is_numeric);
    doc.prose().filter_map(super::boxed_id).filter(beside).count() <= heads.len()
}
