//! The command line.

use clap::{Parser, Subcommand};
use plankit_cli::Output;

/// Open a git worktree for a task, and land it only if it passes a verification
///
/// Landings take turns. Each brings its tree up to your branch, runs the verification there, and
/// only then moves the branch. Your uncommitted work is never stashed, committed or overwritten.
#[derive(Debug, Parser)]
#[command(disable_help_subcommand = true)]
#[command(
    name = "task-tree",
    version,
    after_help = "Examples:
  echo cedar >\"$(task-tree open lid --get path)/lid.txt\"
  task-tree land lid --verify 'make test' --message 'Add the lid'
  task-tree list --format md

Exit status:
  0 done, 1 the work did not land or the tree was kept, 2 bad input, 3 git or I/O failed"
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Create a tree from the tip of your branch, or find the one that has this name
    #[command(after_help = "Examples:
  cd \"$(task-tree open lid --copy .env --setup 'npm ci' --get path)\"

Exit status:
  0 opened, 2 bad input, 3 the setup, git or I/O failed")]
    Open(Open),
    /// Commit a tree's work, verify it on top of your branch, move the branch and drop the tree
    ///
    /// If the work does not land, the tree stays. It then holds the branch's tip, and conflict
    /// markers where both changed the same lines. Mend the files, and land it again.
    #[command(after_help = "Examples:
  task-tree land lid --verify 'make test' --message 'Add the lid'

Exit status:
  0 landed, 1 not landed, 2 bad input, 3 git or I/O failed")]
    Land(Land),
    /// Remove a tree and its branch
    #[command(after_help = "Examples:
  task-tree drop lid --force

Exit status:
  0 removed, 1 kept because it holds work, 2 bad input, 3 git or I/O failed")]
    Drop(Drop),
    /// List the trees of this checkout
    #[command(after_help = "Examples:
  task-tree list --get trees.path

Exit status:
  0 listed, 2 bad input, 3 git or I/O failed")]
    List {
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Debug, clap::Args)]
pub struct Open {
    /// The tree's name
    pub name: String,
    /// A shell command to run in a new tree; by default setup in plankit.toml
    #[arg(long, value_name = "CMD")]
    pub setup: Option<String>,
    /// An ignored file, folder or glob to copy into a new tree; by default copy in plankit.toml
    #[arg(long, value_name = "PATH")]
    pub copy: Vec<String>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Land {
    /// The tree's name
    pub name: String,
    /// A shell command that must succeed; by default verify in plankit.toml
    #[arg(long, value_name = "CMD")]
    pub verify: Option<String>,
    /// The message for what is still uncommitted; by default the tree's name
    #[arg(short, long, value_name = "TEXT")]
    pub message: Option<String>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, clap::Args)]
pub struct Drop {
    /// The tree's name
    pub name: String,
    /// Remove it even if it holds work that has not landed
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub output: Output,
}
