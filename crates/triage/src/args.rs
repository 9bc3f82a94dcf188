//! The command line.

use std::path::PathBuf;

use clap::Parser;
use plankit_cli::Output;

/// Size a task, and choose how it is planned.
///
/// A request may start with small:, medium:, large: or strict:, and may hold "max_rounds: N" and "stage N of TASK".
/// Without a tag the size is a guess from the words and files, given with its reasons for a person to confirm.
#[derive(Debug, Parser)]
#[command(name = "triage", version)]
#[command(after_help = "Examples:
  triage 'large: max_rounds: 3 stage 2 of pay-retry'
  git diff --name-only main | triage 'add retries' --files - --format md
  gh issue view 42 --json number,labels,comments | triage --handoff -

Exit status:
  0 sized or ready to plan, 1 --handoff sends the issue to the backlog, 2 bad usage or input, 3 I/O failure")]
pub struct Args {
    /// The request; standard input if - or left out
    pub text: Vec<String>,
    /// The files that the task will touch, one a line; - for standard input
    #[arg(long, value_name = "LIST")]
    pub files: Option<PathBuf>,
    /// The task's name, in place of a suggested one
    #[arg(long)]
    pub task: Option<String>,
    /// Check the Triage Report in this issue thread, and size nothing
    #[arg(long, value_name = "THREAD", conflicts_with_all = ["text", "files", "task"], help_heading = "Handoff")]
    pub handoff: Option<PathBuf>,
    /// Count this login's comments though it is no collaborator; may be repeated
    #[arg(
        long,
        value_name = "LOGIN",
        requires = "handoff",
        help_heading = "Handoff"
    )]
    pub trust: Vec<String>,
    /// A folder whose changes are parity-critical, in place of those in plankit.toml; may be repeated
    #[arg(long, value_name = "PREFIX", help_heading = "Handoff")]
    pub parity_path: Vec<String>,
    /// What starts the label that names the crate; by default as in plankit.toml, or crate:
    #[arg(long, value_name = "PREFIX", help_heading = "Handoff")]
    pub label_prefix: Option<String>,
    #[command(flatten)]
    pub output: Output,
}
