//! Giving a new tree what git does not: ignored files, and the results of a setup command.

use std::path::{Component, Path, PathBuf};
use std::process::Command;

use plankit_store::{Error, Result, create_folder};
use plankit_work::digest;

use crate::Tree;

impl Tree<'_> {
    /// Whether [`Self::mark_prepared`] was called since its folder was made.
    pub fn is_prepared(&self) -> bool {
        self.state.is_prepared
    }

    /// Copies the files and folders that match these globs in a folder of the checkout. Gives a
    /// warning for each glob that matches nothing.
    pub fn copy_in(&mut self, folder: &Path, globs: &[String]) -> Result<Vec<String>> {
        let mut unmatched = Vec::new();
        for glob in globs {
            let is_inward = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            if !Path::new(glob).components().all(is_inward) {
                return Err(Error::input(format!(
                    "cannot copy {glob}: give a path inside the project"
                )));
            }
            let pattern = format!(
                "{}/{glob}",
                glob::Pattern::escape(&folder.to_string_lossy())
            );
            let found = glob::glob(&pattern);
            let found =
                found.map_err(|error| Error::input(format!("cannot copy {glob}: {error}")))?;
            let sources: Vec<_> = found.flatten().collect();
            if sources.is_empty() {
                unmatched.push(format!(
                    "nothing matches {glob}, so it is not copied into the tree"
                ));
            }
            for source in sources {
                let from_top = self.checkout.relative(source.parent().unwrap_or(folder));
                let copied = from_top
                    .zip(source.file_name())
                    .map(|(above, name)| above.join(name));
                self.state.copied.extend(copied);
                copy(
                    &source,
                    &self.counterpart(source.parent().unwrap_or(folder)),
                )?;
            }
        }
        Ok(unmatched)
    }

    /// What [`Self::copy_in`] copied, from the top of the tree.
    pub fn copied(&self) -> &[PathBuf] {
        &self.state.copied
    }

    /// Says that the copies and the setup are done. What they made is no work, and does not land.
    pub fn mark_prepared(&mut self) -> Result<()> {
        self.note_byproducts()?;
        self.state.is_prepared = true;
        self.save()
    }

    /// Undoes changes to tracked files, and notes the untracked ones. All work must be committed.
    pub(crate) fn note_byproducts(&mut self) -> Result<()> {
        let status = self.git.status()?;
        if status.dirty.len() > status.untracked.len() {
            self.git.run(&["reset", "--quiet", "--hard"])?;
        }
        for path in status
            .untracked
            .iter()
            .filter(|path| !crate::gather::is_cached(path))
        {
            let digest = digest(&self.git.top().join(path));
            self.state
                .byproducts
                .insert(path.to_string_lossy().into_owned(), digest);
        }
        Ok(())
    }
}

fn copy(source: &Path, into: &Path) -> Result<()> {
    create_folder(into)?;
    let copied = Command::new("cp")
        .arg("-RHp")
        .arg(source)
        .arg(into)
        .output();
    let copied = copied.map_err(|error| Error::io(source, "copy", &error))?;
    match copied.status.success() {
        true => Ok(()),
        false => Err(Error::Environment(
            String::from_utf8_lossy(&copied.stderr).trim().to_owned(),
        )),
    }
}
