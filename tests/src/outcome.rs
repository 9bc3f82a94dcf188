//! What a command did, and assertions on it that chain.

use std::process::Output;

use serde_json::Value;

pub struct Outcome {
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    line: String,
}

impl Outcome {
    pub(crate) fn of(
        line: &str,
        Output {
            status,
            stdout,
            stderr,
        }: Output,
    ) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: status.code(),
            stdout: text(&stdout),
            stderr: text(&stderr),
            line: line.to_owned(),
        }
    }

    #[track_caller]
    fn expect(&self, holds: bool, wanted: &str) -> &Self {
        let Self {
            status,
            stdout,
            stderr,
            line,
        } = self;
        assert!(
            holds,
            "expected {wanted}\n$ {line}\nstatus: {status:?}\nstdout:\n{stdout:.4000}\nstderr:\n{stderr:.4000}"
        );
        self
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        self.expect(self.status == Some(status), &format!("exit {status}"))
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        self.exits(0)
    }

    /// It succeeds, and prints exactly these lines.
    #[track_caller]
    pub fn prints(&self, lines: &str) -> &Self {
        self.succeeds().expect(
            self.stdout.trim_end_matches('\n') == lines.trim_end_matches('\n'),
            &format!("\n{lines}"),
        )
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        self.expect(self.stdout.contains(text), &format!("{text:?} on stdout"))
    }

    #[track_caller]
    pub fn omits(&self, text: &str) -> &Self {
        self.expect(
            !self.stdout.contains(text),
            &format!("no {text:?} on stdout"),
        )
    }

    #[track_caller]
    pub fn warns(&self, text: &str) -> &Self {
        self.expect(self.stderr.contains(text), &format!("{text:?} on stderr"))
    }

    #[track_caller]
    pub fn is_quiet(&self) -> &Self {
        self.expect(self.stderr.is_empty(), "nothing on stderr")
    }

    /// Exit 2, with this message and nothing on stdout.
    #[track_caller]
    pub fn refuses(&self, message: &str) -> &Self {
        self.exits(2)
            .warns(message)
            .expect(self.stdout.is_empty(), "nothing on stdout")
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let parsed = serde_json::from_str(&self.stdout);
        self.expect(parsed.is_ok(), "JSON");
        parsed.unwrap()
    }

    /// Its JSON has these values. Objects may have further fields; lists must be as long.
    #[track_caller]
    pub fn gives(&self, wanted: Value) -> &Self {
        self.expect(includes(&self.json(), &wanted), &wanted.to_string())
    }
}

fn includes(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => wanted
            .iter()
            .all(|(key, wanted)| found.get(key).is_some_and(|found| includes(found, wanted))),
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len()
                && found
                    .iter()
                    .zip(wanted)
                    .all(|(found, wanted)| includes(found, wanted))
        }
        _ => found == wanted,
    }
}
