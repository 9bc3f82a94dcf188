//! The three-critics policy: a draft, three lenses, a refute pass, and at most two rounds.
//!
//! The thread is the only state.

mod concern;
mod draft;
mod follow_up;
mod handoff;
mod lens;
mod policy;
mod post;
mod render;
mod round;
mod thread;

pub use concern::{Concern, Outcome};
pub use follow_up::FollowUp;
pub use handoff::{Handoff, PARITY_PATHS};
pub use lens::{Lens, Lenses};
pub use policy::{Panel, Step};
pub use post::{LensVerdict, Topic};
pub use thread::{Comment, Thread};
