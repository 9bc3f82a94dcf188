//! Whether it is safe to draw on the terminal.

use nix::unistd::{getpgrp, tcgetpgrp};

/// Standard output is a terminal that can move its cursor, and this process is not a background
/// job.
pub fn owns_terminal() -> bool {
    let stdout = std::io::stdout();
    let is_background = tcgetpgrp(&stdout).is_ok_and(|foreground| foreground != getpgrp());
    let is_dumb = std::env::var_os("TERM").is_none_or(|name| name == "dumb" || name.is_empty());
    std::io::IsTerminal::is_terminal(&stdout) && !is_background && !is_dumb
}
