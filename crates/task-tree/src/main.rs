//! `task-tree`: open a git worktree for a task, and land it only if it passes a verification.

mod args;
mod land;
mod shell;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use args::{Args, Command};
use plankit_cli::{Error, Note, Output, Reply, Result};
use plankit_store::Config;
use plankit_tree::{Checkout, Tree};
use serde::Serialize;
use shell::Script;

fn main() -> ExitCode {
    plankit_cli::main("task-tree", |args: Args| {
        let checkout = Checkout::find(Path::new("."))?;
        checkout.recover()?;
        match args.command {
            Command::Open(args) => open(&checkout, &args),
            Command::Land(args) => land::land(&checkout, &args),
            Command::Drop(args) => drop_tree(&checkout, &args),
            Command::List { output } => list(&checkout, &output),
        }
    })
}

#[derive(Serialize)]
struct Described {
    name: String,
    path: PathBuf,
    branch: String,
    /// The branch that it is to land on.
    target: String,
    exists: bool,
}

impl Described {
    fn of(tree: &Tree) -> Self {
        Self {
            name: tree.name().to_owned(),
            path: tree.path().to_owned(),
            branch: tree.branch(),
            target: tree.target().to_owned(),
            exists: tree.exists(),
        }
    }

    fn item(&self) -> String {
        let gone = if self.exists {
            ""
        } else {
            " (its folder is gone)"
        };
        format!("- {}: {}{gone}\n", self.name, self.path.display())
    }
}

fn open(checkout: &Checkout, args: &args::Open) -> Result<Reply> {
    let config = Config::find(Path::new("."))?;
    let target = match checkout.tree(&args.name)? {
        Some(tree) => tree.target().to_owned(),
        None => checkout.landing_branch()?,
    };
    let mut tree = checkout.open(&args.name, &target)?;
    let mut warnings = Vec::new();
    if !tree.is_prepared() {
        let (folder, globs) = match config.folder().filter(|_| args.copy.is_empty()) {
            Some(folder) => (folder, &config.copy),
            None => (Path::new("."), &args.copy),
        };
        warnings = tree
            .copy_in(folder, globs)?
            .into_iter()
            .map(Note::new)
            .collect();
        let setup = Script::chosen(args.setup.as_deref(), config.setup.as_deref(), &config);
        if let Some(setup) = setup
            && !setup.passes(&tree, &shell::catch_signals()?)?
        {
            return Err(Error::Environment(
                "the setup failed; mend it, and open the tree again".to_owned(),
            ));
        }
        tree.mark_prepared()?;
    }
    args.output
        .render(&Described::of(&tree), warnings, Described::item)
}

#[derive(Serialize)]
struct Dropped {
    dropped: bool,
}

fn drop_tree(checkout: &Checkout, args: &args::Drop) -> Result<Reply> {
    let mut tree = known(checkout, &args.name)?;
    let dropped = args.force || !tree.holds_work()?;
    let reply = args
        .output
        .render(&Dropped { dropped }, Vec::new(), |_| String::new())?;
    if !dropped {
        let reason = "the tree holds work that has not landed; land it, or drop it with --force";
        return Ok(reply.answer(false).because([Note::new(reason)]));
    }
    tree.remove()?;
    Ok(reply)
}

#[derive(Serialize)]
struct Listed {
    trees: Vec<Described>,
}

fn list(checkout: &Checkout, output: &Output) -> Result<Reply> {
    let trees = checkout.trees()?.iter().map(Described::of).collect();
    output.render(&Listed { trees }, Vec::new(), |listed| {
        listed.trees.iter().map(Described::item).collect()
    })
}

fn known<'c>(checkout: &'c Checkout, name: &str) -> Result<Tree<'c>> {
    let unknown = || {
        Error::input(format!(
            "no tree is called {name}; `task-tree list` names them"
        ))
    };
    checkout.tree(name)?.ok_or_else(unknown)
}
