//! The files that describe a project to its build tool, with a row for each tool.

use crate::path;

pub(crate) struct Manifest {
    pub name: &'static str,
    /// The files that the tool writes whenever the manifest changes.
    locks: &'static [&'static str],
    /// The programs that manage it.
    tools: &'static [&'static str],
    /// Their commands that change the manifest, if a package follows.
    verbs: &'static [&'static str],
    /// The extensions of the files that cannot be built or tested without it.
    sources: &'static [&'static str],
    /// It names each source file, so that to add one is to change it.
    pub names_sources: bool,
}

#[rustfmt::skip]
const MANIFESTS: &[Manifest] = &[
    Manifest {
        name: "package.json",
        locks: &["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"],
        tools: &["npm", "pnpm", "yarn", "bun"],
        verbs: &["install", "i", "add", "uninstall", "remove"],
        sources: &["ts", "tsx", "js", "jsx", "mjs", "vue", "svelte"],
        names_sources: false,
    },
    Manifest {
        name: "Cargo.toml",
        locks: &["Cargo.lock"],
        tools: &["cargo"],
        verbs: &["add", "remove"],
        sources: &["rs"],
        names_sources: false,
    },
    Manifest {
        name: "pyproject.toml",
        locks: &["uv.lock", "poetry.lock", "pdm.lock"],
        tools: &["uv", "poetry", "pdm"],
        verbs: &["add", "remove"],
        sources: &["py"],
        names_sources: false,
    },
    Manifest {
        name: "go.mod",
        locks: &["go.sum"],
        tools: &["go"],
        verbs: &["get"],
        sources: &["go"],
        names_sources: false,
    },
    Manifest {
        name: "Gemfile",
        locks: &["Gemfile.lock"],
        tools: &["bundle"],
        verbs: &["add", "remove"],
        sources: &["rb"],
        names_sources: false,
    },
    Manifest {
        name: "composer.json",
        locks: &["composer.lock"],
        tools: &["composer"],
        verbs: &["require", "remove"],
        sources: &["php"],
        names_sources: false,
    },
    Manifest {
        name: "pom.xml",
        locks: &[],
        tools: &[],
        verbs: &[],
        sources: &["java", "kt"],
        names_sources: false,
    },
    Manifest {
        name: "CMakeLists.txt",
        locks: &[],
        tools: &[],
        verbs: &[],
        sources: &["c", "cc", "cpp", "cxx", "cu", "td"],
        names_sources: true,
    },
];

impl Manifest {
    /// The manifest that this file is the lock file of.
    pub fn locked_by(file: &str) -> Option<&'static Self> {
        let name = path::name(file);
        MANIFESTS
            .iter()
            .find(|manifest| manifest.locks.contains(&name))
    }

    /// The manifest that this file is.
    pub(super) fn at(file: &str) -> Option<&'static Self> {
        let name = path::name(file);
        MANIFESTS.iter().find(|manifest| manifest.name == name)
    }

    /// The manifest that this source file is built by.
    pub(super) fn building(file: &str) -> Option<&'static Self> {
        let (_, extension) = file.rsplit_once('.')?;
        MANIFESTS
            .iter()
            .find(|manifest| manifest.sources.contains(&extension))
    }

    /// The manifest that a command such as `cd web && npm install zod` changes.
    pub(super) fn changed_by(commands: &str) -> Option<&'static Self> {
        let commands = commands.trim_start_matches(['$', ' ']);
        if !commands.starts_with("cd ") && Self::managed_by(commands).is_none() {
            return None;
        }
        commands.split("&&").find_map(|command| {
            let (manifest, arguments) = Self::managed_by(command.trim_start())?;
            manifest.is_changed_by(arguments).then_some(manifest)
        })
    }

    /// The manifest whose tool a command runs, and the command's arguments.
    fn managed_by(command: &str) -> Option<(&'static Self, &str)> {
        let length = command.bytes().take_while(u8::is_ascii_lowercase).count();
        let (tool, rest) = command.split_at(length);
        let arguments = rest.strip_prefix(' ')?;
        let manifest = MANIFESTS.iter().find(|row| row.tools.contains(&tool))?;
        Some((manifest, arguments))
    }

    fn is_changed_by(&self, arguments: &str) -> bool {
        arguments
            .split_once(' ')
            .is_some_and(|(verb, rest)| self.verbs.contains(&verb) && names_local_package(rest))
    }
}

/// A bare `npm install` only fetches what is listed, and `-g` installs elsewhere.
fn names_local_package(arguments: &str) -> bool {
    let own = arguments
        .split(['#', ';', '|', '>'])
        .next()
        .unwrap_or_default();
    let mut words = own.split_whitespace();
    !words.clone().any(|word| matches!(word, "-g" | "--global"))
        && words.any(|word| word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@'))
}
