//! The files that describe a project to its build tool, with a row for each tool.

use crate::path;

pub(crate) struct Manifest {
    pub name: &'static str,
    /// The files that the tool writes whenever the manifest changes.
    locks: &'static [&'static str],
    /// Commands that change the manifest, if a package follows them.
    commands: &'static [&'static str],
    /// The extensions of the files that cannot be built or tested without it.
    sources: &'static [&'static str],
    /// It names each source file, so that to add one is to change it.
    pub names_sources: bool,
}

#[rustfmt::skip]
pub(super) const MANIFESTS: &[Manifest] = &[
    Manifest {
        name: "package.json",
        locks: &["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"],
        commands: &[
            "npm install", "npm i", "npm add", "npm uninstall", "pnpm add", "pnpm install",
            "pnpm remove", "yarn add", "yarn remove", "bun add", "bun remove",
        ],
        sources: &["ts", "tsx", "js", "jsx", "mjs", "vue", "svelte"],
        names_sources: false,
    },
    Manifest {
        name: "Cargo.toml",
        locks: &["Cargo.lock"],
        commands: &["cargo add", "cargo remove"],
        sources: &["rs"],
        names_sources: false,
    },
    Manifest {
        name: "pyproject.toml",
        locks: &["uv.lock", "poetry.lock", "pdm.lock"],
        commands: &["uv add", "uv remove", "poetry add", "poetry remove", "pdm add"],
        sources: &["py"],
        names_sources: false,
    },
    Manifest {
        name: "go.mod",
        locks: &["go.sum"],
        commands: &["go get"],
        sources: &["go"],
        names_sources: false,
    },
    Manifest {
        name: "Gemfile",
        locks: &["Gemfile.lock"],
        commands: &["bundle add", "bundle remove"],
        sources: &["rb"],
        names_sources: false,
    },
    Manifest {
        name: "composer.json",
        locks: &["composer.lock"],
        commands: &["composer require", "composer remove"],
        sources: &["php"],
        names_sources: false,
    },
    Manifest {
        name: "pom.xml",
        locks: &[],
        commands: &[],
        sources: &["java", "kt"],
        names_sources: false,
    },
    Manifest {
        name: "CMakeLists.txt",
        locks: &[],
        commands: &[],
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
        let mut commands = commands
            .split("&&")
            .map(|part| part.trim_start_matches(['$', ' ']));
        commands.find_map(|command| MANIFESTS.iter().find(|row| row.is_changed_by(command)))
    }

    fn is_changed_by(&self, command: &str) -> bool {
        self.commands
            .iter()
            .filter_map(|opening| command.strip_prefix(opening)?.strip_prefix(' '))
            .any(names_local_package)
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
