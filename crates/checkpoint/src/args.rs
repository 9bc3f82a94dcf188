//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum, value_parser};
use plankit_cli::Output;
use plankit_review::{Phase, Profile};

/// Save and resume a planning run.
///
/// A run is a task and its stage. Its checkpoints are Markdown files under .workflow_artifacts/memory, so a killed
/// run resumes in any session by asking again.
#[derive(Debug, Parser)]
#[command(name = "checkpoint", version, disable_help_subcommand = true)]
#[command(after_help = "Examples:
  checkpoint start 'large: retry payments' --task pay-retry
  checkpoint begin --task pay-retry | run-agent --agent claude | checkpoint finish --task pay-retry
  checkpoint resume --task pay-retry --get next.phase

Exit status:
  0 done, 1 a person must decide or a baseline diverges, 2 bad usage or input, 3 an I/O failure or lock time-out")]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Loop(crate::planning::Command),
    /// Record that a phase is finished
    #[command(
        args_override_self = true,
        after_help = "Examples:
  checkpoint save --task pay-retry --sid \"$(checkpoint session-id)\" --round 2 --phase revise

Exit status:
  0 saved, 2 bad usage, 3 I/O failure"
    )]
    Save(Save),
    /// Find where a run stopped, and what comes next
    #[command(after_help = "Examples:
  checkpoint resume --task pay-retry --stage 2 --format md

Exit status:
  0 whether or not a checkpoint is found, 2 bad usage, 3 I/O failure")]
    Resume(Resume),
    /// Record a person's choice, so that resume does not ask again
    #[command(after_help = "Examples:
  checkpoint answer continue --task pay-retry

Exit status:
  0 recorded, 2 bad usage or nothing to answer, 3 I/O failure")]
    Answer(Answer),
    /// Remove a run's checkpoints, from every session
    #[command(after_help = "Examples:
  checkpoint clear --task pay-retry --stage 2

Exit status:
  0 cleared, 2 bad usage, 3 I/O failure")]
    Clear(Run),
    /// Add a row to the task's cost ledger
    #[command(after_help = "Examples:
  checkpoint ledger --task pay-retry --phase critic --model opus --note 'round 2'

Exit status:
  0 added, 2 bad usage, 3 I/O failure")]
    Ledger(Ledger),
    /// Say how to go on after a stream-idle timeout
    #[command(after_help = "Examples:
  checkpoint retry --task pay-retry --round 2 --issues CRIT-1 MAJ-1 MAJ-2

Exit status:
  0 whether the action is retry or escalate, 2 bad usage, 3 I/O failure")]
    Retry(Retry),
    /// Print the current session's id
    #[command(after_help = "Examples:
  checkpoint session-id --phase thorough-plan

Exit status:
  0 always, but for 2 on bad usage")]
    SessionId(SessionId),
    /// Print a note from which a fresh controller can take a plan over
    #[command(after_help = "Examples:
  checkpoint handoff plan.md --verify 'make test' --expect '42 passed' > handoff.md

Exit status:
  0 printed, 2 bad input, 3 I/O failure")]
    Handoff(Handoff),
    /// Compare the verification's output, on standard input, with a handoff note
    #[command(after_help = "Examples:
  make test 2>&1 | checkpoint baseline handoff.md

Exit status:
  0 it matches, 1 it diverges, 2 bad input, 3 I/O failure")]
    Baseline(Baseline),
    /// Print the active plan's progress and any run to resume; nothing if there is none
    #[command(after_help = "Examples:
  checkpoint status
  PLANKIT_PLAN=docs/plan.md checkpoint status

Exit status:
  0 done, 2 bad input, 3 I/O failure")]
    Status(Status),
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Run {
    /// The task's name
    #[arg(long)]
    pub task: String,
    /// The stage's number or name
    #[arg(long, allow_negative_numbers = true)]
    pub stage: Option<String>,
    /// The project's root; by default it is found as path-resolve finds it
    #[arg(long, value_name = "DIR")]
    pub project_root: Option<PathBuf>,
    /// This session's id, as session-id prints it
    #[arg(long, value_name = "ID", default_value = "unknown")]
    pub sid: String,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Save {
    /// The round, counted from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub round: u32,
    /// plan, critic or revise
    #[arg(long)]
    pub phase: Phase,
    /// small, medium or large; by default as last saved
    #[arg(long)]
    pub profile: Option<Profile>,
    /// The cap on rounds; by default as last saved
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub max_rounds: Option<u32>,
    /// The git branch; by default the one that the project is on
    #[arg(long)]
    pub branch: Option<String>,
    /// The plan; without --stage, its folder gives the stage
    #[arg(long, value_name = "FILE")]
    pub plan_path: Option<String>,
    /// This round's review
    #[arg(long, value_name = "FILE")]
    pub critic_path: Option<String>,
    /// A session file whose "## Current stage" is to be kept up to date
    #[arg(long, value_name = "FILE")]
    pub session_state: Option<String>,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Debug, clap::Args)]
pub struct Resume {
    /// The profile, if no checkpoint records one
    #[arg(long)]
    pub profile: Option<Profile>,
    /// The cap on rounds, if no checkpoint records one
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub max_rounds: Option<u32>,
    /// Allow bail-to-implement, as classify-critic decide does
    #[arg(long)]
    pub enable_bailout: bool,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// One more round
    Continue,
    /// One more round, which adds a task that fails while the recurring fault remains
    Canary,
    /// Finalize the plan as it is
    Accept,
    /// Start again, with the old plan and reviews moved aside
    Fresh,
}

#[derive(Debug, clap::Args)]
pub struct Answer {
    /// What the person chose
    pub choice: Choice,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Debug, clap::Args)]
pub struct Ledger {
    /// The phase, such as thorough-plan or critic
    #[arg(long)]
    pub phase: String,
    /// The model that ran it
    #[arg(long)]
    pub model: String,
    /// A remark
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true,
        allow_hyphen_values = true
    )]
    pub note: String,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Debug, clap::Args)]
pub struct Retry {
    /// The round that timed out
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub round: u32,
    /// The findings that were being worked on, with spaces or commas between
    #[arg(long, value_name = "ID", num_args = 0..)]
    pub issues: Vec<String>,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Debug, clap::Args)]
pub struct SessionId {
    /// The phase to name in the fallback id
    #[arg(long, default_value = "unknown")]
    pub phase: String,
    /// The project whose transcripts to look in; by default the current folder
    #[arg(long, value_name = "DIR")]
    pub project_path: Option<PathBuf>,
    /// Print the name of the project's transcript folder instead
    #[arg(long)]
    pub print_hash: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Handoff {
    /// The plan
    pub plan: PathBuf,
    /// The command that verifies the work so far; it is quoted, never run
    #[arg(long, value_name = "CMD")]
    pub verify: String,
    /// Text that its output must hold; each line is looked for on its own
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub expect: String,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Baseline {
    /// The handoff note
    pub note: PathBuf,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Status {
    /// Take the folder from the cwd of a hook's JSON on standard input
    #[arg(long)]
    pub hook: bool,
    #[command(flatten)]
    pub output: Output,
}
