//! What an agent is asked to do, and how its answer is read.

mod job;
mod report;

pub use job::{Agent, Job, Role};
pub use report::{Concern, Denial, Outcome, Report, Status, Tokens};
