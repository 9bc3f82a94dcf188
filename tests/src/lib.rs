//! Tests as a user's story: write these files, type this command, expect this.
//!
//! ```
//! use plankit_tests::Project;
//!
//! let project = Project::with("plan.md", "- [ ] 1.1 Pour\n");
//! project.run("plan-ticks plan.md --get pending").prints("1.1");
//! ```

pub mod formats;
mod outcome;
pub mod processes;
mod project;
pub mod samples;
pub mod thread;

pub use outcome::Outcome;
pub use project::{Project, binaries, repository};
pub use serde_json::{Value, json};
