//! `PLAN.claims`, which says who is working on which task. It is written under the same lock as the plan.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plankit_markdown::Note;
use plankit_plan::{Claims, Plan};
use plankit_store::{Error, Locked, Result, Text, resolve};

/// Seconds since 1970, the clock that claims are kept in.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |elapsed| elapsed.as_secs())
}

/// It stands beside the real plan, so that workers who reach the plan by different links share it.
fn file(plan: &Path) -> Result<PathBuf> {
    let mut path = resolve(plan)?.into_os_string();
    path.push(".claims");
    Ok(path.into())
}

/// The claims on the plan at `path` that have not ended.
pub fn in_force(path: &Path, plan: &Plan) -> Result<Claims> {
    let file = file(path)?;
    let text = match Text::read(&file) {
        Err(_) if !file.exists() => return Ok(Claims::default()),
        read => read?,
    };
    let mut claims: Claims =
        text.json("a claims file; mend it, or delete it to drop every claim")?;
    if claims.version != Claims::VERSION {
        return Err(text.refuse(Note::new(format!(
            "written in format {} by a newer plankit; upgrade",
            claims.version
        ))));
    }
    claims.prune(plan, now());
    Ok(claims)
}

/// As [`in_force`], for a reader: a piped plan has no claims, and an unreadable file is only a warning.
pub fn shown(path: Option<&Path>, plan: &Plan, warnings: &mut Vec<Note>) -> Claims {
    let claims = path
        .filter(|path| path.is_file())
        .map(|path| in_force(path, plan))
        .transpose();
    claims
        .inspect_err(|error| warnings.push(Note::new(error.to_string())))
        .ok()
        .flatten()
        .unwrap_or_default()
}

/// Replaces the claims on a plan. With none left, the file goes.
pub fn store(plan: &Locked, claims: &Claims) -> Result<()> {
    let file = file(&plan.path)?;
    let name = file.file_name().unwrap_or_default();
    if claims.claims.is_empty() {
        return plan.folder.remove(name);
    }
    let json = serde_json::to_string_pretty(claims)
        .map_err(|error| Error::Environment(error.to_string()))?;
    plan.folder.replace(name, &(json + "\n"))
}
