//! The command line, and the job that it describes.

use std::path::{Path, PathBuf};

use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use plankit_agent::{Agent, Job, Role, parse_duration};
use plankit_cli::{Error, Output, Result};
use plankit_store::Config;

/// Give a brief to one supervised agent, and report how it ended.
///
/// The brief is read from standard input. The agent gets the least permission that its role needs.
/// When it ends or its time is up, every process that it started is stopped.
#[derive(Debug, Parser)]
#[command(name = "run-agent", version)]
#[command(after_help = "Examples:
  run-agent --agent claude --verify 'make test' --timeout 30m --log agent.log <brief.md
  echo 'Is the lock in src/store.rs sound?' | run-agent --agent codex --role reviewer --get text
  run-agent -- opencode run <brief.md

Exit status:
  0 the outcome is done, 1 any other outcome, 2 bad usage or a missing agent, 3 I/O failure")]
pub struct Args {
    /// claude, codex or an agent in plankit.toml; by default the one that the file names
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    agent: Option<String>,
    /// The part that the agent plays, which decides what it may do
    #[arg(long, default_value = "implementer", value_parser = role())]
    role: Role,
    /// The model that the agent uses
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The folder that the agent works in
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Stop the agent after this long, such as 90s, 30m or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<u64>,
    /// Append all that the agent prints to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The project's verification, which an implementer may run
    #[arg(long, value_name = "CMD")]
    verify: Option<String>,
    /// Another command that an implementer may run; give it once for each
    #[arg(long, value_name = "CMD")]
    allow: Vec<String>,
    /// A file that a planner, critic or reviser may write; give it once for each
    #[arg(long, value_name = "FILE")]
    write: Vec<PathBuf>,
    /// Take the brief and every setting from the job that a begin command printed; - is stdin
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["agent", "role", "model", "cwd", "timeout", "log"])]
    #[arg(conflicts_with_all = ["verify", "allow", "write", "command"])]
    pub job: Option<PathBuf>,
    /// Any other agent: a command that reads the brief and prints its last message
    #[arg(last = true)]
    command: Vec<String>,
    #[command(flatten)]
    pub output: Output,
}

fn role() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(Role::ALL.map(Role::name)).try_map(|name| {
        let mut roles = Role::ALL.into_iter();
        roles.find(|role| role.name() == name).ok_or("no such role")
    })
}

impl Args {
    pub fn job(&self) -> Result<Job> {
        if let Some(path) = &self.job {
            return plankit_cli::read(Some(path))?.json("the job that a begin command prints");
        }
        let folder = self.cwd.as_deref().unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(Error::input(format!(
                "{}: no such folder",
                folder.display()
            )));
        }
        let config = Config::find(folder)?;
        let (agent, model) = self.agent(&config)?;
        let mut job = Job::new(agent, self.role, plankit_cli::read(None)?.content);
        job.model = self.model.clone().or(model);
        job.cwd.clone_from(&self.cwd);
        job.timeout_seconds = self.timeout.or(config.timeout);
        job.log.clone_from(&self.log);
        job.writes.clone_from(&self.write);
        job.allow.extend(self.verify.clone().or(config.verify));
        job.allow
            .extend(self.allow.iter().cloned().chain(config.allow));
        Ok(job)
    }

    fn agent(&self, config: &Config) -> Result<(Agent, Option<String>)> {
        if !self.command.is_empty() {
            return Ok((Agent::Command(self.command.clone()), None));
        }
        match config.choose(self.role, self.agent.as_deref())? {
            Some(choice) => Ok((choice.agent, choice.model)),
            None => Err(Error::input(
                "no agent is given; pass --agent claude or -- COMMAND, or set agent in plankit.toml",
            )),
        }
    }
}
