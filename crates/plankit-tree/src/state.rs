//! The small JSON files in which a step notes what it has done, or is about to do.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plankit_store::{Error, Folder, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// What is known of a tree. It is stored beside the tree, so that it outlives a deleted folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// The branch that it is to land on.
    pub target: String,
    /// The commit of that branch on which its own work rests.
    pub base: String,
    /// All its files have been checked out.
    pub is_whole: bool,
    /// The copied files and the setup are in it.
    pub is_prepared: bool,
    /// The digests of the untracked files that a setup or a verification made. They do not land.
    pub byproducts: BTreeMap<String, String>,
    /// The id of its files when it last caught up.
    pub caught_up: String,
    /// The ignored files that were copied in, from its top.
    pub copied: Vec<PathBuf>,
    /// The tips of the user's other branches when it was opened. Their commits are not its work.
    pub other_tips: Vec<String>,
    /// The files that conflict without markers, each with the time at which that was found.
    pub unmarked_conflicts: BTreeMap<PathBuf, Option<SystemTime>>,
    pub unfinished: Option<Step>,
}

/// A step that must be undone if it did not end.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Step {
    /// Bringing the tree up to the branch, from this commit and these files.
    CatchUp { head: String, files: String },
    /// Committing on top of this commit.
    Commit { head: String },
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub(crate) fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes = match std::fs::read(path) {
        Err(_) if !path.exists() => return Ok(None),
        read => read.map_err(|error| Error::io(path, "read", &error))?,
    };
    match serde_json::from_slice::<Stored<T>>(&bytes) {
        Ok(stored) if stored.version == VERSION => Ok(Some(stored.content)),
        _ => Err(Error::input(format!(
            "{}: damaged, or written by a newer plankit",
            path.display()
        ))),
    }
}

pub(crate) fn store(path: &Path, content: &impl Serialize) -> Result<()> {
    let stored = Stored {
        version: VERSION,
        content,
    };
    let json = serde_json::to_string(&stored).map_err(|error| Error::input(error.to_string()))?;
    let folder = Folder::create(path.parent().unwrap_or(path))?;
    folder.replace(path.file_name().unwrap_or_default(), &json)
}

/// Removes a file or a folder, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    let removed = match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(found) if found.is_dir() => std::fs::remove_dir_all(path),
        Ok(_) => std::fs::remove_file(path),
    };
    removed.map_err(|error| Error::io(path, "remove", &error))
}
