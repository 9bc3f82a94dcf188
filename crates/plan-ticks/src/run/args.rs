//! The command lines of `begin`, `finish`, `end` and `log`.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use plankit_cli::Output;

use super::options::Options;
use crate::args::Common;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Claim a task, and print the whole brief for its agent
    ///
    /// It notes how the project stands, so that finish can tell whether any work was done. Until
    /// then, no other tick counts unless its task was claimed first.
    #[command(after_help = "Examples:
  plan-ticks begin plan.md 3 --verify 'make test' | run-agent --agent claude | plan-ticks finish plan.md 3

Exit status:
  0 begun, 1 the task cannot begin now, 2 bad input, 3 I/O failure")]
    Begin(Begin),
    /// Judge an attempt, and tick its task if the work was seen and verified
    ///
    /// Standard input is the JSON that run-agent prints, or the agent's last message.
    #[command(after_help = "Examples:
  plan-ticks finish plan.md 3 --message DONE --format md
  plan-ticks finish plan.md 3 --get outcome <last-message.txt

Exit status:
  0 ticked, 1 the task stays open, 2 bad input, 3 I/O failure")]
    Finish(Finish),
    /// Print the final report on the tasks that were begun and finished by hand
    #[command(after_help = "Examples:
  plan-ticks end plan.md --verify 'make test' --result '42 passed'

Exit status:
  0 the plan is complete, 1 work is left, 2 bad input, 3 I/O failure")]
    End(End),
    /// List every attempt at the plan's tasks, with its outcome, cost and log
    #[command(after_help = "Examples:
  plan-ticks log plan.md --format md
  plan-ticks log plan.md --format mermaid
  plan-ticks log plan.md 3 --get attempts.reason

Exit status:
  0 listed, 2 bad input, 3 I/O failure")]
    Log(Log),
    /// Show a run as it goes on: what is running, what waits and why, and the cost so far
    ///
    /// It ends when the run does. In a pipe it prints a plain line for each change. With --format
    /// or --get it prints one picture, and ends.
    #[command(after_help = "Examples:
  plan-ticks watch plan.md
  plan-ticks watch plan.md --get tasks.activity

Exit status:
  0 the plan is complete, 1 work is left, 2 bad input, 3 I/O failure")]
    Watch(Watch),
    /// Read the options of run-plan.sh, watch over its passes, and print the final report
    #[command(hide = true, args_override_self = true)]
    #[command(override_usage = "run-plan.sh PLAN [OPTIONS] [--agent NAME | -- COMMAND...]")]
    RunPlan(Box<Options>),
    /// Write the Makefile for the next pass of run-plan.sh
    #[command(hide = true)]
    NextPass {
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Debug, clap::Args)]
pub struct Begin {
    /// The plan
    pub plan: PathBuf,
    /// The task
    pub id: String,
    /// The worker's name, which the claim is held in
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub owner: Option<String>,
    /// A shell command that must succeed before the tick; by default verify in plankit.toml
    #[arg(long, value_name = "CMD")]
    pub verify: Option<String>,
    /// Do not wait for optional tasks
    #[arg(long)]
    pub skip_optional: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Finish {
    /// The plan
    pub plan: PathBuf,
    /// The task, by the id that it was begun with
    pub id: String,
    /// The agent's last message, in place of standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub message: Option<String>,
    /// How the agent ended, if it left no message
    #[arg(long, conflicts_with = "message")]
    pub outcome: Option<Ending>,
    /// A shell command that must succeed, if begin was given none
    #[arg(long, value_name = "CMD")]
    pub verify: Option<String>,
    /// Tick the task even if it names files to write and nothing changed
    #[arg(long)]
    pub allow_unchanged: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Ending {
    Done,
    Blocked,
    Failed,
    Interrupted,
}

#[derive(Debug, clap::Args)]
pub struct End {
    /// The plan
    pub plan: PathBuf,
    /// The command that verified the work; it is quoted, never run
    #[arg(long, value_name = "CMD")]
    pub verify: Option<String>,
    /// The line that the command printed
    #[arg(
        long,
        value_name = "LINE",
        requires = "verify",
        allow_hyphen_values = true
    )]
    pub result: Option<String>,
    /// Call the plan complete without its optional tasks
    #[arg(long)]
    pub skip_optional: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Log {
    /// The plan
    pub plan: PathBuf,
    /// List only the attempts at these tasks
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Print JSON, Markdown, shell assignments, or a timeline in Mermaid
    #[arg(long, default_value = "json", help_heading = "Output")]
    pub format: LogFormat,
    /// Print only this field, such as attempts.reason; a list prints one item on each line
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    pub get: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum LogFormat {
    Json,
    Md,
    Sh,
    Mermaid,
}

#[derive(Debug, clap::Args)]
pub struct Watch {
    /// The plan
    pub plan: PathBuf,
    /// Show how things stand now, and end
    #[arg(long)]
    pub once: bool,
    /// Keep watching until the plan is complete, even while no run is alive
    #[arg(long, conflicts_with = "once")]
    pub follow: bool,
    #[command(flatten)]
    pub common: Common,
}
