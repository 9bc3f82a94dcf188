//! Stored state that more than one tool reads, turned into the types that the policies use.
//!
//! `plankit-plan` and `plankit-review` touch no file, and `plankit-store` knows no policy; this
//! crate joins them.
//!
//! ```
//! use plankit_review::{Decision, Profile};
//! use plankit_state::Rounds;
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("critic-response-1.md"), "## Verdict: PASS\n")?;
//! let rounds = Rounds { folder: folder.path(), profile: Profile::Medium, max_rounds: None, bailout: false };
//! assert_eq!(rounds.judge(1, &mut Vec::new())?.decision, Decision::Converged);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod claims;
mod codebase;
mod panel;
pub mod plans;
pub mod profiles;
mod reading;
mod rounds;
mod words;

pub use codebase::drift;
pub use panel::PanelSettings;
use plankit_review::panel::Thread;
use plankit_store::{Result, Text};
pub use reading::reading;
pub use rounds::{Rounds, findings_on_plan};
pub use words::{words_for, words_of};

/// Reads an issue's thread from the JSON of `gh`, or from one Markdown file.
pub fn thread(text: &Text) -> Result<Thread> {
    if text.is_json() {
        text.json("the output of `gh issue view N --json number,labels,comments`")
    } else {
        Thread::from_markdown(&text.content).map_err(|note| text.refuse(note))
    }
}
