//! The symbols, modules and endpoints that a line defines or uses, in any of the usual languages.

use plankit_markdown::inline::{self, is_one_of};

use crate::{LinkKind, path};

/// The word before a name that is being defined.
#[rustfmt::skip]
const DEFINERS: &[&str] = &[
    "function", "fn", "def", "func", "fun", "class", "struct", "enum", "trait", "interface", "type", "record", "protocol",
    "const", "static", "var", "let", "val", "table", "TABLE", "COLUMN", "EXISTS", "VIEW",
];
const EXPORTS: &[&str] = &["export", "pub", "public", "internal", "protected"];
const IMPORTS: &[&str] = &["import", "from", "use", "using", "mod", "require", "include"];
const METHODS: &[&str] = &["get", "post", "put", "patch", "delete"];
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
    text.split(|c: char| !is_identifier_part(c)).filter(|word| !word.is_empty())
}

fn is_identifier_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn is_common(name: &str) -> bool {
    let lower = || name.bytes().map(|byte| byte.to_ascii_lowercase());
    name.starts_with("__") || COMMON.binary_search_by(|common| common.bytes().cmp(lower())).is_ok()
}

/// Whether a name is made of several words, as no English word is: `parseFilter`, `MAX_AGE`.
pub(super) fn is_compound(name: &str) -> bool {
    let has_hump = name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    name.len() >= 5 && (has_hump || name.trim_matches('_').contains('_'))
}

/// The symbol that a line of code defines.
pub(super) fn defined_in_code(text: &str, depth: u16) -> Option<(&str, Firmness)> {
    let text = inline::prefix(text, 200);
    let first = identifiers(text).next().filter(|first| text.starts_with(first) && !IMPORTS.contains(first))?;
    let is_open = depth == 0 || EXPORTS.contains(&first);
    // Go puts the receiver between `func` and the name.
    let receiver = text.strip_prefix("func (").and_then(|rest| rest.split_once(')')).map(|(_, rest)| rest);
    let signature = text.strip_prefix("pub(crate)").or(receiver).unwrap_or(text);
    let end = signature.find(['(', '=', ':', '{', '<', ';', '?', ',', '.', '"', '\'']).unwrap_or(signature.len());
    let (words, after) = (identifiers(&signature[..end]).collect::<Vec<_>>(), &signature[end..]);
    // The last word defines nothing: Go writes `type Invoice struct`.
    let keyword = words.iter().take(words.len().saturating_sub(1).min(5)).rposition(|word| DEFINERS.contains(word));
    // C# and Java put a type, which may hold brackets of its own, before a method's name.
    let method = || identifiers(text.split(['(', '{', '=', ';']).next()?).next_back();
    let (name, firmness) = match keyword.map(|at| (words[at], words[at + 1])) {
        Some(("static" | "const", _)) if first == "public" || first == "internal" => (method()?, Firmness::Firm),
        Some(("const" | "var" | "let" | "val" | "static", name)) if !EXPORTS.contains(&first) => {
            let is_exported = name.starts_with(char::is_uppercase) && is_compound(name);
            let is_constant = is_open && name.len() >= 3 && (is_exported || !name.contains(char::is_lowercase));
            let is_function = is_open && after.contains("=>") && is_compound(name);
            return (is_constant || is_function).then_some((name, Firmness::Loose));
        }
        Some(("TABLE" | "table", _)) if !first.eq_ignore_ascii_case("create") => return None,
        // Fences hold prose too: "the class that reads it".
        Some((_, name))
            if !name.contains(['_']) && !name.contains(char::is_uppercase) && words.last() != Some(&name) =>
        {
            return None;
        }
        Some((_, name)) => (name, if is_open || is_compound(name) { Firmness::Firm } else { return None }),
        None if receiver.is_some() => (*words.first()?, Firmness::Firm),
        None if EXPORTS.contains(&first) && first != "export" => (method()?, Firmness::Firm),
        None => {
            let name = *words.last().filter(|_| words.len() == 1 || matches!(first, "async" | "readonly"))?;
            let has_body = after.starts_with('(')
                && (after.contains("):") || (after.ends_with(") {") && !after.contains("function")));
            let is_field = after.starts_with("?:") || (after.starts_with(':') && !after.starts_with("::"));
            let is_constant = is_open && after.starts_with('=') && !name.contains(char::is_lowercase);
            return (is_compound(name) && (has_body || is_field || is_constant) && !is_common(name))
                .then_some((name, Firmness::Loose));
        }
    };
    (name.len() >= 4 && !is_common(name)).then_some((name, firmness))
}

/// The members that a line declares as `name?: Type`, wherever in it they stand.
pub(super) fn optional_fields(text: &str) -> impl Iterator<Item = &str> {
    let marks = text.match_indices('?').filter(|(at, _)| text[at + 1..].starts_with(':'));
    let name = |(at, _)| text[..at].rsplit(|c: char| !is_identifier_part(c)).next();
    marks.filter_map(name).filter(|name| is_compound(name) && !is_common(name))
}

/// What a sentence says that it adds: "Add `parseFilter` and `GET /filters`".
pub(super) fn defined_in_prose(text: &str) -> Vec<(LinkKind, String)> {
    let (mut found, mut introducing, mut renaming) = (Vec::new(), false, false);
    for piece in inline::pieces(text) {
        if piece.is_code {
            let name =
                identifiers(piece.text.split('(').next().unwrap_or_default()).find(|word| !DEFINERS.contains(word));
            let name =
                name.filter(|_| introducing && !piece.text.contains('/') && path::mentions(piece.text).is_empty());
            let is_type = |name: &str| name.len() >= 4 && name.starts_with(char::is_uppercase);
            let is_name =
                |name: &&str| !is_common(name) && (is_compound(name) || is_type(name) || piece.text.contains('('));
            found.extend(name.filter(is_name).map(|name| (LinkKind::Symbol, name.to_owned())));
        } else {
            let before_route = piece.text.split(" /").next().unwrap_or_default();
            for word in inline::words(before_route) {
                const USING: &[&str] =
                    &["test", "tests", "for", "using", "from", "via", "call", "calls", "that", "to", "of", "on", "in"];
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
            found.extend(endpoints(piece.text).map(|route| (LinkKind::Endpoint, route)));
        }
    }
    found
}

/// Whether a line of code registers a route: `app.get("/x", …)`, `@PostMapping("/x")`, `.route("/x", …)`.
pub(super) fn registers_route(text: &str) -> bool {
    let has_path = |(_, arguments): &(&str, &str)| arguments.starts_with(['"', '\'', '`']);
    let Some((call, _)) = text.split_once('(').filter(has_path) else { return false };
    let mut words = identifiers(call).rev();
    let (name, receiver) = (words.next().unwrap_or_default(), words.next().unwrap_or_default().to_ascii_lowercase());
    let method = name.trim_start_matches("Map").trim_start_matches("Http").trim_end_matches("Mapping");
    let serves = text.starts_with(['@', '#', '['])
        || name.starts_with("Map")
        || ["app", "router", "server", "routes", "fastify"].iter().any(|word| receiver.ends_with(word))
        || matches!(&*receiver, "r" | "e" | "g" | "mux");
    is_one_of(name, &["route", "HandleFunc", "Handle", "RequestMapping"]) || (serves && is_one_of(method, METHODS))
}

/// The routes in a line, with every parameter written `{}`.
pub(super) fn endpoints(text: &str) -> impl Iterator<Item = String> {
    let is_break = |c: char| c.is_whitespace() || "\"'`(),;?|".contains(c);
    let words = text.split(is_break).take(if text.contains('/') { usize::MAX } else { 0 });
    let local = words
        .map(|word| word.split_once("://").and_then(|(_, url)| url.find('/').map(|at| &url[at..])).unwrap_or(word));
    local.filter(|word| word.len() > 3 && word.starts_with('/') && word.as_bytes()[1].is_ascii_alphabetic()).filter_map(
        |word| {
            let is_parameter =
                |part: &str| part.starts_with([':', '{', '<', '$', '[']) || part.starts_with(char::is_numeric);
            let parts = word
                .trim_end_matches(['.', ':', '/'])
                .split('/')
                .map(|part| if is_parameter(part) { "{}" } else { part });
            let route = parts.collect::<Vec<_>>().join("/");
            (!route.contains('.') && route != "/api").then_some(route)
        },
    )
}

/// The modules that a line of code imports.
pub(super) fn imported(text: &str) -> Vec<&str> {
    let first = identifiers(text).find(|word| *word != "pub").unwrap_or_default();
    // Go lists its imports as bare strings.
    let is_bare = text.starts_with('"') && text.ends_with('"') && text.contains('/') && !text.contains(' ');
    let is_inline = || {
        text.contains(['"', '\''])
            && ["require(", "import(", " from '", " from \""].iter().any(|mark| text.contains(mark))
    };
    if !IMPORTS.contains(&first) && !is_bare && !is_inline() {
        return Vec::new();
    }
    match text.rsplit(['"', '\'']).nth(1) {
        Some(module) if path::stem(module) == "index" => module.rsplit('/').skip(1).take(1).collect(),
        Some(module) => vec![path::stem(module)],
        None => identifiers(text).filter(|word| !IMPORTS.contains(word)).collect(),
    }
}

/// The name by which a file is imported.
pub(super) fn modules(file: &str) -> impl Iterator<Item = &str> {
    let stem = path::stem(file);
    let is_entry = matches!(stem, "index" | "mod" | "__init__");
    let folder = file.rsplit('/').nth(1).filter(|_| is_entry || file.ends_with(".go"));
    [(!is_entry).then_some(stem), folder].into_iter().flatten().filter(move |_| !only_describes(file))
}

/// Whether a file is a document, a spec or a test named as one. A helper in a folder of tests is code like any other.
pub(super) fn only_describes(file: &str) -> bool {
    let name = path::name(file).to_ascii_lowercase();
    [".md", ".mdx", ".txt", ".rst", ".yml", ".yaml"].iter().any(|end| name.ends_with(end))
        || ["test_", "openapi", "swagger"].iter().any(|start| name.starts_with(start))
        || [".test.", ".spec.", "_test.", "_spec."].iter().any(|mark| name.contains(mark))
}

/// The module that a test file is named after.
pub(super) fn tested_module(file: &str) -> Option<&str> {
    let (name, stem) = (path::name(file), path::stem(file));
    let suffixed = ["_test", "_tests", "_spec", "Tests", "Test"].iter().find_map(|suffix| stem.strip_suffix(suffix));
    let is_marked = name.contains(".test.")
        || name.contains(".spec.")
        || file.split('/').any(|part| matches!(part, "tests" | "test" | "__tests__"));
    suffixed.or(stem.strip_prefix("test_")).or(is_marked.then_some(stem))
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
            ("export async function parseFilter(text: string) {", "parseFilter"),
            ("export const MAX_AGE = 3", "MAX_AGE"),
            ("def tokenize(text):", "tokenize"),
            ("class Basket(Base):", "Basket"),
            ("pub(crate) fn read_header(bytes: &[u8]) {", "read_header"),
            ("pub const fn empty_set() -> Self {", "empty_set"),
            ("func (s *Store) LoadUser(id int) error {", "LoadUser"),
            ("type Invoice struct {", "Invoice"),
            ("type Loader interface {", "Loader"),
            ("public static async Task<List<Order>> FindOrders(int id)", "FindOrders"),
            ("public final class InvoiceWriter {", "InvoiceWriter"),
            ("CREATE TABLE IF NOT EXISTS order_archive (", "order_archive"),
        ] {
            assert_eq!(defined_in_code(line, 0), Some((name, Firmness::Firm)), "{line}");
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

    #[test]
    fn route_parameters_have_one_spelling() {
        assert_eq!(endpoints("GET /users/:id, `/users/{user}` or /users/7.").collect::<Vec<_>>(), ["/users/{}"; 3]);
    }
}
