//! The command lines of the loop.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use plankit_agent::parse_duration;
use plankit_cli::Output;

use crate::args::Choice;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Start a planning run, or go on with an existing one.
    ///
    /// This works out the size of the request, stores the request, and prints the task name to give
    /// to begin and finish. It does not call an agent. If a run has stopped to ask you how to go
    /// on, answer with --continue, --canary, --accept or --fresh.
    #[command(after_help = "Examples:
  checkpoint start 'medium: add overdue fines' --task overdue-fines
  # Allow that run one more round, and give its agents an instruction.
  checkpoint start overdue-fines --continue --note 'keep the v1 API'

Exit status:
  0  The run is ready, so call begin next.
  1  The size is only a guess. Confirm it with --yes, or state a size.
  2  The arguments are not valid, or the input is missing or not valid.
  3  Another run is using the task, or a file could not be accessed.")]
    Start(Box<ByHand>),
    /// Begin the next phase, and print the instructions for its agent.
    ///
    /// Give the instructions to an agent, and then call finish. When no phase is left, begin makes
    /// the plan final instead.
    ///
    /// With --format json, the phase field says what is needed. It is plan, critic or revise if an
    /// agent has work to do, ask if a person must decide, and final when the plan is finished.
    #[command(after_help = "Examples:
  checkpoint begin --task overdue-fines

Exit status:
  0  A phase has begun, or the plan is final.
  1  A person must decide how to go on.
  2  The arguments are not valid, or the input is missing or not valid.
  3  Reading or writing a file failed, or the wait for a lock ran out.")]
    Begin(Step),
    /// Check what the agent wrote in this phase, and save the progress.
    ///
    /// If the phase failed, its changes to the plan and the review are undone, so that it can be
    /// tried again.
    ///
    /// To say how the agent ended, pipe in the JSON that run-agent prints or the agent's last
    /// message. Standard input is not read if you give --outcome or --message.
    #[command(after_help = "Examples:
  # The agent has ended well, so check and save what it wrote.
  checkpoint finish --task overdue-fines --outcome done --format md

Exit status:
  0  The run can go on, so call begin next.
  1  A person must decide how to go on.
  2  The arguments are not valid, or no phase has begun.
  3  The phase failed and was undone, or a file could not be accessed.")]
    Finish(Finish),
    /// Read the options of thorough-plan.sh, and watch over its phases
    #[command(hide = true, args_override_self = true)]
    #[command(override_usage = "thorough-plan.sh [OPTIONS] REQUEST [--agent NAME | -- COMMAND...]")]
    ThoroughPlan(Box<Wrapper>),
}

#[derive(Debug, clap::Args)]
pub struct Start {
    /// What to plan, in your own words. Start it with small:, medium: or large: to state its size.
    /// To go on with an existing run, give that run's name instead.
    pub request: Vec<String>,
    /// Accept the guessed size of a request that does not state one.
    #[arg(long)]
    pub yes: bool,
    /// Revise the plan for one more round.
    #[arg(long = "continue", group = "answer")]
    go_on: bool,
    /// Revise for one more round, and add a task whose check fails for as long as the recurring
    /// fault remains.
    #[arg(long, group = "answer")]
    canary: bool,
    /// Make the plan final as it is, even if findings are still open.
    #[arg(long, group = "answer")]
    accept: bool,
    /// Start again, and move the old plan and reviews to a superseded-N folder.
    #[arg(long, group = "answer")]
    fresh: bool,
    /// A name for the task. By default a name is made from the request.
    #[arg(long, value_name = "NAME")]
    pub task: Option<String>,
    /// A file that lists the paths that the task will touch, one on each line, to improve the guess
    /// at its size.
    #[arg(long, value_name = "LIST")]
    pub files: Option<PathBuf>,
    /// Start from a copy of this existing plan, so that the first phase is a review.
    #[arg(long, value_name = "PLAN")]
    pub from: Option<PathBuf>,
    /// An instruction to give to every later agent of the run. Repeat the option for each
    /// instruction.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub note: Vec<String>,
    /// Another folder that the agents should read, such as a second repository. Repeat the option
    /// for each folder.
    #[arg(long, value_name = "DIR")]
    pub folder: Vec<PathBuf>,
    /// Keep the plan and its reviews in .workflow_artifacts under this folder.
    #[arg(long, value_name = "DIR")]
    pub project_root: Option<PathBuf>,
    /// Let planning end early when every blocking finding is mechanical, which means that its fix
    /// needs no design decision, and the plan's tasks include a grep or a count as a check.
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
    /// The name of the task, as the start command printed it.
    #[arg(long, value_name = "NAME")]
    pub task: Option<String>,
    /// The number or name of the stage, if the task is planned in stages.
    #[arg(long)]
    pub stage: Option<String>,
    /// The project folder that holds .workflow_artifacts. By default it is found in the way that
    /// path-resolve --help describes.
    #[arg(long, value_name = "DIR")]
    pub project_root: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Finish {
    /// How the agent ended. Use this if you have no message or report from it.
    #[arg(long)]
    pub outcome: Option<Ending>,
    /// The agent's last message. If a critic printed its review and did not write the file, this
    /// message is saved as the review.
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
    /// The agent's answer stopped arriving.
    Stalled,
}
