//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use plankit_cli::Output;

/// Find the folder that holds a task's planning artifacts.
///
/// It prints ROOT/.workflow_artifacts/TASK, with /stage-N for a stage. The root is --project-root; else
/// $QUOIN_ARTIFACT_ROOT; else, walking up, the artifact_root of a .quoin-workspace.json or a folder that holds
/// .workflow_artifacts; else the start.
#[derive(Debug, Parser)]
#[command(
    name = "path-resolve",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true
)]
#[command(
    disable_help_subcommand = true,
    after_help = "Examples:
  path-resolve --task pay-retry --stage 'retry queue' --create
  triage 'large: stage 2 of pay-retry' | path-resolve - --get plan

Exit status:
  0 found, 2 bad usage or an unknown stage, 3 an I/O failure or a nested root under --verify-root"
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The JSON of triage, which gives the task and stage; - for standard input
    pub triage: Option<PathBuf>,
    /// The task's name
    #[arg(long)]
    pub task: Option<String>,
    /// A stage's number, or its name under "## Stage decomposition" in architecture.md
    #[arg(long, value_name = "N|NAME", allow_negative_numbers = true)]
    pub stage: Option<String>,
    /// Use this root, and search for none
    #[arg(long, value_name = "DIR")]
    pub project_root: Option<PathBuf>,
    /// Where the search for the root starts
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub start: PathBuf,
    /// Print the root, and not a task's folder
    #[arg(long)]
    pub print_project_root: bool,
    /// Create the folder
    #[arg(long)]
    pub create: bool,
    /// If the stage is not found, warn and give the task's own folder
    #[arg(long)]
    pub fallback: bool,
    /// Exit 3 if a folder above the root holds .workflow_artifacts too
    #[arg(long)]
    pub verify_root: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Say where a critic may keep scratch work; it creates nothing
    #[command(after_help = r#"Examples:
  eval "$(path-resolve scratch --issue 42 --slot critic-a --format sh || echo false)"
  path-resolve scratch --audit .

Exit status:
  0 done, 1 --audit found scratch folders, 2 bad usage or a preset outside the base, 3 I/O failure"#)]
    Scratch(Scratch),
}

#[derive(Debug, clap::Args)]
pub struct Scratch {
    /// The issue's number
    #[arg(long, value_name = "N", required_unless_present = "audit")]
    pub issue: Option<u64>,
    /// The worker's folder, such as critic-a or skeptic-1
    #[arg(long, value_name = "NAME", required_unless_present = "audit")]
    pub slot: Option<String>,
    /// The session; by default $CLAUDE_SESSION_ID, $SESSION_ID or $CLAUDE_CODE_SESSION_ID
    #[arg(long, value_name = "ID")]
    pub sid: Option<String>,
    /// List the forbidden scratch folders in and beside this repository
    #[arg(long, value_name = "REPO", conflicts_with_all = ["issue", "slot", "sid"])]
    pub audit: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}
