//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand, value_parser};
use plankit_cli::Output;
use plankit_review::Profile;

/// Read critics' reviews, and decide whether a plan has converged.
///
/// With no command it reads one review and gives its verdict and findings. Text with neither is an error, never a
/// clean review.
#[derive(Debug, Parser)]
#[command(
    name = "classify-critic",
    version,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true
)]
#[command(after_help = "Examples:
  classify-critic critic-response-1.md --format md
  classify-critic decide .workflow_artifacts/pay-retry --profile large --get decision

Exit status:
  0 read, whatever the verdict; 2 bad usage or input; 3 an I/O failure or lock time-out")]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The review; standard input if - or left out
    pub file: Option<PathBuf>,
    /// The plan, whose Tasks must hold a check for each finding before a bail-out
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// Let loop_verdict be BAIL-TO-IMPLEMENT when only mechanical findings block
    #[arg(long)]
    pub enable_bailout: bool,
    /// Print loop_verdict on a line before the JSON, as classify_critic_issues.sh does
    #[arg(long, hide = true)]
    pub verdict_line: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Say what follows a round: revise, finalize, or ask a person
    #[command(after_help = "Examples:
  classify-critic decide .workflow_artifacts/pay-retry --format md
  classify-critic decide . --max-rounds 3 --get next.phase

Exit status:
  0 decided, whatever the decision; 2 no readable review; 3 I/O failure")]
    Decide(Decide),
    /// Print the Convergence Summary, or put it in the plan
    #[command(after_help = "Examples:
  classify-critic summary .workflow_artifacts/pay-retry --revisions 'bounded the retries' --write

Exit status:
  0 done, 2 bad input, 3 I/O failure")]
    Summary(Summary),
    /// Apply the three-critics policy to an issue's thread
    #[command(after_help = "Examples:
  gh issue view 42 --json number,labels,comments | classify-critic panel - --get decision
  classify-critic panel thread.md --filed A1=57 --format md

Exit status:
  0 decided, whatever the decision; 2 bad input; 3 I/O failure")]
    Panel(Panel),
    /// Read the options of plan-issue.sh, and watch over its actions
    #[command(hide = true, args_override_self = true)]
    #[command(override_usage = "plan-issue.sh ISSUE|FILE [OPTIONS] [--agent NAME | -- COMMAND...]")]
    PlanIssue(Box<plankit_issue::Options>),
    /// Take the exit status of the wrapper's last action, and give its next
    #[command(hide = true)]
    NextAction {
        status: u8,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Debug, clap::Args)]
pub struct Decide {
    /// The folder that holds critic-response-N.md and current-plan.md
    pub dir: PathBuf,
    /// small, medium or large
    #[arg(long, default_value = "medium")]
    pub profile: Profile,
    /// The cap on rounds; by default 4 for medium and 5 for large
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub max_rounds: Option<u32>,
    /// The round to judge; by default the latest
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub round: Option<u32>,
    /// Allow bail-to-implement when only mechanical findings block
    #[arg(long)]
    pub enable_bailout: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Summary {
    /// The folder that holds critic-response-N.md and current-plan.md
    pub dir: PathBuf,
    /// small, medium or large
    #[arg(long, default_value = "medium")]
    pub profile: Profile,
    /// The main themes of revision; by default the earlier rounds' blocking findings
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub revisions: Option<String>,
    /// Put it in current-plan.md, in place of any earlier summary
    #[arg(long)]
    pub write: bool,
    /// With --write, write nothing
    #[arg(long, requires = "write")]
    pub dry_run: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Panel {
    /// The output of gh issue view N --json number,labels,comments, or the comments in one Markdown file
    pub thread: Option<PathBuf>,
    /// Whatever is missing has had its one retry
    #[arg(long)]
    pub retried: bool,
    /// Count this login's comments though it is no collaborator; may be repeated
    #[arg(long, value_name = "LOGIN")]
    pub trust: Vec<String>,
    /// A concern's follow-up issue, such as A1=57; may be repeated
    #[arg(long, value_name = "CONCERN=NUMBER", value_parser = filed)]
    pub filed: Vec<(String, u64)>,
    /// JSON lists of {number, body}, in which follow-ups filed earlier are found by their keys
    #[arg(long, value_name = "FILE")]
    pub issues: Option<PathBuf>,
    /// Follow-ups carry the issue's labels that start with this; by default as in plankit.toml, or crate:
    #[arg(long, value_name = "PREFIX")]
    pub label_prefix: Option<String>,
    #[command(flatten)]
    pub output: Output,
}

fn filed(text: &str) -> Result<(String, u64), &'static str> {
    let parse = || {
        text.rsplit_once('=').and_then(|(concern, number)| {
            Some((
                concern.to_owned(),
                number.trim_start_matches('#').parse().ok()?,
            ))
        })
    };
    parse().ok_or("give a concern's id and an issue's number, such as A1=57")
}
