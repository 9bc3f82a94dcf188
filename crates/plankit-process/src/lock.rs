//! Locks that the system releases when their last holder dies.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fs2::FileExt;
use nix::fcntl::{FcntlArg, FdFlag, fcntl};

use crate::Signals;

const RETRY: Duration = Duration::from_millis(2);
/// How long a shared lock may be a mere probe, on a busy machine.
const LONGEST_PROBE: Duration = Duration::from_millis(500);

/// An `flock` on a file, which is created if need be.
///
/// Dropping it closes the file and never unlocks it, so a child that inherited the lock keeps it.
#[derive(Debug)]
pub struct FileLock {
    file: File,
}

impl FileLock {
    /// Takes the lock, or gives `None` if another holds it.
    pub fn try_exclusive(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        let started = Instant::now();
        while !taken(FileExt::try_lock_exclusive(&file))? {
            if Self::is_held(path) || started.elapsed() > LONGEST_PROBE {
                return Ok(None);
            }
            sleep(RETRY);
        }
        Ok(Some(Self { file }))
    }

    /// Waits until nobody else holds the lock. Gives `None` if a signal came first.
    pub fn wait_exclusive(path: &Path, signals: &Signals) -> io::Result<Option<Self>> {
        Self::wait(path, signals, FileExt::try_lock_exclusive)
    }

    /// Waits until nobody holds the lock exclusively. Gives `None` if a signal came first.
    pub fn wait_shared(path: &Path, signals: &Signals) -> io::Result<Option<Self>> {
        Self::wait(path, signals, FileExt::try_lock_shared)
    }

    /// Whether someone holds the lock exclusively. A file that is absent is not held.
    pub fn is_held(path: &Path) -> bool {
        File::open(path)
            .is_ok_and(|file| matches!(taken(FileExt::try_lock_shared(&file)), Ok(false)))
    }

    /// Lets the processes started from now on hold the lock too, even if this one is killed.
    pub fn pass_to_children(&self) {
        // This fails only on a closed descriptor, and the file is open.
        let _ = fcntl(&self.file, FcntlArg::F_SETFD(FdFlag::empty()));
    }

    fn wait(
        path: &Path,
        signals: &Signals,
        try_lock: fn(&File) -> io::Result<()>,
    ) -> io::Result<Option<Self>> {
        let file = open(path)?;
        // A blocking flock is restarted after a caught signal, so it could not be interrupted.
        while signals.received().is_none() {
            if taken(try_lock(&file))? {
                return Ok(Some(Self { file }));
            }
            sleep(RETRY);
        }
        Ok(None)
    }
}

/// Opens for writing where that is allowed, since NFS locks nothing else exclusively.
fn open(path: &Path) -> io::Result<File> {
    let opened = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path);
    match opened {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            File::open(path).or(Err(error))
        }
        other => other,
    }
}

fn taken(attempt: io::Result<()>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
        Err(error) => Err(error),
    }
}
