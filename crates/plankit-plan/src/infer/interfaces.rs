//! The things that an introduces or consumes line names.

use plankit_markdown::inline::{self, is_one_of};

use super::{fields, names, routes};
use crate::path;

/// Words that only say what sort of thing a name is.
#[rustfmt::skip]
const SORTS: &[&str] = &[
    "the", "a", "an", "new", "export", "default", "async", "function", "fn", "def", "func", "pub", "public", "class", "struct",
    "enum", "trait", "interface", "type", "const", "static", "void", "endpoint", "route", "schema", "table", "module", "file",
    "method", "helper", "column",
];

/// Every name by which the things in `text` may go.
pub(super) fn named(text: &str) -> Vec<String> {
    if fields::is_nothing(text) || text.starts_with('<') {
        return Vec::new();
    }
    let mut found: Vec<String> = routes::endpoints(text).collect();
    for path::Mention { path, .. } in path::mentions(text) {
        found.extend(
            [path::name(&path).to_owned(), path]
                .into_iter()
                .filter(|name| !names::is_common(path::stem(name)) || name.contains('/')),
        );
    }
    for piece in inline::pieces(text) {
        let mut depth = 0usize;
        // What stands in brackets is a parameter or a remark, and not the thing itself.
        let outside = piece
            .text
            .split_inclusive(['(', ')', '{', '}'])
            .filter(|part| {
                let is_outside = depth == 0;
                depth = if part.ends_with(['(', '{']) {
                    depth + 1
                } else {
                    depth.saturating_sub(1)
                };
                is_outside
            });
        let items = outside
            .flat_map(|part| part.split([',', ';', '、']))
            .flat_map(|item| item.split(" and "));
        for item in items.filter(|item| !item.contains('/') || item.contains(" / ")) {
            let item = if piece.is_code {
                item.split(['=', '<', ':', '-']).next().unwrap_or(item)
            } else {
                item
            };
            let words: Vec<&str> = names::identifiers(item)
                .filter(|word| !is_one_of(word, SORTS))
                .collect();
            let is_whole = piece.is_code || piece.text.len() == text.len();
            let is_name = |word: &&&str| {
                names::is_compound(word)
                    || (is_whole
                        && (words.len() == 1
                            || (!item.trim().contains(' ') && !names::is_common(word))))
            };
            if path::mentions(item).is_empty() {
                found.extend(words.iter().filter(is_name).map(|word| (*word).to_owned()));
            }
            found.extend((is_whole && words.len() > 1).then(|| words.join(" ").to_lowercase()));
            if piece.is_code
                && text[piece.at..].len() > piece.text.len()
                && piece.text.contains('(')
            {
                break;
            }
        }
    }
    found
}

/// Whether a consumes line asks for all the work before it, without naming any.
pub(super) fn is_everything(text: &str) -> bool {
    let phrases = [
        "everything",
        "all prior",
        "all previous",
        "all earlier",
        "all tasks",
        "all of the above",
    ];
    inline::Wording::of(text).find(&phrases).is_some()
}
