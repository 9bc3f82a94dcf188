//! The command line.

use std::path::PathBuf;

use clap::Parser;
use plankit_cli::Output;

/// Judge whether a task is small, medium or large, and so how much planning it needs.
///
/// The size decides which models plan the task, and how many rounds of review the plan may get. To
/// set the size yourself, start the request with small:, medium: or large: (strict: also means
/// large). Otherwise triage guesses it from the wording and the files, and gives its reasons for
/// you to confirm.
///
/// A request may also contain "max_rounds: N" to limit the rounds of review, and "stage N of TASK"
/// to plan one stage of a larger task.
#[derive(Debug, Parser)]
#[command(name = "triage", version)]
#[command(after_help = "Examples:
  # Guess the size of a task, and see the reasons.
  triage 'add retries to the payment client' --format md
  # Improve the guess with a list of the files involved.
  git diff --name-only main | triage 'add retries' --files - --format md
  # Set the size, the limit on rounds and the stage yourself.
  triage 'large: max_rounds: 3 stage 2 of pay-retry'
  # Check whether a GitHub issue is ready to be planned.
  gh issue view 42 --json number,labels,comments | triage --handoff -

Exit status:
  0  The task was sized, or the issue is ready to be planned.
  1  You gave --handoff, and the issue should go back to the backlog.
  2  The arguments are not valid, or the input is missing or not valid.
  3  Reading or writing a file failed, or the wait for a lock ran out.")]
pub struct Args {
    /// The request, which describes the task in your own words. If it is - or left out, it is read
    /// from standard input.
    pub text: Vec<String>,
    /// A file that lists the paths that the task will touch, one on each line, to improve the
    /// guess. Give - to read the list from standard input.
    #[arg(long, value_name = "LIST")]
    pub files: Option<PathBuf>,
    /// A name for the task. By default a name is made from the request.
    #[arg(long)]
    pub task: Option<String>,
    /// Instead of sizing a request, check whether an issue is ready to be planned, according to its
    /// "Triage Report" comment. THREAD is a file that holds the issue as JSON from gh, or its
    /// comments as Markdown. Give - to read it from standard input.
    #[arg(long, value_name = "THREAD", conflicts_with_all = ["text", "files", "task"], help_heading = "Handoff")]
    pub handoff: Option<PathBuf>,
    /// Also count the comments of this GitHub user, who is not a collaborator on the repository.
    /// Repeat the option for each user.
    #[arg(
        long,
        value_name = "LOGIN",
        requires = "handoff",
        help_heading = "Handoff"
    )]
    pub trust: Vec<String>,
    /// A folder whose code must behave like a reference implementation. An issue that touches it is
    /// reported as parity_critical. Repeat the option for each folder. This replaces the
    /// parity_paths setting in plankit.toml.
    #[arg(long, value_name = "PREFIX", help_heading = "Handoff")]
    pub parity_path: Vec<String>,
    /// The prefix of the issue label that names the affected part of the project. The default is
    /// the label_prefix setting in plankit.toml, or else "crate:".
    #[arg(long, value_name = "PREFIX", help_heading = "Handoff")]
    pub label_prefix: Option<String>,
    #[command(flatten)]
    pub output: Output,
}
