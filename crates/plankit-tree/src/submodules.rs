//! Giving a tree the submodules that the checkout has.

use plankit_store::Result;
use plankit_work::Git;

/// Checks out each submodule that is checked out in `main`, cloning it from there. So a tree needs
/// no network, and gets commits that were never pushed.
pub(crate) fn update(main: &Git, tree: &Git) -> Result<()> {
    if !tree.top().join(".gitmodules").exists() {
        return Ok(());
    }
    let paths = [
        "config",
        "--file",
        ".gitmodules",
        "--null",
        "--get-regexp",
        r"\.path$",
    ];
    for entry in tree.ask(&paths)?.unwrap_or_default().split('\0') {
        let Some((name, path)) = entry.split_once(".path\n") else {
            continue;
        };
        let source = main.top().join(path);
        if !source.join(".git").exists() {
            continue;
        }
        let url = format!("{name}.url={}", source.display());
        let mut words = vec!["-c", "protocol.file.allow=always", "-c", &url];
        let active = format!("{name}.active=true");
        words.extend([
            "-c",
            &active,
            "submodule",
            "update",
            "--quiet",
            "--checkout",
            "--",
            path,
        ]);
        tree.run(&words)?;
        update(&Git::at(&source), &Git::at(&tree.top().join(path)))?;
    }
    Ok(())
}
