//! Opening, listing and dropping trees.

use std::path::{Path, PathBuf};

use plankit_store::{Error, Folder, Result};
use plankit_work::Git;

use crate::state::{self, State};
use crate::{Checkout, submodules};

const LONGEST_NAME: usize = 100;

/// A worktree on a branch of its own.
#[derive(Debug)]
pub struct Tree<'c> {
    pub(crate) checkout: &'c Checkout,
    name: String,
    pub(crate) git: Git,
    pub(crate) state: State,
    /// A file whose changes in the tree are no work, and never conflict.
    pub(crate) disregarded: Option<PathBuf>,
}

impl Checkout {
    /// The tree of this name, if it was opened and not dropped. Its folder may be gone.
    pub fn tree(&self, name: &str) -> Result<Option<Tree<'_>>> {
        let mut tree = Tree::unopened(self, name)?;
        let Some(state) = state::load(&tree.state_file())? else {
            return Ok(None);
        };
        tree.state = state;
        Ok(Some(tree))
    }

    pub fn trees(&self) -> Result<Vec<Tree<'_>>> {
        let mut trees = Vec::new();
        for entry in self
            .trees
            .join(".state")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
        {
            if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".json") {
                trees.extend(self.tree(name)?);
            }
        }
        trees.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(trees)
    }

    /// The tree of this name, which is created from the tip of `target` if need be.
    pub fn open(&self, name: &str, target: &str) -> Result<Tree<'_>> {
        let mut tree = match self.tree(name)? {
            Some(tree) => tree,
            None => Tree::unopened(self, name)?,
        };
        target.clone_into(&mut tree.state.target);
        if !tree.exists() {
            tree.create()?;
        }
        Ok(tree)
    }
}

impl<'c> Tree<'c> {
    fn unopened(checkout: &'c Checkout, name: &str) -> Result<Self> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let is_valid = name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.len() <= LONGEST_NAME
            && name.chars().all(is_plain)
            && !(name.contains("..") || name.ends_with('.') || name.ends_with(".lock"));
        if !is_valid {
            return Err(Error::input(format!(
                "{name:?} cannot name a tree and its branch; use letters, digits and dashes"
            )));
        }
        Ok(Self {
            checkout,
            name: name.to_owned(),
            git: Git::at(&checkout.trees.join(name)),
            state: State::default(),
            disregarded: None,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> &Path {
        self.git.top()
    }

    /// The place in this tree that stands for a place in the checkout.
    pub fn counterpart(&self, place: &Path) -> PathBuf {
        match self.checkout.relative(place) {
            Some(relative) => self.path().iter().chain(&relative).collect(),
            None => self.path().to_owned(),
        }
    }

    pub fn branch(&self) -> String {
        format!("plankit/{}/{}", self.checkout.key, self.name)
    }

    /// The branch that it is to land on.
    pub fn target(&self) -> &str {
        &self.state.target
    }

    /// The commit of that branch on which its work rests.
    pub fn base(&self) -> &str {
        &self.state.base
    }

    /// Whether its files are there.
    pub fn exists(&self) -> bool {
        self.state.is_whole
            && self
                .git_folder()
                .is_some_and(|own| own.join("HEAD").exists())
    }

    /// From now on, changes to this file in the tree are no work. The path is from the tree's top.
    pub fn disregard(&mut self, file: Option<PathBuf>) {
        self.disregarded = file;
    }

    pub(crate) fn git_folder(&self) -> Option<PathBuf> {
        let link = std::fs::read_to_string(self.path().join(".git")).ok()?;
        Some(
            self.path()
                .join(link.strip_prefix("gitdir: ")?.trim_end_matches('\n')),
        )
    }

    fn state_file(&self) -> PathBuf {
        self.checkout
            .trees
            .join(format!(".state/{}.json", self.name))
    }

    pub(crate) fn save(&self) -> Result<()> {
        state::store(&self.state_file(), &self.state)
    }

    /// If only the folder was deleted, the branch still has the tree's commits.
    fn create(&mut self) -> Result<()> {
        let (main, branch) = (self.checkout.git(), self.branch());
        let mut tips = self.checkout.tips()?;
        let kept = tips.remove(&branch);
        if kept.is_none() || self.state.base.is_empty() {
            self.state.base = match tips.remove(&self.state.target) {
                Some(tip) => tip,
                None => self.checkout.tip(&self.state.target)?,
            };
            tips.retain(|name, _| !name.starts_with("plankit/"));
            self.state.other_tips = tips.into_values().collect();
        }
        if self.state.is_whole && self.path().exists() {
            self.set_files_aside()?;
        }
        (self.state.is_whole, self.state.is_prepared) = (false, false);
        self.save()?;
        if kept.is_some() || self.path().exists() {
            self.remove_folder()?;
        }
        self.unlock()?;
        let mut add = main.command(&["worktree", "add", "--quiet", "--no-checkout"]);
        // Twice, since git may still know a locked worktree whose folder is gone.
        add.args(["--force", "--force", "-B", &branch])
            .arg(self.path())
            .arg(kept.as_ref().unwrap_or(&self.state.base));
        // git fails on a worktree that another call has half added.
        let alone = Folder::lock(&self.checkout.common_folder)?;
        main.checked(&mut add)?;
        drop(alone);
        self.git
            .run(&["checkout", "--quiet", "--force", "--no-recurse-submodules"])?;
        submodules::update(&main, &self.git)?;
        self.state.is_whole = true;
        self.save()
    }

    /// Keeps the files of a tree that git no longer knows, such as one of an earlier clone.
    fn set_files_aside(&self) -> Result<()> {
        let names = (1..).map(|n| self.checkout.trees.join(format!("{}~{n}", self.name)));
        let free = names
            .into_iter()
            .find(|path| !path.exists())
            .unwrap_or_default();
        std::fs::rename(self.path(), free).map_err(|error| Error::io(self.path(), "move", &error))
    }

    /// Removes the locks that a killed git command left. Nothing may be running in the tree.
    pub fn unlock(&self) -> Result<()> {
        let own = self.git_folder().and_then(|own| own.read_dir().ok());
        let mut locks: Vec<PathBuf> = own
            .into_iter()
            .flatten()
            .flatten()
            .map(|e| e.path())
            .collect();
        locks.retain(|path| path.extension().is_some_and(|kind| kind == "lock"));
        let branch_lock = format!("refs/heads/{}.lock", self.branch());
        locks.push(self.checkout.common_folder.join(branch_lock));
        locks.iter().try_for_each(|lock| state::remove(lock))
    }

    fn remove_folder(&self) -> Result<()> {
        state::remove(self.path())?;
        let mut forget = self
            .checkout
            .git()
            .command(&["worktree", "remove", "--force", "--force"]);
        let _alone = Folder::lock(&self.checkout.common_folder)?;
        // This fails if git does not know the folder, which is as good.
        Git::output(forget.arg(self.path())).map(drop)
    }

    /// Removes the tree, its branch and whatever work is in them.
    pub fn remove(mut self) -> Result<()> {
        self.state.is_whole = false;
        self.save()?;
        self.unlock()?;
        self.remove_folder()?;
        let branch = format!("refs/heads/{}", self.branch());
        self.checkout.git().run(&["update-ref", "-d", &branch])?;
        state::remove(&self.state_file())
    }
}
