//! The symbols and modules that a line defines or uses, in any of the usual languages.

use plankit_markdown::inline::{self, is_one_of};

use super::routes;
use crate::{LinkKind, path};

/// The word before a name that is being defined.
#[rustfmt::skip]
const DEFINERS: &[&str] = &[
    "function", "fn", "def", "func", "fun", "class", "struct", "enum", "trait", "interface", "type", "record", "protocol",
    "const", "static", "var", "let", "val", "COLUMN", "EXISTS",
];
const EXPORTS: &[&str] = &["export", "pub", "public", "internal", "protected"];
const IMPORTS: &[&str] = &[
    "import", "from", "use", "using", "mod", "require", "include",
];
#[rustfmt::skip]
const INTRODUCING: &[&str] = &[
    "add", "adds", "create", "creates", "define", "defines", "implement", "implements", "introduce", "introduces",
    "export", "exports", "expose", "exposes", "new", "extract", "declare",
];

/// Names that say nothing about where they come from, in lower case and in order.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "action", "aftereach", "array", "assert", "async", "await", "beforeeach", "boolean", "buffer", "build", "callback",
    "children", "class", "classname", "clone", "close", "common", "config", "console", "const", "constructor", "content",
    "context", "create", "data", "date", "debug", "default", "delete", "describe", "dispose", "equals", "error", "event",
    "execute", "expect", "expected", "export", "false", "file", "filename", "filepath", "filter", "format", "from",
    "function", "gethashcode", "handle", "handler", "hashcode", "helpers", "import", "index", "init", "input", "item", "items",
    "json", "length", "list", "load", "logger", "main", "message", "model", "models", "module", "name", "none", "null", "number",
    "object", "onchange", "onclick", "onclose", "open", "option", "options", "output", "params", "parse", "path", "process",
    "program", "promise", "props", "read", "remove", "render", "request", "require", "reset", "response", "result",
    "results", "return", "router", "save", "self", "send", "server", "setup", "start", "state", "static", "status", "stop",
    "string", "super", "switch", "task", "teardown", "test", "tests", "text", "this", "tostring", "true", "type", "types",
    "update", "useeffect", "usestate", "utils", "validate", "value", "values", "void", "while", "write",
];

/// How firmly a line defines a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Firmness {
    /// A member or a constant: the line may as well be using it.
    Loose,
    /// A sentence says that it is added, though perhaps only to another place.
    Stated,
    Firm,
}

/// Words of code. Dots, hyphens and slashes divide them.
pub(super) fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    // Every line of code passes through here, and bytes are split in half the time of characters.
    let words = text
        .as_bytes()
        .split(|&byte| !is_identifier_part(byte.into()))
        .filter(|word| !word.is_empty());
    words.map(move |word| &text[inline::offset(text, word)..][..word.len()])
}

pub(super) fn is_identifier_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn is_common(name: &str) -> bool {
    name.starts_with("__") || inline::is_in_sorted(name, COMMON)
}

/// Whether a name is made of several words, as no English word is: `parseFilter`, `MAX_AGE`.
pub(super) fn is_compound(name: &str) -> bool {
    let has_hump = name
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    name.len() >= 5 && (has_hump || name.trim_matches('_').contains('_'))
}

/// The symbol that a line of code defines.
pub(super) fn defined_in_code(text: &str, depth: u16) -> Option<(&str, Firmness)> {
    let text = inline::prefix(text, 200);
    let first = identifiers(text)
        .next()
        .filter(|first| text.starts_with(first) && !IMPORTS.contains(first))?;
    if first.eq_ignore_ascii_case("create") || first.eq_ignore_ascii_case("drop") {
        return created_in_sql(text)
            .filter(|name| !is_common(name))
            .map(|name| (name, Firmness::Firm));
    }
    let is_open = depth == 0 || EXPORTS.contains(&first);
    // Go puts the receiver between `func` and the name.
    let receiver = text
        .strip_prefix("func (")
        .and_then(|rest| rest.split_once(')'))
        .map(|(_, rest)| rest);
    let signature = text.strip_prefix("pub(crate)").or(receiver).unwrap_or(text);
    let end = signature
        .find(['(', '=', ':', '{', '<', ';', '?', ',', '.', '"', '\''])
        .unwrap_or(signature.len());
    let (words, after) = (
        identifiers(&signature[..end]).collect::<Vec<_>>(),
        &signature[end..],
    );
    // The last word defines nothing: Go writes `type Invoice struct`.
    let keyword = words
        .iter()
        .take(words.len().saturating_sub(1).min(5))
        .rposition(|word| DEFINERS.contains(word));
    // C# and Java put a type, which may hold brackets of its own, before a method's name.
    let method = || identifiers(text.split(['(', '{', '=', ';']).next()?).next_back();
    let (name, firmness) = match keyword.map(|at| (words[at], words[at + 1])) {
        Some(("static" | "const", _)) if first == "public" || first == "internal" => {
            (method()?, Firmness::Firm)
        }
        Some(("const" | "var" | "let" | "val" | "static", name)) if !EXPORTS.contains(&first) => {
            let is_exported = name.starts_with(char::is_uppercase) && is_compound(name);
            let is_constant =
                is_open && name.len() >= 3 && (is_exported || !name.contains(char::is_lowercase));
            let is_function = is_open && after.contains("=>") && is_compound(name);
            return (is_constant || is_function).then_some((name, Firmness::Loose));
        }
        // Fences hold prose too: "the class that reads it".
        Some((_, name))
            if !name.contains(['_'])
                && !name.contains(char::is_uppercase)
                && words.last() != Some(&name) =>
        {
            return None;
        }
        Some((_, name)) => (
            name,
            if is_open || is_compound(name) {
                Firmness::Firm
            } else {
                return None;
            },
        ),
        None if matches!(first, "message" | "service" | "model" | "rpc")
            && words.len() == 2
            && after.starts_with(['{', '(']) =>
        {
            (words[1], Firmness::Firm)
        }
        None if first == "pub" && after.starts_with(':') => {
            return words
                .last()
                .filter(|name| is_compound(name))
                .map(|&name| (name, Firmness::Loose));
        }
        None if receiver.is_some() => (*words.first()?, Firmness::Firm),
        None if EXPORTS.contains(&first) && first != "export" => (method()?, Firmness::Firm),
        None => {
            let name = *words
                .last()
                .filter(|_| words.len() == 1 || matches!(first, "async" | "readonly"))?;
            let has_body = after.starts_with('(')
                && (after.contains("):")
                    || (after.ends_with(") {") && !after.contains("function")));
            let is_field =
                after.starts_with("?:") || (after.starts_with(':') && !after.starts_with("::"));
            let is_constant =
                is_open && after.starts_with('=') && !name.contains(char::is_lowercase);
            let is_column = after.starts_with('=')
                && ["Field(", "Column(", "ForeignKey("]
                    .iter()
                    .any(|call| after.contains(call));
            return (is_compound(name)
                && (has_body || is_field || is_constant || is_column)
                && !is_common(name))
            .then_some((name, Firmness::Loose));
        }
    };
    (name.len() >= 4 && !is_common(name)).then_some((name, firmness))
}

/// What `CREATE OR REPLACE VIEW reports.daily AS` creates, without its schema.
fn created_in_sql(text: &str) -> Option<&str> {
    let is_sort =
        |word: &&str| is_one_of(word, &["table", "view", "function", "procedure", "type"]);
    let mut words = text.split([' ', '(', ';']).filter(|word| !word.is_empty());
    words
        .next()
        .filter(|first| first.eq_ignore_ascii_case("create"))?;
    words.by_ref().take(4).find(is_sort)?;
    identifiers(words.find(|word| !is_one_of(word, &["if", "not", "exists"]))?).next_back()
}

/// What a sentence says that it adds: "Add `parseFilter` and `GET /filters`".
pub(super) fn defined_in_prose(text: &str) -> Vec<(LinkKind, String)> {
    let (mut found, mut introducing, mut renaming) = (Vec::new(), false, false);
    for piece in inline::pieces(text) {
        if piece.is_code {
            let name = identifiers(piece.text.split('(').next().unwrap_or_default())
                .find(|word| !DEFINERS.contains(word));
            let name = name.filter(|_| {
                introducing && !piece.text.contains('/') && path::mentions(piece.text).is_empty()
            });
            let is_type = |name: &str| name.len() >= 4 && name.starts_with(char::is_uppercase);
            let is_name = |name: &&str| {
                !is_common(name) && (is_compound(name) || is_type(name) || piece.text.contains('('))
            };
            found.extend(
                name.filter(is_name)
                    .map(|name| (LinkKind::Symbol, name.to_owned())),
            );
        } else {
            let route = piece
                .text
                .match_indices('/')
                .find(|(at, _)| piece.text[..*at].ends_with(' '));
            let before_route = route.map_or(piece.text, |(at, _)| &piece.text[..at]);
            for word in inline::words(before_route) {
                const USING: &[&str] = &[
                    "test", "tests", "for", "using", "from", "via", "call", "calls", "that", "to",
                    "of", "on", "in",
                ];
                // "…once Task 5 exports `x`" tells of another task's work.
                if word == "Task" {
                    return found;
                }
                renaming |= is_one_of(word, &["rename", "migrate"]);
                let names_anew = is_one_of(word, INTRODUCING) || (renaming && word == "to");
                introducing = names_anew || (introducing && !is_one_of(word, USING));
            }
        }
        if introducing {
            found.extend(routes::endpoints(piece.text).map(|route| (LinkKind::Endpoint, route)));
        }
    }
    found
}

/// The modules that a line of code imports.
pub(super) fn imported(text: &str) -> Vec<&str> {
    let first = identifiers(text)
        .find(|word| *word != "pub")
        .unwrap_or_default();
    // Go lists its imports as bare strings.
    let is_bare =
        text.starts_with('"') && text.ends_with('"') && text.contains('/') && !text.contains(' ');
    let is_inline = || {
        (text.contains('"') || text.contains('\''))
            && ["require(", "import(", " from '", " from \""]
                .iter()
                .any(|mark| text.contains(mark))
    };
    if !IMPORTS.contains(&first) && !is_bare && !is_inline() {
        return Vec::new();
    }
    match text.rsplit(['"', '\'']).nth(1) {
        Some(module) if path::stem(module) == "index" => {
            module.rsplit('/').skip(1).take(1).collect()
        }
        Some(module) => vec![path::stem(module)],
        None => identifiers(text)
            .filter(|word| !IMPORTS.contains(word))
            .collect(),
    }
}

/// The name by which a file is imported.
pub(super) fn modules(file: &str) -> impl Iterator<Item = &str> {
    let stem = path::stem(file);
    let is_entry = matches!(stem, "index" | "mod" | "__init__");
    let folder = file
        .rsplit('/')
        .nth(1)
        .filter(|_| is_entry || file.ends_with(".go"));
    [(!is_entry).then_some(stem), folder]
        .into_iter()
        .flatten()
        .filter(move |_| !only_describes(file))
}

/// Whether a file is a document, a spec or a test named as one. A helper in a folder of tests is code like any other.
pub(super) fn only_describes(file: &str) -> bool {
    let name = path::name(file).to_ascii_lowercase();
    [".md", ".mdx", ".txt", ".rst", ".yml", ".yaml"]
        .iter()
        .any(|end| name.ends_with(end))
        || ["test_", "openapi", "swagger"]
            .iter()
            .any(|start| name.starts_with(start))
        || [".test.", ".spec.", "_test.", "_spec."]
            .iter()
            .any(|mark| name.contains(mark))
}

/// The module that a test file is named after.
pub(super) fn tested_module(file: &str) -> Option<&str> {
    let (name, stem) = (path::name(file), path::stem(file));
    let suffixed = ["_test", "_tests", "_spec", "Tests", "Test"]
        .iter()
        .find_map(|suffix| stem.strip_suffix(suffix));
    let is_marked = name.contains(".test.")
        || name.contains(".spec.")
        || file
            .split('/')
            .any(|part| matches!(part, "tests" | "test" | "__tests__"));
    suffixed
        .or(stem.strip_prefix("test_"))
        .or(is_marked.then_some(stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_names_are_in_order() {
        assert!(COMMON.is_sorted());
    }

    #[test]
    fn definitions_are_found_in_the_usual_languages() {
        for (line, name) in [
            (
                "export async function parseFilter(text: string) {",
                "parseFilter",
            ),
            ("export const MAX_AGE = 3", "MAX_AGE"),
            ("def tokenize(text):", "tokenize"),
            ("class Basket(Base):", "Basket"),
            ("pub(crate) fn read_header(bytes: &[u8]) {", "read_header"),
            ("pub const fn empty_set() -> Self {", "empty_set"),
            ("func (s *Store) LoadUser(id int) error {", "LoadUser"),
            (
                "create or replace materialized view reports.daily_revenue as",
                "daily_revenue",
            ),
            ("message LoanRequest {", "LoanRequest"),
            ("type Invoice struct {", "Invoice"),
            ("type Loader interface {", "Loader"),
            (
                "public static async Task<List<Order>> FindOrders(int id)",
                "FindOrders",
            ),
            ("public final class InvoiceWriter {", "InvoiceWriter"),
            (
                "CREATE TABLE IF NOT EXISTS order_archive (",
                "order_archive",
            ),
        ] {
            assert_eq!(
                defined_in_code(line, 0),
                Some((name, Firmness::Firm)),
                "{line}"
            );
        }
    }

    #[test]
    fn locals_calls_and_common_names_define_nothing() {
        for line in [
            "const userName = 1",
            "parseFilter(text)",
            "fn main() {",
            "ALTER TABLE order_archive ADD note TEXT",
            "import type { Thing } from 'x'",
            "// class Basket",
        ] {
            assert_eq!(defined_in_code(line, 0), None, "{line}");
        }
    }
}
