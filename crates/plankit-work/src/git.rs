//! The git command, so that the user's hooks, signing and credentials apply.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{Seek, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use plankit_store::{Error, Result, resolve};

/// A hook sets these, and they would send git to another repository than the folder's.
const REDIRECTING_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
];

static HAS_TERMINAL: LazyLock<bool> = LazyLock::new(|| File::open("/dev/tty").is_ok());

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
    /// Those of them whose file differs from the index.
    pub unstaged: Vec<PathBuf>,
    /// Those of them that are untracked.
    pub untracked: Vec<PathBuf>,
    /// Those of them that are submodules.
    pub submodules: Vec<PathBuf>,
    /// The branch, unless HEAD is detached.
    pub branch: Option<String>,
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
        // SIGKILL to the run's whole group would leave git's lock files behind. On a terminal git
        // must stay in the group, where it can ask for a passphrase.
        if !*HAS_TERMINAL {
            command.process_group(0);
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

    /// The output of a command whose failure is an answer, and no error.
    pub fn ask(&self, args: &[impl AsRef<OsStr>]) -> Result<Option<String>> {
        let output = Self::output(&mut self.command(args))?;
        let text = String::from_utf8_lossy(&output.stdout);
        Ok(output
            .status
            .success()
            .then(|| text.trim_end_matches('\n').to_owned()))
    }

    /// Runs a command that must succeed, with these paths on its input, each ended by a NUL.
    pub fn with_paths(&self, command: &mut Command, paths: &[PathBuf]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let list = list_file(paths);
        let list = list.map_err(|error| Error::io(&std::env::temp_dir(), "write", &error))?;
        self.checked(command.stdin(list)).map(drop)
    }

    pub fn is_ancestor(&self, older: &str, newer: &str) -> Result<bool> {
        Ok(self
            .ask(&["merge-base", "--is-ancestor", older, newer])?
            .is_some())
    }

    /// The files in which two commits or trees differ.
    pub fn differences(&self, from: &str, to: &str) -> Result<Vec<PathBuf>> {
        self.paths(&["diff-tree", "-r", "--name-only", "-z", from, to])
    }

    /// As [`Self::differences`], each with git's letter: `A` if it is added, or `D` if deleted.
    pub fn kinds_of_difference(&self, from: &str, to: &str) -> Result<Vec<(u8, PathBuf)>> {
        let list = ["diff-tree", "-r", "--name-status", "-z", from, to];
        let output = self.checked(&mut self.command(&list))?;
        let fields: Vec<&[u8]> = records(&output).collect();
        let pairs = fields.chunks_exact(2);
        Ok(pairs.map(|pair| (pair[0][0], path(pair[1]))).collect())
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
            if let Some(branch) = record.strip_prefix(b"# branch.head ") {
                let branch = String::from_utf8_lossy(branch).into_owned();
                status.branch = Some(branch).filter(|branch| branch != "(detached)");
            }
            let fields_before_path = match record[0] {
                b'?' => 1,
                b'1' => 8,
                b'u' => 10,
                _ => continue,
            };
            let fields = record.splitn(fields_before_path + 1, |&byte| byte == b' ');
            let path = fields.last().map(path);
            match record[0] {
                b'?' => status.untracked.extend(path.clone()),
                _ if record.get(5) == Some(&b'S') => status.submodules.extend(path.clone()),
                _ => {}
            }
            if record[0] == b'?' || record.get(3) != Some(&b'.') {
                status.unstaged.extend(path.clone());
            }
            status.dirty.extend(path);
        }
        Ok(status)
    }
}

fn list_file(paths: &[PathBuf]) -> std::io::Result<File> {
    let mut bytes = Vec::new();
    for path in paths {
        bytes.extend(path.as_os_str().as_encoded_bytes());
        bytes.push(0);
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(&bytes)?;
    file.rewind()?;
    Ok(file)
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    let records = output.split(|&byte| byte == 0);
    records.filter(|record| !record.is_empty())
}

fn path(bytes: &[u8]) -> PathBuf {
    let bytes = bytes.strip_suffix(b"/").unwrap_or(bytes);
    OsString::from_vec(bytes.to_vec()).into()
}
