//! Bringing a tree up to the branch.
//!
//! Afterwards the tree is always in one shape: its own commits in a line on the branch's tip, and
//! the rest as uncommitted changes, conflict markers included. No merge or rebase is left in
//! progress, so an agent that cannot write in `.git` can still resolve a conflict.

use std::path::PathBuf;

use plankit_store::{Error, Result};
use plankit_work::Git;

use crate::gather::MARKER_SEARCH;
use crate::state::Step;
use crate::{Refusal, Tree, Work, submodules};

impl Tree<'_> {
    /// Puts the work that was just gathered on top of `tip`, and gives the files that conflict.
    pub fn catch_up(&mut self, work: &Work, tip: &str) -> Result<Vec<PathBuf>> {
        if work.refusal == Some(Refusal::OtherBranch) {
            // Replaying those commits would pass them off as the tree's own.
            return Ok(Vec::new());
        }
        let (files, conflicts) = self.merged(work, tip)?;
        self.move_onto(tip, work, files.clone())?;
        for file in &conflicts {
            let time = self.written_at(file);
            if time.is_some() && self.count_markers(&files, file)? == 0 {
                self.state.unmarked_conflicts.insert(file.clone(), time);
                self.save()?;
            }
        }
        Ok(conflicts)
    }

    /// Catches up for a landing. If the work cannot land, this changes nothing and gives the
    /// reason.
    pub fn bring_up(&mut self, work: &Work, tip: &str) -> Result<Option<Refusal>> {
        if work.refusal.is_some() {
            return Ok(work.refusal.clone());
        }
        let (files, conflicts) = self.merged(work, tip)?;
        if !conflicts.is_empty() {
            return Ok(Some(Refusal::Conflict(conflicts)));
        }
        self.move_onto(tip, work, files).map(|()| None)
    }

    fn move_onto(&mut self, tip: &str, work: &Work, files: String) -> Result<()> {
        let is_merging = self
            .git_folder()
            .is_some_and(|own| own.join("MERGE_HEAD").exists());
        if work.head == tip && work.base == tip && !is_merging {
            tip.clone_into(&mut self.state.base);
            self.state.caught_up = files;
            return self.save();
        }
        self.state.unfinished = Some(Step::CatchUp {
            head: work.head.clone(),
            files: work.files.clone(),
        });
        self.save()?;
        let head = self.replay_commits(work, tip)?;
        self.set_to(&head, &files)?;
        submodules::update(&self.checkout.git(), &self.git)?;
        tip.clone_into(&mut self.state.base);
        self.state.caught_up = files;
        self.state.unfinished = None;
        self.save()
    }

    /// Makes `head` the last commit, and `files` the staged and the working files.
    pub(crate) fn set_to(&self, head: &str, files: &str) -> Result<()> {
        self.git.run(&[
            "read-tree",
            "--reset",
            "-u",
            "--no-recurse-submodules",
            files,
        ])?;
        if self
            .git_folder()
            .is_some_and(|own| own.join("MERGE_HEAD").exists())
        {
            self.git.run(&["merge", "--quit"])?;
        }
        self.git.run(&["update-ref", "HEAD", head]).map(drop)
    }

    /// The id of the merged files, and those of them that conflict.
    fn merged(&self, work: &Work, tip: &str) -> Result<(String, Vec<PathBuf>)> {
        if tip == work.base {
            return Ok((work.files.clone(), Vec::new()));
        }
        // Both sides get the base as their only parent, since the branch may have been rewritten.
        let landed = self.commit_on(&work.base, &format!("{tip}^{{tree}}"))?;
        let own = self.commit_on(&work.base, &work.files)?;
        let merge = [
            "merge-tree",
            "--write-tree",
            "--name-only",
            "--no-messages",
            "-z",
        ];
        let output = Git::output(self.git.command(&merge).args([landed, own]))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let mut records = printed.split('\0').filter(|record| !record.is_empty());
        let Some(files) = records.next() else {
            let cause = String::from_utf8_lossy(&output.stderr);
            return Err(Error::Environment(format!(
                "git merge-tree failed: {}",
                cause.trim()
            )));
        };
        let mut conflicts: Vec<PathBuf> = records.map(PathBuf::from).collect();
        if conflicts.is_empty() && !output.status.success() {
            conflicts.push("a renamed folder".into());
        }
        Ok((files.to_owned(), conflicts))
    }

    fn commit_on(&self, parent: &str, files: &str) -> Result<String> {
        self.git.run(&[
            "commit-tree",
            "--no-gpg-sign",
            "-m",
            "Merge side",
            "-p",
            parent,
            files,
        ])
    }

    /// Gives the last of the tree's own commits once they stand on `tip`.
    ///
    /// A commit keeps the changes that apply cleanly. Commits that cannot be replayed, that hold
    /// conflict markers or that replace the history are given up.
    /// Either way the merged files have all that they changed.
    fn replay_commits(&self, work: &Work, tip: &str) -> Result<String> {
        let own = format!("{}..{}", work.base, work.head);
        if work.head == work.base
            || !self.git.is_ancestor(&work.base, &work.head)?
            || !self
                .git
                .run(&["log", "-m", "--format=%h", "-s", MARKER_SEARCH, &own])?
                .is_empty()
        {
            return Ok(tip.to_owned());
        }
        let all = self.git.run(&["rev-list", "--count", &own])?;
        let with_changes = self.git.run(&["rev-list", "--count", &own, "--", "."])?;
        if tip == work.base && all == with_changes {
            return Ok(work.head.clone());
        }
        self.git.run(&["reset", "--quiet", "--hard"])?;
        let mut rebase = vec!["-c", "rerere.enabled=false", "-c", "maintenance.auto=false"];
        rebase.extend([
            "rebase",
            "--quiet",
            "--force-rebase",
            "--strategy-option=ours",
        ]);
        rebase.extend([
            "--no-keep-empty",
            "--empty=drop",
            "--no-autosquash",
            "--no-update-refs",
        ]);
        rebase.extend(["--onto", tip, &work.base]);
        if self.git.ask(&rebase)?.is_some() {
            return self.git.run(&["rev-parse", "HEAD"]);
        }
        self.git.ask(&["rebase", "--abort"])?;
        Ok(tip.to_owned())
    }
}
