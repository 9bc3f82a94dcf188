//! `session-id`: which Claude Code session this is.

use std::env;
use std::path::{Path, PathBuf};

use plankit_cli::{Format, Reply, Result};
use plankit_markdown::inline::one_line;
use regex::bytes::Regex;
use serde::Serialize;

use crate::args::SessionId;
use crate::memory::modified;

#[derive(Serialize)]
struct Session {
    id: String,
    hash: String,
}

/// Two sessions with no id are never the same session.
pub fn is_identified(sid: &str) -> bool {
    !matches!(sid.trim(), "" | "unknown") && !sid.trim().starts_with("unknown-")
}

pub fn run(args: &SessionId) -> Result<Reply> {
    let project = args
        .project_path
        .clone()
        .or_else(|| env::current_dir().ok())
        .unwrap_or_default();
    let hash: String = project
        .to_string_lossy()
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .collect();
    let id = from_environment()
        .or_else(|| newest_transcript(&hash))
        .unwrap_or_else(|| {
            format!(
                "unknown-{}-{}",
                one_line(&args.phase).replace('-', "_"),
                jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ")
            )
        });
    let bare = |session: &Session| {
        if args.print_hash {
            session.hash.clone()
        } else {
            session.id.clone()
        }
    };
    args.output
        .or(Format::Md)
        .render(&Session { id, hash }, Vec::new(), bare)
}

fn from_environment() -> Option<String> {
    let id = env::var("CLAUDE_CODE_SESSION_ID").ok()?;
    let uuid = Regex::new(r"(?i-u)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")
        .expect("the pattern is valid");
    uuid.is_match(id.trim().as_bytes())
        .then(|| id.trim().to_owned())
}

fn newest_transcript(hash: &str) -> Option<String> {
    let folder = Path::new(&env::var_os("HOME")?)
        .join(".claude/projects")
        .join(hash);
    let stem = |path: PathBuf| {
        // File-sync services leave copies such as `ID 2.jsonl`.
        let stem = path
            .file_name()?
            .to_str()?
            .strip_suffix(".jsonl")
            .filter(|stem| !stem.contains(' ') && !stem.contains(".sync-conflict"))?;
        Some((modified(&path)?, stem.to_owned()))
    };
    folder
        .read_dir()
        .ok()?
        .flatten()
        .filter_map(|entry| stem(entry.path()))
        .max()
        .map(|(_, stem)| stem)
}
