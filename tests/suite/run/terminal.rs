//! A real pseudo-terminal, and the screen that a person would see on it.

use std::fs::File;
use std::io::Read;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::pty::{Winsize, openpty};
use plankit_tests::Project;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    child: Child,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// All that has been written to it.
    pub bytes: Vec<u8>,
}

impl Terminal {
    pub fn run(project: &Project, line: &str, columns: u16, rows: u16) -> Self {
        let size = Winsize {
            ws_row: rows,
            ws_col: columns,
            ws_xpixel: 0,
            ws_ypixel: 0,
        };
        let pair = openpty(&size, None).unwrap();
        for end in [&pair.master, &pair.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        }
        let mut command = project.command(line);
        command
            .env("TERM", "xterm")
            .stdin(Stdio::null())
            .stdout(pair.slave.try_clone().unwrap())
            .stderr(pair.slave);
        let (sender, output) = channel();
        let mut master = File::from(pair.master);
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = master.read(&mut buffer) {
                sender.send(buffer[..count].to_vec()).ok();
            }
        });
        Self {
            child: command.spawn().unwrap(),
            output,
            emulator: vt100::Parser::new(rows, columns, 0),
            bytes: Vec::new(),
        }
    }

    pub fn screen(&self) -> String {
        let screen = self.emulator.screen();
        screen
            .rows(0, screen.size().1)
            .collect::<Vec<_>>()
            .join("\n")
            .trim_end()
            .to_owned()
    }

    /// Waits until the screen shows all of these, and gives it.
    #[track_caller]
    pub fn shows(&mut self, texts: &[&str]) -> String {
        let started = Instant::now();
        while !texts.iter().all(|text| self.screen().contains(text)) {
            assert!(
                self.take_output() && started.elapsed() < PATIENCE,
                "{texts:?} is not on\n{}",
                self.screen()
            );
        }
        self.screen()
    }

    /// Waits for the command, and gives its exit status.
    pub fn end(&mut self) -> Option<i32> {
        let started = Instant::now();
        while self.take_output() {
            if started.elapsed() > PATIENCE {
                self.child.kill().ok();
                break;
            }
        }
        self.child.wait().unwrap().code()
    }

    /// Gives false once nothing more can come.
    fn take_output(&mut self) -> bool {
        match self.output.recv_timeout(Duration::from_millis(200)) {
            Ok(bytes) => {
                self.emulator.process(&bytes);
                self.bytes.extend(bytes);
                true
            }
            Err(RecvTimeoutError::Timeout) => self.child.try_wait().unwrap().is_none(),
            Err(RecvTimeoutError::Disconnected) => false,
        }
    }
}
