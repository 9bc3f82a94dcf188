//! The git command, so that the user's hooks, signing and credentials apply.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use plankit_store::{Error, Result, resolve};

/// A hook sets these, and they would send git to another repository than the folder's.
const REDIRECTING_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
];

/// One checkout.
#[derive(Clone, Debug)]
pub struct Git {
    top: PathBuf,
}

/// What `git status` says.
#[derive(Debug, Default)]
pub struct Status {
    /// The commit, unless there is none yet.
    pub head: Option<String>,
    /// The paths that differ from it or are untracked, from the top of the checkout.
    pub dirty: Vec<PathBuf>,
}

impl Git {
    /// The checkout whose top is this folder.
    pub fn at(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
        }
    }

    /// The checkout that holds this folder. It starts no process.
    pub fn find(folder: &Path) -> Option<Self> {
        let folder = resolve(folder).ok()?;
        let mut above = folder.ancestors();
        above.find(|top| top.join(".git").exists()).map(Self::at)
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new("git");
        command
            .args(args)
            .current_dir(&self.top)
            .stdin(Stdio::null());
        // Otherwise `git status` takes the index's lock, and the user's own command may fail on it.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        for name in REDIRECTING_VARIABLES {
            command.env_remove(name);
        }
        command
    }

    /// Runs a command from [`Self::command`], whatever its exit status.
    pub fn output(command: &mut Command) -> Result<Output> {
        let missing = |error| Error::Environment(format!("cannot run git: {error}; install it"));
        command.output().map_err(missing)
    }

    /// Runs a command from [`Self::command`] that must succeed, and gives its standard output.
    pub fn checked(&self, command: &mut Command) -> Result<Vec<u8>> {
        let output = Self::output(command)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let mut words = command.get_args().map(OsStr::to_string_lossy);
        let action = words.find(|word| !word.starts_with('-') && !word.contains('='));
        Err(Error::Environment(format!(
            "{}: git {} failed: {}",
            self.top.display(),
            action.unwrap_or_default(),
            String::from_utf8_lossy(&output.stderr).trim()
        )))
    }

    /// The output of a command that must succeed, without its last line ending.
    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        let output = self.checked(&mut self.command(args))?;
        Ok(String::from_utf8_lossy(&output)
            .trim_end_matches('\n')
            .to_owned())
    }

    /// The paths that a command with `-z` lists.
    pub fn paths(&self, args: &[impl AsRef<OsStr>]) -> Result<Vec<PathBuf>> {
        let output = self.checked(&mut self.command(args))?;
        Ok(records(&output).map(path).collect())
    }

    pub fn status(&self) -> Result<Status> {
        let output = self.checked(&mut self.command(&[
            "status",
            "--porcelain=v2",
            "--branch",
            "--no-ahead-behind",
            "--no-renames",
            "--untracked-files=all",
            "-z",
        ]))?;
        let mut status = Status::default();
        for record in records(&output) {
            if let Some(commit) = record.strip_prefix(b"# branch.oid ") {
                let commit = String::from_utf8_lossy(commit).into_owned();
                status.head = Some(commit).filter(|commit| commit != "(initial)");
            }
            let fields_before_path = match record[0] {
                b'?' => 1,
                b'1' => 8,
                b'u' => 10,
                _ => continue,
            };
            let fields = record.splitn(fields_before_path + 1, |&byte| byte == b' ');
            status.dirty.extend(fields.last().map(path));
        }
        Ok(status)
    }
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    let records = output.split(|&byte| byte == 0);
    records.filter(|record| !record.is_empty())
}

fn path(bytes: &[u8]) -> PathBuf {
    let bytes = bytes.strip_suffix(b"/").unwrap_or(bytes);
    OsString::from_vec(bytes.to_vec()).into()
}
