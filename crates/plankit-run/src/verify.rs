//! Running the verification, or the setup of a tree.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use plankit_process::{Ending, Signals};
use plankit_store::{Error, Result, create_folder};
use plankit_tree::Tree;

use crate::attempt::{AttemptOutcome, Failure};
use crate::files::create_ignored_folder;
use crate::settings::Script;
use crate::{Settings, trees};

/// How much of a failure's output the next attempt is shown.
const SHOWN_BYTES: usize = 6000;

/// One run of a script.
#[derive(Clone, Copy)]
pub(crate) struct Check<'c> {
    /// What to call it in a failure's reason.
    pub name: &'c str,
    pub script: &'c Script,
    /// The tree to run it in, in place of the checkout.
    pub tree: Option<&'c Tree<'c>>,
    /// The file that its output is appended to.
    pub log: &'c Path,
    pub mark: &'c str,
    pub task: Option<&'c str>,
}

impl Check<'_> {
    /// Gives the failure, if it does not pass.
    pub fn run(&self, settings: &Settings, signals: &Signals) -> Result<Option<Failure>> {
        let unwritable = |error: io::Error| Error::io(self.log, "write", &error);
        let (mut log, start) = self.open_log().map_err(unwritable)?;
        let mut command = self.command(settings, &log).map_err(unwritable)?;
        let folder = self.tree.map_or(self.script.folder.clone(), |tree| {
            tree.counterpart(&self.script.folder)
        });
        create_folder(&folder)?;
        command.current_dir(&folder).env_remove("PWD");
        let timeout = settings.timeout_seconds.map(Duration::from_secs);
        let ending = plankit_process::supervise(&mut command, self.mark, timeout, signals)
            .map_err(|error| Error::io(&folder, "run a command here", &error))?;
        let name = self.name;
        let reason = match ending {
            Ending::Exited(status) if status.success() => return Ok(None),
            Ending::Exited(status) => match status.code() {
                Some(code) => format!("the {name} exited with {code}"),
                None => format!("the {name} ended with {status}"),
            },
            Ending::TimedOut => format!("the {name} ran out of time"),
            Ending::Interrupted(_) => return Ok(Some(interrupted())),
        };
        let output = tail(&mut log, start).map_err(unwritable)?;
        Ok(Some(
            Failure::new(AttemptOutcome::Unverified, reason).with_output(output),
        ))
    }

    /// The log, and the place in it where the verification's output will start.
    fn open_log(&self) -> io::Result<(File, u64)> {
        let mut options = File::options();
        let mut log = options
            .create(true)
            .read(true)
            .append(true)
            .open(self.log)?;
        writeln!(log, "\n$ {}", self.script.command)?;
        let start = log.stream_position()?;
        Ok((log, start))
    }

    fn command(&self, settings: &Settings, log: &File) -> io::Result<Command> {
        let mut command = Command::new("sh");
        command
            .args(["-c", &self.script.command])
            .env_remove(Settings::VARIABLE)
            .env("PLANKIT_PLAN", &settings.plan)
            .envs(self.task.map(|task| ("PLANKIT_TASK", task)))
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?);
        Ok(command)
    }
}

/// Verifies what the branch holds, or in place the folder, with its output in a log of this name.
pub(crate) fn whole_project(
    settings: &Settings,
    log_name: &str,
    signals: &Signals,
) -> Result<Option<Failure>> {
    let (Some(script), Some(mark)) = (&settings.verify, &settings.run) else {
        return Ok(None);
    };
    create_ignored_folder(&settings.logs)?;
    let log = settings.logs.join(log_name);
    std::fs::write(&log, "").map_err(|error| Error::io(&log, "write", &error))?;
    let check = Check {
        name: "verification",
        script,
        tree: None,
        log: &log,
        mark,
        task: None,
    };
    let failure = match &settings.trees {
        Some(worktrees) => trees::check_branch(settings, worktrees, check, signals)?,
        None => check.run(settings, signals)?,
    };
    Ok(failure.map(|mut failure| {
        failure.reason += &format!("; see {}", log.display());
        failure
    }))
}

pub(crate) fn catch_signals() -> Result<Signals> {
    Signals::catch().map_err(|error| Error::Environment(error.to_string()))
}

pub(crate) fn interrupted() -> Failure {
    Failure::new(
        AttemptOutcome::Interrupted,
        "the verification was interrupted",
    )
}

/// The end of what was written from `start` on.
fn tail(log: &mut File, start: u64) -> io::Result<String> {
    let end = log.seek(SeekFrom::End(0))?;
    let most = 2 * SHOWN_BYTES as u64;
    log.seek(SeekFrom::Start(start.max(end.saturating_sub(most))))?;
    let mut bytes = Vec::new();
    log.take(most).read_to_end(&mut bytes)?;
    Ok(excerpt(&String::from_utf8_lossy(&bytes)))
}

/// The end of some output, as plain text.
pub(crate) fn excerpt(output: &str) -> String {
    let plain = anstream::adapter::strip_str(output).to_string();
    let plain = plain.trim();
    let cut = plain.len().saturating_sub(SHOWN_BYTES);
    match (cut..plain.len()).find_map(|start| plain.get(start..)) {
        Some(end) if cut > 0 => format!("…{end}"),
        _ => plain.to_owned(),
    }
}
