//! Why work did not land.

use std::fmt;
use std::path::PathBuf;

const MOST_NAMED: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The branch changed these files too.
    Conflict(Vec<PathBuf>),
    /// These files hold conflict markers.
    Markers(Vec<PathBuf>),
    /// These files conflict in a way that markers cannot show, and were not written since.
    Unresolved(Vec<PathBuf>),
    /// It holds commits that were on another of the user's branches.
    OtherBranch,
    /// It created these files, which git ignores.
    Ignored(Vec<PathBuf>),
    /// It changed these submodules, whose commits would be lost with the tree.
    Submodules(Vec<PathBuf>),
    /// `git commit` failed, and printed this.
    Commit(String),
    /// The user has uncommitted work in these files.
    InTheWay(Vec<PathBuf>),
    /// Others moved the branch during each of several verifications.
    Overtaken,
}

impl Refusal {
    /// How often a landing starts again because the branch moved, before it is [`Self::Overtaken`].
    pub const MOST_RESTARTS: usize = 5;
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Conflict(files) => {
                write!(f, "its work conflicts with the branch in {}", list(files))
            }
            Self::Markers(files) => write!(f, "conflict markers are left in {}", list(files)),
            Self::Submodules(files) => write!(
                f,
                "it changed the submodule {}, which cannot land from a worktree",
                list(files)
            ),
            Self::Unresolved(files) => write!(
                f,
                "only one side of the conflict is in {}; write, delete or touch it to settle that",
                list(files)
            ),
            Self::OtherBranch => write!(
                f,
                "its tree holds commits of another of your branches; take them out, or drop the \
                 tree"
            ),
            Self::Ignored(files) => write!(
                f,
                "git ignores {}, so that cannot land; change .gitignore, or run the task with \
                 --in-place",
                list(files)
            ),
            Self::Commit(_) => write!(f, "git or one of its hooks refused the commit"),
            Self::InTheWay(files) => write!(
                f,
                "your uncommitted work in {} is in the way; commit it or move it",
                list(files)
            ),
            Self::Overtaken => write!(f, "the branch kept moving while the work was verified"),
        }
    }
}

fn list(files: &[PathBuf]) -> String {
    let names: Vec<_> = files
        .iter()
        .take(MOST_NAMED)
        .map(|file| file.to_string_lossy())
        .collect();
    match files.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
