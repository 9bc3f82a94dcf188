//! The commands that carry a plan out. Their rules are in `plankit-run`.

mod args;
mod attempt;
mod log;
mod options;
mod timeline;
mod watch;
mod whole;

use std::path::{Path, PathBuf};

pub use args::Command;
use plankit_cli::{Error, Reply, Result, is_stdin};
use plankit_run::Settings;

use crate::args::Common;

pub fn run(command: Command) -> Result<Reply> {
    match command {
        Command::Begin(args) => attempt::begin(&args),
        Command::Finish(args) => attempt::finish(&args),
        Command::End(args) => whole::end(&args),
        Command::Log(args) => log::log(&args),
        Command::Watch(args) => watch::watch(&args),
        Command::RunPlan(options) => whole::run_plan(&options),
        Command::NextPass { output } => whole::next_pass(&output),
    }
}

/// The settings of a command that no run has started, before its flags and plankit.toml.
pub fn plain_settings(plan: &Path, common: &Common) -> Result<Settings> {
    let mut settings = Settings::new(plan_file(plan)?, &current_folder()?)?;
    settings.dialect = common.dialect.map(|dialect| dialect.name.to_owned());
    Ok(settings)
}

/// Brings the record of any run of this plan up to date, and gives whether an agent is at work.
pub fn settle(plan: &Path, common: &Common, dry_run: bool) -> Result<bool> {
    if dry_run || !plan.is_file() || is_stdin(plan) {
        return Ok(false);
    }
    plankit_run::settle(&plain_settings(plan, common)?)
}

fn plan_file(plan: &Path) -> Result<&Path> {
    match is_stdin(plan) {
        true => Err(Error::input(
            "a run's record is kept beside the plan, so give its path and not -",
        )),
        false => Ok(plan),
    }
}

fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().map_err(|error| Error::io(Path::new("."), "read", &error))
}
