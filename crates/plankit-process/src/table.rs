//! The system's processes at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;

use nix::errno::Errno;
use nix::sys::signal::kill;
use sysinfo::{
    Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind,
};

use crate::mark;

pub(crate) struct Entry {
    pub parent: Option<u32>,
    /// Tells a process from a later one with the same pid.
    pub started: u64,
    pub has_ended: bool,
    pub marks: Vec<String>,
}

pub(crate) struct Table {
    pub entries: BTreeMap<u32, Entry>,
}

impl Table {
    pub fn read() -> Self {
        let wanted = ProcessRefreshKind::nothing()
            .without_tasks()
            .with_environ(UpdateKind::Always);
        let mut system = System::new();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let mut entries = BTreeMap::new();
        for (pid, process) in system.processes() {
            let entry = Entry {
                parent: process.parent().map(Pid::as_u32),
                started: process.start_time(),
                has_ended: has_ended(process),
                marks: marks_in(process.environ()),
            };
            entries.insert(pid.as_u32(), entry);
        }
        Self { entries }
    }

    /// This process and its ancestors.
    pub fn lineage(&self) -> BTreeSet<u32> {
        let mut lineage = BTreeSet::new();
        let mut next = Some(std::process::id());
        while let Some(pid) = next.filter(|pid| !lineage.contains(pid)) {
            lineage.insert(pid);
            next = self.entries.get(&pid).and_then(|entry| entry.parent);
        }
        lineage
    }

    pub fn children(&self, parent: u32) -> Vec<u32> {
        let children = self
            .entries
            .iter()
            .filter(|(_, entry)| entry.parent == Some(parent));
        children.map(|(&pid, _)| pid).collect()
    }
}

/// Whether the process exists, whoever owns it, and has not ended.
pub fn is_running(pid: u32) -> bool {
    let Ok(raw @ 1..) = i32::try_from(pid) else {
        return false;
    };
    if kill(nix::unistd::Pid::from_raw(raw), None) == Err(Errno::ESRCH) {
        return false;
    }
    let pid = Pid::from_u32(pid);
    let wanted = ProcessRefreshKind::nothing().without_tasks();
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    !system.process(pid).is_some_and(has_ended)
}

fn has_ended(process: &Process) -> bool {
    process.status() == ProcessStatus::Zombie
}

fn marks_in(environment: &[OsString]) -> Vec<String> {
    for assignment in environment {
        if let Some((mark::VARIABLE, value)) = assignment.to_string_lossy().split_once('=') {
            return value.split_whitespace().map(str::to_owned).collect();
        }
    }
    Vec::new()
}
