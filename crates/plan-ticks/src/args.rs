//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use plankit_cli::Output;
use plankit_plan::{ConcernKind, DIALECTS, Dialect, Strategy};

/// Read a Markdown plan, and tick its tasks safely in place.
///
/// With no command it prints the plan's status. A command that edits changes only the bytes it must, under a lock.
/// Given - for the plan, it is a filter and prints the edited Markdown.
#[derive(Debug, Parser)]
#[command(
    name = "plan-ticks",
    version,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true
)]
#[command(after_help = "Examples:
  plan-ticks plan.md --format md
  plan-ticks tick plan.md 1.2 1.3
  plan-ticks claim plan.md --owner worker-1 --get id

Exit status:
  0 done or yes, 1 a clean no, 2 bad usage or input, 3 an I/O failure or lock time-out")]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The plan; standard input if - or left out
    pub plan: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Common {
    /// Read the plan in this dialect, and not the one detected
    #[arg(long, value_parser = PossibleValuesParser::new(DIALECTS.iter().map(|dialect| dialect.name))
        .try_map(|name| Dialect::named(&name).ok_or("no such dialect")))]
    pub dialect: Option<&'static Dialect>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print the plan's status, as no command does
    #[command(after_help = "Examples:
  plan-ticks status plan.md --get pending

Exit status:
  0 read, finished or not; 2 bad input; 3 I/O failure")]
    Status {
        /// The plan; standard input if - or left out
        plan: Option<PathBuf>,
        #[command(flatten)]
        common: Common,
    },
    /// List every plan in a project, with how far each has come
    ///
    /// It leaves out what git ignores. It prints a table on a terminal, and JSON anywhere else.
    #[command(after_help = "Examples:
  plan-ticks list
  plan-ticks list docs specs --open --get plans.path

Exit status:
  0 listed, 2 bad input, 3 I/O failure")]
    List(List),
    /// Mark tasks done: all of them, or none
    #[command(after_help = "Examples:
  plan-ticks tick plan.md 3 4
  plan-ticks tick plan.md 3 --step 2

Exit status:
  0 ticked, 1 refused for a missing file or an open concern, 2 bad input, 3 I/O failure")]
    Tick(Tick),
    /// Mark tasks open again, whether they were ticked, skipped or blocked
    #[command(after_help = "Examples:
  plan-ticks untick plan.md 3

Exit status:
  0 open, 2 bad input, 3 I/O failure")]
    Untick(Marks),
    /// Record that a task will not be done, so that nothing runs it or waits for it
    #[command(after_help = "Examples:
  plan-ticks skip plan.md 3 'the old importer is gone'

Exit status:
  0 recorded, 2 bad input, 3 I/O failure")]
    Skip(SetAside),
    /// Record that a task cannot be done yet; untick reopens it
    #[command(after_help = "Examples:
  plan-ticks block plan.md 3 'we have no API key'

Exit status:
  0 recorded, 2 bad input, 3 I/O failure")]
    Block(SetAside),
    /// Succeed only if these tasks, or all, are done
    #[command(after_help = "Examples:
  plan-ticks check plan.md && make release
  plan-ticks check plan.md 2 --get pending

Exit status:
  0 done, 1 work is left or may be hidden, 2 bad input, 3 I/O failure")]
    Check(Check),
    /// Print one task's Markdown
    #[command(after_help = "Examples:
  plan-ticks show plan.md 3 --context | claude -p

Exit status:
  0 shown, 2 bad input, 3 I/O failure")]
    Show(Show),
    /// Find TBDs, cycles, and tasks with no file or no acceptance criterion
    #[command(after_help = "Examples:
  plan-ticks lint plan.md --format md
  plan-ticks lint plan.md --against . --get drift.path

Exit status:
  0 no problem, 1 problems, 2 bad input, 3 I/O failure")]
    Lint(Lint),
    /// Take a task that is ready, so that no other worker does
    #[command(after_help = "Examples:
  id=$(plan-ticks claim plan.md --owner worker-1 --get id)

Exit status:
  0 claimed, 1 nothing to claim (reason: wait or finished), 2 bad input, 3 I/O failure")]
    Claim(Claim),
    /// Give a claim up
    #[command(after_help = "Examples:
  plan-ticks release plan.md 3
  plan-ticks release plan.md --owner worker-1

Exit status:
  0 released or not claimed, 1 another owner holds it, 2 bad input, 3 I/O failure")]
    Release(Release),
    /// List a concern about a task in the plan, and say what to do about it
    #[command(after_help = "Examples:
  plan-ticks concern plan.md 3 --kind security 'the token is logged' --get action
  plan-ticks concern plan.md 3 --resolve

Exit status:
  0 recorded, 2 bad input, 3 I/O failure")]
    Concern(Concern),
    /// Say how to make a task board match the plan
    #[command(after_help = r#"Examples:
  echo '[{"id": "1", "status": "completed"}]' | plan-ticks reconcile plan.md -

Exit status:
  0 compared, 2 bad input, 3 I/O failure"#)]
    Reconcile(Reconcile),
    /// Print the report between groups, or the final one
    #[command(after_help = "Examples:
  plan-ticks report plan.md
  plan-ticks report plan.md --get boundary
  plan-ticks report plan.md --final --verify 'make test' --result '42 passed'

Exit status:
  0 reported, 1 --final on an unfinished plan, 2 bad input, 3 I/O failure")]
    Report(Report),
    #[command(flatten)]
    Run(crate::run::Command),
    /// The line that plan_tasks.sh prints
    #[command(hide = true)]
    QuoinStatus { plan: PathBuf },
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Marks {
    /// The plan, or - to filter standard input
    pub plan: PathBuf,
    /// Task ids; a repeated id is given as ID@LINE
    #[arg(required = true, value_name = "ID")]
    pub ids: Vec<String>,
    /// Set only this step of one task, counted from 1
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// Write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Tick {
    /// Refuse while a file that the task creates is absent, from both the current folder and the plan's repository
    #[arg(long)]
    pub require_files: bool,
    /// Mark the tasks' fix-now concerns resolved
    #[arg(long)]
    pub resolve: bool,
    #[command(flatten)]
    pub marks: Marks,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct SetAside {
    /// The plan, or - to filter standard input
    pub plan: PathBuf,
    /// The task
    pub id: String,
    /// Why; it is written at the end of the task's first line
    pub reason: String,
    /// Write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Check {
    /// The plan; standard input if - or left out
    pub plan: Option<PathBuf>,
    /// Check only these tasks and their children
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Pass although optional tasks are open
    #[arg(long)]
    pub skip_optional: bool,
    /// Also fail on skipped tasks, and on open boxes among criteria and notes
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Show {
    /// The plan, or - for standard input
    pub plan: PathBuf,
    /// The task
    pub id: String,
    /// Put the plan's opening, and the task's phase and parents, before it
    #[arg(long)]
    pub context: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Lint {
    /// The plan; standard input if - or left out
    pub plan: Option<PathBuf>,
    /// Also list where the plan disagrees with the files under this folder
    #[arg(long, value_name = "DIR")]
    pub against: Option<PathBuf>,
    /// Exit 1 on such a disagreement too
    #[arg(long, requires = "against")]
    pub strict: bool,
    /// Look for TBDs alone
    #[arg(long)]
    pub tbd_only: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Claim {
    /// The plan
    pub plan: PathBuf,
    /// Take this task, or renew a claim on it; by default the first that is ready
    pub id: Option<String>,
    /// The worker's name
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub owner: String,
    /// How long the claim lasts: seconds, or a number with s, m, h or d
    #[arg(long, default_value = "2h", value_parser = plankit_agent::parse_duration)]
    pub ttl: u64,
    /// Write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Release {
    /// The plan
    pub plan: PathBuf,
    /// The task; by default all of the owner's
    #[arg(required_unless_present = "owner")]
    pub id: Option<String>,
    /// Release only this worker's claims
    #[arg(long)]
    pub owner: Option<String>,
    /// Write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Concern {
    /// The plan, or - to filter standard input
    pub plan: PathBuf,
    /// The task
    pub id: String,
    /// What is wrong; with --resolve, words of the concern to resolve
    #[arg(required_unless_present = "resolve")]
    pub text: Option<String>,
    /// What it touches; the first three, or none, must be fixed before the tick
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(ConcernKind::ALL.iter().map(|kind| kind.name))
        .try_map(|name| ConcernKind::named(&name).ok_or("no such kind")))]
    pub kind: Option<ConcernKind>,
    /// Mark the task's fix-now concerns resolved, or those that TEXT or --kind picks
    #[arg(long)]
    pub resolve: bool,
    /// Write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Reconcile {
    /// The plan, or - for standard input
    pub plan: PathBuf,
    /// A JSON list of {id, status}, or - for standard input
    pub board: PathBuf,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct Report {
    /// The plan; standard input if - or left out
    pub plan: Option<PathBuf>,
    /// How tasks are grouped; a run uses waves
    #[arg(long, default_value = "adjacent", value_parser = PossibleValuesParser::new(["adjacent", "waves"])
        .map(|name| if name == "waves" { Strategy::Waves } else { Strategy::Adjacent }))]
    pub strategy: Strategy,
    /// Print the final report
    #[arg(long = "final")]
    pub is_final: bool,
    /// The command that verified the work; it is quoted, never run
    #[arg(long, value_name = "CMD", requires = "is_final")]
    pub verify: Option<String>,
    /// The line that the command printed
    #[arg(
        long,
        value_name = "LINE",
        requires = "verify",
        allow_hyphen_values = true
    )]
    pub result: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, clap::Args)]
pub struct List {
    /// Folders to search, or plans; by default the current folder
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// List only the plans that are not complete
    #[arg(long)]
    pub open: bool,
    #[command(flatten)]
    pub output: Output,
}
