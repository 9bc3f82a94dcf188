//! Taking a turn in the queue, and moving the user's branch and files to a verified commit.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use plankit_process::{FileLock, Signals};
use plankit_store::{Error, Result};
use plankit_work::Git;
use serde::{Deserialize, Serialize};

use crate::index::Index;
use crate::{Checkout, state};

/// The right to verify and to land, which one process of a checkout has at a time.
#[derive(Debug)]
pub struct Turn<'c> {
    checkout: &'c Checkout,
    _lock: FileLock,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Advance {
    Moved,
    /// Someone else moved the branch first, so the work must be brought up and verified again.
    Overtaken,
    /// The user has uncommitted work in these files, and nothing was touched.
    InTheWay(Vec<PathBuf>),
}

/// A move that has begun. The branch moves first, and the files follow.
#[derive(Serialize, Deserialize)]
struct Move {
    branch: String,
    from: String,
    to: String,
    /// A file that the caller updates by itself.
    spared: Option<PathBuf>,
}

/// The files that a move changes.
#[derive(Default)]
struct Changes {
    /// All but the spared one.
    files: Vec<PathBuf>,
    /// The spared one, if the move changes it.
    spared: Vec<PathBuf>,
    added: HashSet<PathBuf>,
    deleted: HashSet<PathBuf>,
}

impl Checkout {
    /// Waits for the turn, and finishes any landing that was killed. Gives `None` on a signal.
    pub fn wait_for_turn(&self, signals: &Signals) -> Result<Option<Turn<'_>>> {
        let path = self.turn_lock();
        let lock = FileLock::wait_exclusive(&path, signals);
        self.begin_turn(lock.map_err(|error| Error::io(&path, "lock", &error))?)
    }

    /// Finishes a landing that was killed. If another has the turn, that one does it.
    pub fn recover(&self) -> Result<()> {
        if !self.has_unfinished_move() {
            return Ok(());
        }
        let path = self.turn_lock();
        let lock = FileLock::try_exclusive(&path);
        self.begin_turn(lock.map_err(|error| Error::io(&path, "lock", &error))?)
            .map(drop)
    }

    fn begin_turn(&self, lock: Option<FileLock>) -> Result<Option<Turn<'_>>> {
        let Some(_lock) = lock else { return Ok(None) };
        let turn = Turn {
            checkout: self,
            _lock,
        };
        if self.has_unfinished_move() {
            turn.finish_killed_move()?;
        }
        Ok(Some(turn))
    }

    fn has_unfinished_move(&self) -> bool {
        self.move_file().exists() || Index::is_left_locked(self)
    }

    fn turn_lock(&self) -> PathBuf {
        self.git_folder.join("plankit-turn")
    }

    fn move_file(&self) -> PathBuf {
        self.git_folder.join("plankit-move.json")
    }
}

impl Turn<'_> {
    /// Moves the checked-out branch from one commit to a later one, with the index and the files.
    /// Of the file `spared`, only the index's entry is changed.
    pub fn advance(
        &self,
        branch: &str,
        from: &str,
        to: &str,
        spared: Option<&Path>,
    ) -> Result<Advance> {
        if !self.checkout.git().is_ancestor(from, to)? {
            return Err(Error::Environment(format!(
                "nothing landed, since {to:.7} would replace the history of {branch}"
            )));
        }
        let index = Index::lock(self.checkout)?;
        self.checkout.check_still_on(branch)?;
        let status = index.git.status()?;
        if status.head.as_deref() != Some(from) {
            return Ok(Advance::Overtaken);
        }
        let step = Move {
            branch: branch.to_owned(),
            from: from.to_owned(),
            to: to.to_owned(),
            spared: spared.map(Path::to_owned),
        };
        let changes = step.changes(&index.git)?;
        let blocking = in_the_way(&index.git, &changes, &status.dirty)?;
        if !blocking.is_empty() {
            return Ok(Advance::InTheWay(blocking));
        }
        index.reset(to, &changes.spared)?;
        // This fails on a file that really differs, and none of those is in the way.
        Git::output(&mut index.command(&["update-index", "-q", "--refresh"]))?;

        state::store(&self.checkout.move_file(), &step)?;
        let name = format!("refs/heads/{branch}");
        index.run(&["update-ref", "-m", "plankit: land", &name, to, from])?;
        index.run(&["read-tree", "-m", "-u", "--no-recurse-submodules", from, to])?;
        index.store()?;
        state::remove(&self.checkout.move_file())?;
        Ok(Advance::Moved)
    }

    fn finish_killed_move(&self) -> Result<()> {
        let checkout = self.checkout;
        plankit_process::stop_marked(&Index::mark_of(checkout));
        let has_kept_others_out = Index::is_left_locked(checkout);
        let index = Index::lock(checkout)?;
        let Some(step) = state::load::<Move>(&checkout.move_file())? else {
            return Ok(());
        };
        if has_kept_others_out {
            state::remove(&checkout.git_folder.join("HEAD.lock"))?;
            let branch_lock = format!("refs/heads/{}.lock", step.branch);
            state::remove(&checkout.common_folder.join(branch_lock))?;
        }
        if index.git.run(&["rev-parse", "HEAD"])? == step.to {
            step.bring_files_after(&index)?;
        }
        state::remove(&checkout.move_file())
    }
}

impl Move {
    fn changes(&self, git: &Git) -> Result<Changes> {
        let mut changes = Changes::default();
        for (kind, path) in git.kinds_of_difference(&self.from, &self.to)? {
            changes.added.extend((kind == b'A').then(|| path.clone()));
            changes.deleted.extend((kind == b'D').then(|| path.clone()));
            match self.spared.as_ref() == Some(&path) {
                true => changes.spared.push(path),
                false => changes.files.push(path),
            }
        }
        Ok(changes)
    }

    /// Updates each file that is still the old one, or was cut off. One that was edited since
    /// stays.
    fn bring_files_after(&self, index: &Index) -> Result<()> {
        let Changes {
            files: changed,
            spared,
            added,
            deleted,
        } = self.changes(&index.git)?;
        index.reset(&self.from, &changed)?;
        Git::output(&mut index.command(&["update-index", "-q", "--refresh"]))?;
        let edited = index
            .git
            .checked(&mut index.command(&["diff-files", "--name-only", "-z"]))?;
        let edited: HashSet<&[u8]> = edited.split(|&byte| byte == 0).collect();

        let mut to_write = Vec::new();
        for path in &changed {
            let file = index.git.top().join(path);
            let has_content = file
                .symlink_metadata()
                .is_ok_and(|found| !found.is_dir() && found.len() > 0);
            if has_content
                && (added.contains(path) || edited.contains(path.as_os_str().as_encoded_bytes()))
            {
                continue;
            }
            match deleted.contains(path) {
                true => _ = std::fs::remove_file(&file),
                false => to_write.push(path.clone()),
            }
        }
        index.reset(&self.to, &[changed, spared].concat())?;
        let mut write = index.command(&["checkout-index", "--force", "--index", "-z", "--stdin"]);
        index.git.with_paths(&mut write, &to_write)?;
        index.store()
    }
}

/// The user's files that the move would overwrite. git itself would overwrite an ignored one.
fn in_the_way(git: &Git, changes: &Changes, dirty: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let changed = &changes.files;
    let files: HashSet<&Path> = changed.iter().map(PathBuf::as_path).collect();
    let with_folders: HashSet<&Path> = changed.iter().flat_map(|path| path.ancestors()).collect();
    let mut blocking = dirty.to_vec();
    blocking.retain(|path| {
        with_folders.contains(&**path) || path.ancestors().any(|above| files.contains(above))
    });

    for added in &changes.added {
        let found = git.top().join(added).symlink_metadata();
        if found.is_ok_and(|found| found.is_dir()) {
            let mut untracked = git.command(&["--literal-pathspecs", "ls-files", "--others", "--"]);
            if !git.checked(untracked.arg(added))?.is_empty() {
                blocking.push(added.clone());
            }
            continue;
        }
        let is_file = |path: &&Path| {
            git.top()
                .join(path)
                .symlink_metadata()
                .is_ok_and(|found| !found.is_dir())
        };
        let file = added.ancestors().find(is_file);
        blocking.extend(
            file.filter(|file| !changes.deleted.contains(*file))
                .map(Path::to_owned),
        );
    }
    blocking.sort();
    blocking.dedup();
    Ok(blocking)
}
