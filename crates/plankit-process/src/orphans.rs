//! Adopting the processes whose parents end, so that none gets away. Only Linux can.

pub(crate) use system::{adopt, may_have_children, reap};

#[cfg(target_os = "linux")]
mod system {
    use nix::errno::Errno;
    use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid, waitpid};

    /// Whether orphans among this process's descendants now become its children.
    pub fn adopt() -> bool {
        nix::sys::prctl::set_child_subreaper(true).is_ok()
    }

    pub fn may_have_children() -> bool {
        peek() != Err(Errno::ECHILD)
    }

    /// Collects the children that have ended, except those whose status someone else waits for.
    pub fn reap(is_awaited: impl Fn(u32) -> bool) {
        while let Some(pid) = peek().ok().and_then(|status| status.pid()) {
            if is_awaited(pid.as_raw().cast_unsigned()) || waitpid(pid, None).is_err() {
                return;
            }
        }
    }

    fn peek() -> nix::Result<WaitStatus> {
        waitid(
            Id::All,
            WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT,
        )
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn adopt() -> bool {
        false
    }

    pub fn may_have_children() -> bool {
        true
    }

    pub fn reap(_is_awaited: impl Fn(u32) -> bool) {}
}
