//! Running a setup or a verification.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use plankit_cli::{Error, Result};
use plankit_process::{Ending, Signals};
use plankit_store::{Config, create_folder};
use plankit_tree::Tree;

/// A shell command, with the folder of the checkout that it is meant for.
pub struct Script {
    command: String,
    folder: PathBuf,
}

impl Script {
    /// A flag's command is for the current folder, and the file's is for the file's folder. An
    /// empty flag means none.
    pub fn chosen(flag: Option<&str>, in_file: Option<&str>, config: &Config) -> Option<Self> {
        let (command, folder) = match flag {
            Some(command) => (command, Path::new(".")),
            None => (in_file?, config.folder()?),
        };
        (!command.is_empty()).then(|| Self {
            command: command.to_owned(),
            folder: folder.to_owned(),
        })
    }

    /// Gives whether it succeeded in the tree. All that it prints goes to stderr.
    pub fn passes(&self, tree: &Tree, signals: &Signals) -> Result<bool> {
        let folder = tree.counterpart(&self.folder);
        create_folder(&folder)?;
        let mut command = Command::new("sh");
        command.args(["-c", &self.command]).current_dir(&folder);
        command.stdin(Stdio::null()).stdout(io::stderr());
        let mark = format!("task-tree-{}", std::process::id());
        let ending = plankit_process::supervise(&mut command, &mark, None, signals)
            .map_err(|error| Error::io(&folder, "run a command here", &error))?;
        Ok(matches!(ending, Ending::Exited(status) if status.success()))
    }
}

pub fn catch_signals() -> Result<Signals> {
    Signals::catch().map_err(|error| Error::Environment(error.to_string()))
}
