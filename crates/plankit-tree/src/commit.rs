//! The commit that is verified. It is taken back unless it lands, so a broken try leaves no
//! history.

use std::path::Path;

use plankit_store::Result;
use plankit_work::Git;

use crate::state::Step;
use crate::{Refusal, Tree};

impl Tree<'_> {
    /// Stages a file that was edited after [`Self::catch_up`].
    pub fn include(&self, file: &Path) -> Result<()> {
        self.git
            .checked(self.git.command(&["update-index", "--"]).arg(file))
            .map(drop)
    }

    fn has_uncommitted_work(&self) -> Result<bool> {
        Ok(self
            .git
            .ask(&["diff-index", "--cached", "--quiet", "HEAD"])?
            .is_none())
    }

    /// Commits what is staged, if anything is, with the user's hooks. Gives the tree's last commit.
    pub fn commit(&mut self, message: &str) -> Result<Result<String, Refusal>> {
        let head = self.git.run(&["rev-parse", "HEAD"])?;
        self.state.unfinished = Some(Step::Commit { head: head.clone() });
        self.save()?;
        if !self.has_uncommitted_work()? {
            return Ok(Ok(head));
        }
        let commit = [
            "-c",
            "maintenance.auto=false",
            "commit",
            "--quiet",
            "--message",
            message,
        ];
        let output = Git::output(&mut self.git.command(&commit))?;
        if !output.status.success() {
            self.state.unfinished = None;
            self.save()?;
            let printed =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            return Ok(Err(Refusal::Commit(printed)));
        }
        // What a hook edited and did not stage is not in the commit, so it must not be verified.
        self.git
            .run(&["reset", "--quiet", "--hard", "--no-recurse-submodules"])?;
        self.git.run(&["rev-parse", "HEAD"]).map(Ok)
    }

    /// Takes back the commit of [`Self::commit`], and what the verification did to its files.
    pub fn take_back(&mut self, commit: &str) -> Result<()> {
        let Some(Step::Commit { head }) = self.state.unfinished.clone() else {
            return Ok(());
        };
        self.git.run(&["reset", "--quiet", commit])?;
        self.note_byproducts()?;
        self.git.run(&["reset", "--quiet", "--soft", &head])?;
        self.state.unfinished = None;
        self.save()
    }
}
