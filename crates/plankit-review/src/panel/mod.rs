//! The three-critics policy: a draft, three lenses, a refute pass, and at most two rounds.
//!
//! The thread is the only state.

mod concern;
mod draft;
mod handoff;
mod policy;
mod post;
mod render;
mod round;
mod thread;

pub use concern::{Concern, Outcome};
pub use handoff::{Handoff, PARITY_PATHS};
pub use policy::{Panel, Step};
pub use post::{Lens, LensVerdict};
pub use render::FollowUp;
pub use thread::{Comment, Thread};
