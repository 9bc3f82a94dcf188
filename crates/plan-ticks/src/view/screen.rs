//! Drawing the view at the foot of a terminal, below the lines that have been printed.
//!
//! A terminal that has gone is no reason to stop a run, so errors in writing are ignored.

use std::io::{self, Write};

use console::Term;
use plankit_cli::printable;
use plankit_process::Stream;
use plankit_run::Outlook;

use super::frame::{self, Size};

/// The view leaves the rest of a tall terminal to the run's lines.
const MOST_LINES: usize = 16;

pub struct Screen {
    term: Term,
    outlook: Option<Outlook>,
    /// How many lines of the view stand above the cursor.
    drawn: usize,
}

impl Screen {
    pub fn new() -> Self {
        Self {
            term: Term::buffered_stdout(),
            outlook: None,
            drawn: 0,
        }
    }

    pub fn draw(&mut self, outlook: Outlook) {
        self.outlook = Some(outlook);
        self.redraw().ok();
    }

    pub fn print_above(&mut self, stream: Stream, line: &str) {
        self.erase();
        print(stream, line);
        self.redraw().ok();
    }

    pub fn erase(&mut self) {
        self.queue_erasure().and_then(|()| self.term.flush()).ok();
    }

    fn queue_erasure(&mut self) -> io::Result<()> {
        self.term.move_cursor_up(std::mem::take(&mut self.drawn))?;
        self.term.clear_to_end_of_screen()
    }

    /// After Ctrl-Z and `bg` the shell owns the screen, so nothing is drawn.
    fn redraw(&mut self) -> io::Result<()> {
        if !plankit_process::owns_terminal() {
            self.drawn = 0;
            return Ok(());
        }
        self.queue_erasure()?;
        let (rows, columns) = self.term.size();
        // A line that filled the last column would wrap on some terminals.
        let size = Size {
            width: usize::from(columns).saturating_sub(1),
            height: usize::from(rows).saturating_sub(1).min(MOST_LINES),
        };
        for line in self
            .outlook
            .iter()
            .flat_map(|outlook| frame::lines(outlook, size))
        {
            self.term.write_line(&line)?;
            self.drawn += 1;
        }
        self.term.flush()
    }
}

pub fn print(stream: Stream, line: &str) {
    match stream {
        Stream::Stdout => writeln!(io::stdout(), "{}", printable(line)).ok(),
        Stream::Stderr => writeln!(io::stderr(), "{}", printable(line)).ok(),
    };
}
