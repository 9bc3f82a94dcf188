//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum};
use plankit_cli::Output;
use plankit_plan::{DIALECTS, Dialect, Strategy};

/// Find which of a plan's tasks can safely run together.
///
/// It checks the plan's claims of independence against declared dependencies, interfaces, shared files, and the
/// files, modules, symbols and endpoints that one task uses and another creates. Every edge comes with its evidence.
#[derive(Debug, Parser)]
#[command(name = "group-tasks", version)]
#[command(after_help = "Examples:
  group-tasks plan.md --strategy waves --format md
  plan-ticks plan.md | group-tasks --all --format mermaid
  group-tasks plan.md --fix

Exit status:
  0 done, 1 --check found a false claim, 2 bad input such as a cycle or an unknown id, 3 I/O failure")]
pub struct Args {
    /// The plan, as Markdown or the JSON of plan-ticks; standard input if - or left out
    pub plan: Option<PathBuf>,
    /// adjacent groups neighbours that rightly claim independence; waves starts each task as early as it can
    #[arg(long, default_value = "adjacent", value_parser = PossibleValuesParser::new(["adjacent", "waves"])
        .map(|name| if name == "waves" { Strategy::Waves } else { Strategy::Adjacent }))]
    pub strategy: Strategy,
    /// Include finished tasks
    #[arg(long)]
    pub all: bool,
    /// Leave out optional tasks
    #[arg(long, conflicts_with_all = ["all", "fix"])]
    pub skip_optional: bool,
    /// Withdraw false claims of independence, in place, or as a filter if the plan is -
    #[arg(long, conflicts_with = "check", requires = "plan")]
    pub fix: bool,
    /// Exit 1 if --fix would change anything
    #[arg(long)]
    pub check: bool,
    /// With --fix, write nothing
    #[arg(long, requires = "fix")]
    pub dry_run: bool,
    /// Read the plan in this dialect, and not the one detected
    #[arg(long, value_parser = PossibleValuesParser::new(DIALECTS.iter().map(|dialect| dialect.name))
        .try_map(|name| Dialect::named(&name).ok_or("no such dialect")))]
    pub dialect: Option<&'static Dialect>,
    /// JSON, Markdown, shell assignments, a Mermaid graph, or a Makefile that calls $(PLANKIT_RUN) ID for each task
    #[arg(long, default_value = "json", help_heading = "Output")]
    pub format: Format,
    /// Print one field raw, such as next.tasks; a list prints an item a line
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
