//! Which tasks write the same files, found through an index and not by comparing every pair.
//!
//! It works like a readers-writer lock on names. A task holds each path that it writes exclusively, and shares the
//! folders above it, its endings and the globs that match it. So `src/` conflicts with `src/a.rs` and `a.rs` with
//! `src/a.rs`, while `src/a.rs` and `src/b.rs` only share `src`.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use crate::{Plan, path};

/// A folder's globs are matched one by one up to this many; any more are taken to cover the whole folder.
const GLOBS_A_FOLDER: usize = 16;

/// `task` writes `path`, and so does `earlier`, which calls it `earlier_path`.
#[derive(Debug)]
pub(crate) struct Overlap<'p> {
    pub task: usize,
    pub path: &'p str,
    pub earlier: usize,
    pub earlier_path: &'p str,
}

#[derive(Default)]
struct Holders<'p> {
    exclusive: Option<(usize, &'p str)>,
    shared: Vec<(usize, &'p str)>,
}

type Glob<'p> = (&'p str, Box<dyn Fn(&str) -> bool>);

/// Enough overlaps to keep every two writers of a file in this order: each waits for the latest before it.
pub(crate) fn in_order<'p>(plan: &'p Plan, order: &[usize]) -> Vec<Overlap<'p>> {
    let written = || {
        order.iter().flat_map(|&task| {
            plan.tasks[task]
                .files
                .iter()
                .map(move |path| (task, path.as_str()))
        })
    };
    let mut globs: HashMap<&str, Vec<Glob>> = HashMap::new();
    let mut names: HashMap<&str, &str> = HashMap::new();
    for (_, path) in written() {
        names
            .entry(path)
            .or_insert_with(|| exclusive_name(path, &mut globs));
    }
    let mut holders: HashMap<&str, Holders> = names
        .values()
        .map(|&name| (name, Holders::default()))
        .collect();

    let (mut overlaps, mut seen) = (Vec::new(), HashSet::new());
    for (task, path) in written() {
        let mut wait = |(earlier, earlier_path)| {
            if earlier != task && seen.insert((task, earlier)) {
                overlaps.push(Overlap {
                    task,
                    path,
                    earlier,
                    earlier_path,
                });
            }
        };
        let (own, bare) = (names[path], path.trim_end_matches('/'));
        let above = || path::folders(bare).chain([""]);
        let matching = above()
            .filter_map(|folder| globs.get(folder))
            .flatten()
            .filter(|glob| may_match(glob, bare));
        // `models/` may be written for `src/models/`, so the endings of each folder count too.
        let endings = above().chain([bare]).flat_map(path::endings);
        for name in above()
            .chain(endings)
            .chain(matching.map(|(glob, _)| *glob))
            .filter(|&name| name != own)
        {
            if let Some(held) = holders.get_mut(name) {
                held.exclusive.into_iter().for_each(&mut wait);
                held.shared.push((task, path));
            }
        }
        let held = holders.entry(own).or_default();
        held.exclusive
            .replace((task, path))
            .into_iter()
            .chain(held.shared.drain(..))
            .for_each(&mut wait);
    }
    overlaps
}

fn exclusive_name<'p>(path: &'p str, globs: &mut HashMap<&'p str, Vec<Glob<'p>>>) -> &'p str {
    let path = path.trim_end_matches('/');
    if !path::is_glob(path) {
        return path;
    }
    let folder = path::folders(path)
        .take_while(|folder| !path::is_glob(folder))
        .last()
        .unwrap_or("");
    let listed = globs.entry(folder).or_default();
    if listed.len() == GLOBS_A_FOLDER || path[folder.len()..].trim_matches(['/', '*']).is_empty() {
        return folder;
    }
    listed.push((path, Box::new(path::matcher(path))));
    path
}

/// Whether `glob` could match something that `other`, which lies under the glob's folder, covers.
fn may_match((glob, matches): &Glob, other: &str) -> bool {
    let extension = |path| {
        path::name(path)
            .rsplit_once('.')
            .map(|(_, end)| end)
            .filter(|end| !path::is_glob(end))
    };
    match (extension(glob), extension(other)) {
        (Some(one), Some(another)) if path::is_glob(other) => one == another,
        (_, Some(_)) if !path::is_glob(other) => matches(other),
        _ => true,
    }
}
