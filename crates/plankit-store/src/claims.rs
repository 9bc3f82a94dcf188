//! The file beside a plan that says who is working on which task.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plankit_markdown::Note;
use serde::de::DeserializeOwned;

use crate::{Result, Text, resolve};

/// Seconds since 1970, the clock that claims are kept in.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs())
}

/// It stands beside the real plan, so that workers who reach the plan by different links share it.
pub fn claims_file(plan: &Path) -> Result<PathBuf> {
    let mut path = resolve(plan)?.into_os_string();
    path.push(".claims");
    Ok(path.into())
}

/// The claims on a plan, if it has any.
pub fn read_claims<T: DeserializeOwned>(plan: &Path) -> Result<Option<T>> {
    let path = claims_file(plan)?;
    let text = match Text::read(&path) {
        Err(_) if !path.exists() => return Ok(None),
        read => read?,
    };
    let damaged = |error: serde_json::Error| {
        Note::at(error.line(), format!("damaged ({error}); mend it, or delete it to drop every claim"))
    };
    serde_json::from_str(&text.content).map_err(|error| text.refuse(damaged(error)))
}
