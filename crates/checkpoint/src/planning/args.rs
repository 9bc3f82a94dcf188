//! The command lines of the loop.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use plankit_agent::parse_duration;
use plankit_cli::Output;

use crate::args::Choice;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Start a planning run, or resume or steer the one that has this name
    ///
    /// It sizes the request, stores it, and says which task to pass to begin and finish.
    #[command(after_help = "Examples:
  checkpoint start 'medium: add overdue fines' --format md
  checkpoint start overdue-fines --continue --note 'keep the v1 API as it is'

Exit status:
  0 go on with begin, 1 the size must be confirmed, 2 bad usage, 3 another run has the task")]
    Start(Box<ByHand>),
    /// Begin the next phase and print its whole brief, or finalize the plan
    ///
    /// The field phase is plan, critic or revise if an agent is needed, ask if a person must decide,
    /// and final once the plan has its summary.
    #[command(after_help = "Examples:
  checkpoint begin --task overdue-fines

Exit status:
  0 begun or final, 1 a person must decide, 2 bad usage, 3 I/O failure")]
    Begin(Step),
    /// Judge what the phase's agent wrote, and save it or roll it back
    ///
    /// Standard input is the JSON that run-agent prints, or the agent's last message. It is not read
    /// if --outcome or --message is given.
    #[command(after_help = "Examples:
  checkpoint finish --task overdue-fines --outcome done --format md

Exit status:
  0 go on with begin, 1 a person must decide, 2 bad usage, 3 the phase failed and was rolled back")]
    Finish(Finish),
    /// Read the options of thorough-plan.sh, and watch over its phases
    #[command(hide = true, args_override_self = true)]
    #[command(override_usage = "thorough-plan.sh [OPTIONS] REQUEST [--agent NAME | -- COMMAND...]")]
    ThoroughPlan(Box<Wrapper>),
}

#[derive(Debug, clap::Args)]
pub struct Start {
    /// What to plan, as for triage, or the name of a run
    pub request: Vec<String>,
    /// Accept the guessed size of a request that has no tag
    #[arg(long)]
    pub yes: bool,
    /// Revise for one more round
    #[arg(long = "continue", group = "answer")]
    go_on: bool,
    /// Revise once more, adding a task that fails while the recurring fault remains
    #[arg(long, group = "answer")]
    canary: bool,
    /// Finalize the plan as it is
    #[arg(long, group = "answer")]
    accept: bool,
    /// Start again, with the old plan and reviews moved aside
    #[arg(long, group = "answer")]
    fresh: bool,
    /// The task's name, in place of a suggested one
    #[arg(long, value_name = "NAME")]
    pub task: Option<String>,
    /// The files that it will touch, one on each line, as evidence of its size
    #[arg(long, value_name = "LIST")]
    pub files: Option<PathBuf>,
    /// Start with a critic, on a copy of this plan
    #[arg(long, value_name = "PLAN")]
    pub from: Option<PathBuf>,
    /// An instruction for every later agent; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Vec<String>,
    /// Another folder of the project that agents should read; may be repeated
    #[arg(long, value_name = "DIR")]
    pub folder: Vec<PathBuf>,
    /// Keep the artifacts under this folder
    #[arg(long, value_name = "DIR")]
    pub project_root: Option<PathBuf>,
    /// Stop early when only mechanical findings block
    #[arg(long)]
    pub enable_bailout: bool,
}

impl Start {
    pub fn answer(&self) -> Option<Choice> {
        let flags = [
            (self.go_on, Choice::Continue),
            (self.canary, Choice::Canary),
            (self.accept, Choice::Accept),
            (self.fresh, Choice::Fresh),
        ];
        flags
            .into_iter()
            .find_map(|(is_given, choice)| is_given.then_some(choice))
    }
}

#[derive(Debug, clap::Args)]
pub struct ByHand {
    #[command(flatten)]
    pub start: Start,
    #[command(flatten)]
    pub output: Output,
}

/// The opening comment of `bin/thorough-plan.sh` describes these.
#[derive(Debug, clap::Args)]
pub struct Wrapper {
    /// The script that runs the phases.
    #[arg(long, hide = true)]
    pub driver: PathBuf,
    #[command(flatten)]
    pub start: Start,
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    pub agent: Option<String>,
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub timeout: Option<u64>,
    #[arg(last = true)]
    pub command: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct Step {
    /// The task's name, as start gave it
    #[arg(long, value_name = "NAME")]
    pub task: Option<String>,
    /// The stage's number or name
    #[arg(long)]
    pub stage: Option<String>,
    /// The project's root; by default it is found as path-resolve finds it
    #[arg(long, value_name = "DIR")]
    pub project_root: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Finish {
    /// How the agent ended
    #[arg(long)]
    pub outcome: Option<Ending>,
    /// The agent's last message, which is used if it is a review that was not written
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with = "outcome"
    )]
    pub message: Option<String>,
    #[command(flatten)]
    pub step: Step,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Ending {
    Done,
    Failed,
    /// Its stream went idle
    Stalled,
}
