//! The files that each task writes, creates or only mentions.

use std::ops::Range;

use foldhash::HashSet;
use plankit_markdown::inline::{self, is_one_of};
use plankit_markdown::{Document, Field, Line, Note, Zone};

use super::fields::{self, Fields, Role, Value};
use crate::Plan;
use crate::dialect::Dialect;
use crate::path::{self, Mention};
use crate::read::{Entry, outline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Access {
    Read,
    Write,
    Create,
}

#[rustfmt::skip]
const VERBS: &[(Access, &[&str])] = &[
    (Access::Create, &["create", "created", "new", "scaffold", "创建", "新建", "新增", "作成", "생성", "crear", "créer", "erstellen", "создать"]),
    (Access::Write, &[
        "modify", "edit", "update", "change", "write", "rewrite", "add", "append", "insert", "implement", "extend", "delete",
        "remove", "replace", "rename", "move", "fix", "patch", "refactor", "register", "wire", "bump", "define", "修改",
    ]),
    (Access::Read, &[
        "read", "reads", "review", "reference", "references", "referenced", "inspect", "keep", "check", "verify", "reuse",
        "see", "consult", "per", "like", "mirror", "mirrors", "mirroring", "follow", "following", "from", "import", "imports",
        "using", "uses", "use", "against", "run", "runs", "running", "based", "described", "defined", "matching", "matches",
        "unchanged", "confirm", "ensure", "expect", "expected", "not", "don", "never", "without", "documented", "compare",
        "参考", "查看", "参照", "참고",
    ]),
];

/// How many words may stand between a verb and its path.
const REACH: usize = 10;

/// The paths that a task mentions at all, each with its line.
pub(super) type Mentioned = Vec<(String, usize)>;

/// Sets each task's `files`, `creates` and, where its files are unknown, `barrier`.
pub(super) fn read(
    doc: &Document,
    dialect: &Dialect,
    entries: &[Entry],
    fields: &[Fields],
    plan: &mut Plan,
    warnings: &mut Vec<Note>,
) -> Result<Vec<Mentioned>, Note> {
    // Where other tasks list their files, a path in passing does not say what this one will touch.
    let lists_expected = !dialect.is_list
        && fields
            .iter()
            .any(|fields| fields.with(Role::Files).next().is_some());
    let (mut all, mut room) = (Vec::new(), path::MOST_MENTIONS);
    for ((entry, fields), task) in entries.iter().zip(fields).zip(&mut plan.tasks) {
        let mut files = Files {
            room,
            ..Files::default()
        };
        for value in fields.with(Role::Files) {
            listed(value)
                .into_iter()
                .try_for_each(|(path, access)| files.add(path, access, value.line))?;
        }
        let has_list = !files.written.is_empty();
        let globs: Vec<_> = files
            .written
            .iter()
            .filter(|path| path::is_glob(path))
            .take(8)
            .map(|glob| path::matcher(glob))
            .collect();
        for (found, line) in outside_list(doc, dialect, entry, fields, has_list) {
            for (path, access) in found {
                let is_listed =
                    || files.covers(&path) || globs.iter().any(|matches| matches(&path));
                let is_edit = access != Access::Read
                    && (!has_list || (path::name(&path).contains('.') && !is_listed()));
                if is_edit && has_list {
                    let message = format!(
                        "task {} edits {path}, which its Files leave out; list it",
                        task.id
                    );
                    warnings.push(Note::at(line, message));
                }
                files.add(path, if is_edit { access } else { Access::Read }, line)?;
            }
        }
        if files.written.is_empty() || (lists_expected && !has_list) {
            task.barrier = Some("its files are unknown".to_owned());
        }
        (task.files, task.creates, room) = (files.written, files.created, files.room);
        all.push(files.mentioned);
    }
    Ok(all)
}

/// The paths on each line of a task that no field holds, with the line's number.
fn outside_list<'a>(
    doc: &Document<'a>,
    dialect: &Dialect,
    entry: &Entry<'a>,
    fields: &Fields<'a>,
    has_list: bool,
) -> impl Iterator<Item = (Vec<(String, Access)>, usize)> {
    let head = &entry.head;
    let title = in_prose(
        head.rest,
        if head.line.is_item() && !has_list {
            Access::Write
        } else {
            Access::Read
        },
    );
    let own = |line: &&Line| {
        !fields.holds(line.number)
            && (!dialect.is_list || line.is_item() || outline::is_within(line, &head.line))
    };
    let body = entry.lines(doc)[1..]
        .iter()
        .filter(own)
        .map(|line| (in_body(line, dialect), line.number));
    [(title, head.line.number)].into_iter().chain(body)
}

#[derive(Default)]
struct Files {
    written: Vec<String>,
    created: Vec<String>,
    mentioned: Mentioned,
    whole: HashSet<String>,
    endings: HashSet<String>,
    /// How many more paths the plan may mention.
    room: usize,
}

impl Files {
    fn add(&mut self, path: String, access: Access, line: usize) -> Result<(), Note> {
        let too_many = || {
            Note::at(
                line,
                "more paths than the limit of 250,000 for a plan; name folders, or split it",
            )
        };
        self.room = self.room.checked_sub(1).ok_or_else(too_many)?;
        if access != Access::Read
            && !self.endings.contains(&path)
            && self.whole.insert(path.trim_end_matches('/').to_owned())
        {
            self.endings.extend(path::endings(&path).map(str::to_owned));
            self.written.push(path.clone());
            self.created
                .extend((access == Access::Create).then(|| path.clone()));
        }
        self.mentioned.push((path, line));
        Ok(())
    }

    fn covers(&self, path: &str) -> bool {
        let mut holders = path::folders(path).chain(path::endings(path)).chain([path]);
        self.endings.contains(path) || holders.any(|holder| self.whole.contains(holder))
    }
}

fn verb(word: &str) -> Option<Access> {
    VERBS
        .iter()
        .find(|(_, verbs)| is_one_of(word, verbs))
        .map(|(access, _)| *access)
}

/// The paths in one entry of a Files list. Those in a remark are only read, unless it goes on with the list.
fn listed(value: &Value) -> Vec<(String, Access)> {
    let field = Field::parse(value.text).filter(|field| {
        path::mentions(&value.text[..value.text.len() - field.value.len()]).is_empty()
    });
    let text = field.as_ref().map_or(value.text, |field| field.value);
    let found = listed_paths(text);
    let start = found.first().map_or(0, |mention| mention.at);
    let lead = format!(
        "{} {} {}",
        value.label,
        field.map(|field| field.name).unwrap_or_default(),
        &text[..start]
    );
    let remark = remark(text, start);
    let access = listed_access(&lead, &text[remark.start..]);
    let judge = |Mention { path, at }| {
        let is_aside = remark.start < at && at < remark.end;
        // "(and `b.rs`)" and "(also update `b.rs`)" go on with the list.
        let goes_on =
            |word: &str| is_one_of(word, &["and", "also", "plus", "update", "modify", "edit"]);
        let mut said = inline::words(&text[remark.start.min(at)..at]);
        match is_aside {
            true if said.next().is_some_and(goes_on) && said.take(50).all(goes_on) => {
                (path, Access::Write)
            }
            true => (path, Access::Read),
            false => (path, access),
        }
    };
    found.into_iter().map(judge).collect()
}

/// In a list of files, the first thing named is a file even if it does not look like one.
fn listed_paths(text: &str) -> Vec<Mention> {
    let mut found = path::mentions(text);
    let quoted = inline::pieces(text)
        .nth(1)
        .filter(|piece| piece.is_code && piece.at == 1)
        .map(|piece| piece.text);
    let alone = Some(text)
        .filter(|text| !text.contains(' ') && !fields::is_nothing(text) && found.is_empty());
    let is_missed = |first: &&str| {
        first.contains(' ') || found.first().is_none_or(|found| found.at > first.len())
    };
    if let Some(first) = quoted.or(alone).filter(is_missed) {
        found.retain(|mention| mention.at > first.len());
        found.splice(
            ..0,
            path::normalise(first).map(|path| Mention { path, at: 0 }),
        );
    }
    found
}

/// The bytes of the remark after a listed path: what stands in brackets, or all that follows a dash.
fn remark(text: &str, from: usize) -> Range<usize> {
    let opener = text[from..].find(['(', '—', '–', '（']).map(|at| from + at);
    let start = opener
        .filter(|&at| text[..at].ends_with([' ', '`']))
        .unwrap_or(text.len());
    let length = text[start..]
        .find(')')
        .filter(|_| text[start..].starts_with('('));
    start..length.map_or(text.len(), |length| start + length)
}

/// What the words before a listed path, and the remark after it, say happens to it. An unknown verb writes.
fn listed_access(lead: &str, remark: &str) -> Access {
    const UNTOUCHED: &[&str] = &["read only", "reference only", "no change*", "unchanged"];
    let said: Vec<Access> = inline::words(lead).filter_map(verb).collect();
    let remark = inline::Wording::of(inline::prefix(remark, 30));
    match said[..] {
        _ if UNTOUCHED.iter().any(|phrase| remark.opens_with(phrase)) => Access::Read,
        _ if said.contains(&Access::Create) && !said.contains(&Access::Write) => Access::Create,
        [Access::Read, ..]
            if !said.contains(&Access::Write) || inline::Wording::of(lead).has("not") =>
        {
            Access::Read
        }
        _ if remark.opens_with("new") || remark.opens_with("create") => Access::Create,
        _ => Access::Write,
    }
}

fn in_body(line: &Line, dialect: &Dialect) -> Vec<(String, Access)> {
    match line.zone {
        // A list task's own bullets say what it does; under a heading, prose also explains and quotes.
        Zone::Prose if dialect.is_list && line.is_item() && line.field().is_none() => {
            in_prose(line.text(), Access::Write)
        }
        Zone::Prose => in_prose(line.text(), Access::Read),
        Zone::Code if line.content.starts_with("git add ") => {
            let staged = line.content.split(['&', ';']).next().unwrap_or_default();
            path::mentions(staged)
                .into_iter()
                .map(|mention| (mention.path, Access::Write))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The paths in a sentence. The nearest verb before each says what happens to it.
fn in_prose(text: &str, default: Access) -> Vec<(String, Access)> {
    let (mut access, mut creates, mut from) = (default, false, 0);
    let mut judge = |Mention { path, at }| {
        let lead = &text[from..at];
        let (mut negated, mut last, mut distance) = (false, "", 0);
        for word in inline::pieces(lead)
            .filter(|piece| from > 0 || !piece.is_code)
            .flat_map(|piece| inline::words(piece.text))
        {
            let said = verb(word);
            if let Some(said) = said.filter(|_| !negated) {
                (access, creates) = (said, said == Access::Create);
                negated = is_one_of(word, &["not", "don", "never", "without"]);
            }
            (last, distance) = (word, if said.is_some() { 0 } else { distance + 1 });
        }
        // A verb does not reach into the next sentence, or far down its own.
        let tail = lead.rsplit_once(". ").map(|(_, tail)| tail);
        if distance > REACH
            || tail.is_some_and(|tail| inline::words(tail).all(|word| verb(word).is_none()))
        {
            (access, creates) = (default, creates && default == Access::Write);
        }
        // "Use a cache in x.rs" and "In x.rs, add…" both write it, unless something is "defined in" it.
        let is_target = is_one_of(last, &["in", "into"])
            && !negated
            && if from == 0 && inline::words(lead).nth(1).is_none() {
                inline::words(inline::prefix(&text[at..], 200))
                    .any(|word| verb(word) == Some(Access::Write))
            } else {
                default == Access::Write
                    && inline::words(lead)
                        .rev()
                        .nth(1)
                        .is_none_or(|word| verb(word) != Some(Access::Read))
            };
        from = at;
        (
            path,
            if is_target && !creates {
                Access::Write
            } else {
                access
            },
        )
    };
    path::mentions(inline::uncommented(text))
        .into_iter()
        .map(&mut judge)
        .collect()
}
