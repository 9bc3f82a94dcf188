//! Plain boxes with no ids, which go by their position.

use plankit_markdown::Document;

use super::{Dialect, Head, Mark};

pub const DIALECT: Dialect = Dialect {
    name: "checklist",
    is_list: true,
    heads,
    fits: |_, _| true,
};

fn heads<'a>(doc: &Document<'a>) -> Vec<Head<'a>> {
    let boxes = super::candidates(doc).filter_map(|line| Some((*line, line.checkbox()?)));
    boxes
        .map(|(line, (checkbox, rest))| Head {
            line,
            id: "",
            rest,
            mark: Mark::Box(checkbox),
        })
        .collect()
}
