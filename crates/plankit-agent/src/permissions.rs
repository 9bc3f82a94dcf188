//! What each role may do, and what an agent was refused.

use std::path::{Path, PathBuf};

use crate::{Denial, Job, Role};

/// The commands of plankit that change nothing.
pub(crate) const READING_COMMANDS: [&str; 5] = [
    "plan-ticks status",
    "plan-ticks show",
    "plan-ticks check",
    "plan-ticks lint",
    "plan-ticks log",
];

const MOST_DENIALS: usize = 100;
const LONGEST_COMMAND: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// It edits its folder and runs the allowed commands.
    Build,
    /// It reads, and writes only the files that its job names.
    WriteNamed,
    /// It only reads.
    Read,
}

impl Access {
    pub(crate) fn of(role: Role) -> Self {
        match role {
            Role::Implementer => Self::Build,
            Role::Planner | Role::Critic | Role::Reviser => Self::WriteNamed,
            Role::Reviewer | Role::Drafter | Role::Lens | Role::Refuter => Self::Read,
        }
    }
}

/// Where a path of the job leads for the agent. Symlinks are resolved as far as the path exists.
pub(crate) fn resolve(job: &Job, path: &Path) -> PathBuf {
    let path = as_given(job, path);
    for ancestor in path.ancestors() {
        if let (Ok(real), Ok(rest)) = (ancestor.canonicalize(), path.strip_prefix(ancestor)) {
            return real.components().chain(rest.components()).collect();
        }
    }
    path
}

/// A path of the job made absolute, with its symlinks left in it.
pub(crate) fn as_given(job: &Job, path: &Path) -> PathBuf {
    let path = job.cwd.as_deref().unwrap_or(Path::new("")).join(path);
    std::path::absolute(&path).unwrap_or(path)
}

/// One command of a shell line such as `cd web && npm test | tail`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Part<'a> {
    pub(crate) text: &'a str,
    /// It reads the output of the command before it.
    pub(crate) piped: bool,
}

/// The commands of a shell line. Quotes, substitutions and redirections stay whole.
pub(crate) fn parts(line: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut start = 0;
    for end in separators(line).into_iter().chain([line.len()]) {
        let before = &line[..start];
        let text = line[start..end].trim();
        if !text.is_empty() {
            let operator = before.trim_end_matches([' ', '\n', '(', '&']);
            let piped = operator.ends_with('|') && !operator.ends_with("||");
            parts.push(Part { text, piped });
        }
        start = end + 1;
    }
    parts
}

fn separators(line: &str) -> Vec<usize> {
    let bytes = line.as_bytes();
    let mut found = Vec::new();
    let mut closers = Vec::new();
    let mut previous = b' ';
    let mut places = 0..bytes.len();
    while let Some(place) = places.next() {
        let byte = bytes[place];
        match (closers.last().copied(), byte) {
            (Some(closer), _) if closer == byte => _ = closers.pop(),
            (Some(b'\''), _) => {}
            (_, b'\\') => _ = places.next(),
            (_, b'(') if b"$<>".contains(&previous) => closers.push(b')'),
            (Some(b'"'), _) => {}
            (_, b'\'' | b'"' | b'`') => closers.push(byte),
            (Some(_), b'(') => closers.push(b')'),
            (None, b'&') if b"<>".contains(&previous) || bytes.get(place + 1) == Some(&b'>') => {}
            (None, b'&' | b'|' | b';' | b'\n' | b'(' | b')') => found.push(place),
            _ => {}
        }
        previous = byte;
    }
    found
}

/// The line of plankit.toml that allows a command. No line allows one whose meaning is known only
/// when it runs.
pub(crate) fn allow_line(command: &str) -> Option<String> {
    let is_fixed = !command.contains(['$', '`', '\n'])
        && !parts(command)
            .iter()
            .any(|part| part.text.starts_with("eval "));
    let quoted = serde_json::Value::from(command);
    (is_fixed && command.len() <= LONGEST_COMMAND).then(|| format!("allow = [{quoted}]"))
}

/// What an agent was refused, each thing once.
#[derive(Default)]
pub(crate) struct Refusals(Vec<Refusal>);

struct Refusal {
    denial: Denial,
    /// It is a shell command, and has not run since.
    in_the_way: bool,
}

impl Refusals {
    pub(crate) fn command(&mut self, tool: &str, command: &str, allow: Option<String>) {
        self.add(tool, command, allow, true);
    }

    pub(crate) fn other(&mut self, tool: &str, target: &str) {
        self.add(tool, target, None, false);
    }

    fn add(&mut self, tool: &str, command: &str, allow: Option<String>, in_the_way: bool) {
        let denial = Denial {
            tool: shorten(tool),
            command: shorten(command),
            allow,
        };
        let is_new = self.0.iter().all(|known| known.denial != denial);
        if is_new && self.0.len() < MOST_DENIALS {
            self.0.push(Refusal { denial, in_the_way });
        }
    }

    /// Notes a command that ran and succeeded.
    pub(crate) fn succeeded(&mut self, command: &str) {
        let command = shorten(command);
        for refusal in &mut self.0 {
            refusal.in_the_way &= refusal.denial.command != command;
        }
    }

    /// A sentence on the first command that never ran, preferring one that a person can allow.
    pub(crate) fn obstacle(&self) -> Option<String> {
        let standing = self.0.iter().filter(|refusal| refusal.in_the_way);
        let Refusal { denial, .. } =
            standing.min_by_key(|refusal| refusal.denial.allow.is_none())?;
        let command = denial.command.replace('\n', " ");
        Some(match &denial.allow {
            Some(line) => {
                format!("`{command}` was denied; to allow it, put {line} in plankit.toml")
            }
            None => format!("`{command}` was denied, and no line of plankit.toml allows it"),
        })
    }

    pub(crate) fn into_denials(self) -> Vec<Denial> {
        self.0.into_iter().map(|refusal| refusal.denial).collect()
    }
}

/// The text, cut if it is too long for a report.
pub(crate) fn shorten(text: &str) -> String {
    match text.char_indices().nth(LONGEST_COMMAND) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
