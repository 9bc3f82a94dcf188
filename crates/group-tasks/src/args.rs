//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum};
use plankit_cli::Output;
use plankit_plan::{DIALECTS, Dialect, Strategy};

/// Find which of a plan's tasks can safely run at the same time.
///
/// It sorts the open tasks into groups that run one after another. A task must wait for another if
/// the plan says so, if both write the same file, or if it uses a file, module, symbol or endpoint
/// that the other creates. The result gives the evidence for each dependency.
///
/// It also checks every statement of independence, which is a `[P]` or an "Independent: yes" on a
/// task, and warns of those that are false.
#[derive(Debug, Parser)]
#[command(name = "group-tasks", version)]
#[command(after_help = "Examples:
  # Show what can run together if each task starts as early as it can.
  group-tasks plan.md --strategy waves --format md
  # Draw all the tasks and their dependencies as a Mermaid graph.
  group-tasks plan.md --all --format mermaid
  # Correct the plan's false statements of independence.
  group-tasks plan.md --fix

Exit status:
  0  The tasks were grouped.
  1  You gave --check, and a statement of independence is false.
  2  The arguments or the plan are not valid, as with a circular dependency.
  3  Reading or writing a file failed, or the wait for a lock ran out.")]
pub struct Args {
    /// The plan file, in Markdown or JSON, or the JSON status that plan-ticks prints. If it is - or
    /// left out, the plan is read from standard input.
    pub plan: Option<PathBuf>,
    /// How to form the groups. With adjacent, only neighbouring tasks whose statements of
    /// independence are true share a group. With waves, each task starts as early as its
    /// dependencies allow, whether or not it has such a statement.
    #[arg(long, default_value = "adjacent", value_parser = PossibleValuesParser::new(["adjacent", "waves"])
        .map(|name| if name == "waves" { Strategy::Waves } else { Strategy::Adjacent }))]
    pub strategy: Strategy,
    /// Also include the tasks that are already done.
    #[arg(long)]
    pub all: bool,
    /// Leave out the tasks that are marked as optional.
    #[arg(long, conflicts_with_all = ["all", "fix"])]
    pub skip_optional: bool,
    /// Edit a Markdown plan to withdraw its false statements of independence. If the plan is -, it
    /// is read from standard input and the edited plan is printed.
    #[arg(long, conflicts_with = "check", requires = "plan")]
    pub fix: bool,
    /// Exit with status 1 if a statement of independence is false. The plan is not changed.
    #[arg(long)]
    pub check: bool,
    /// With --fix, show what would be corrected, without changing the plan.
    #[arg(long, requires = "fix")]
    pub dry_run: bool,
    /// Read the plan in this format. By default the format is detected from the file.
    #[arg(long, value_parser = PossibleValuesParser::new(DIALECTS.iter().map(|dialect| dialect.name))
        .try_map(|name| Dialect::named(&name).ok_or("no such dialect")))]
    pub dialect: Option<&'static Dialect>,
    /// How to print the result: as JSON, as Markdown, as variable assignments for a shell, as a
    /// Mermaid graph, or as a Makefile that runs $(PLANKIT_RUN) ID for each task.
    #[arg(long, default_value = "json", help_heading = "Output")]
    pub format: Format,
    /// Print only this field of the JSON result, such as next.tasks. A list is printed with one
    /// item on each line.
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    pub get: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Json,
    Md,
    Sh,
    Mermaid,
    Make,
}

impl Args {
    /// The three formats that are text all take the place of Markdown.
    pub fn output(&self) -> Output {
        let format = match self.format {
            Format::Json => plankit_cli::Format::Json,
            Format::Sh => plankit_cli::Format::Sh,
            Format::Md | Format::Mermaid | Format::Make => plankit_cli::Format::Md,
        };
        Output {
            format: Some(format),
            get: self.get.clone(),
        }
    }
}
