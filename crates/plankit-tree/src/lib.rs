//! A git worktree for each piece of work, and the queue that lands it. It knows nothing of agents.
//!
//! A landing takes its [`Turn`], brings the [`Tree`] up to the branch, commits, lets the caller
//! verify that commit, and only then moves the branch. Each step notes what it is about to do, so a
//! kill at any moment is mended by the next call.
//!
//! ```no_run
//! use plankit_process::Signals;
//! use plankit_tree::{Advance, Checkout};
//!
//! let checkout = Checkout::find(".".as_ref())?;
//! let mut tree = checkout.open("lid", "main")?;
//! std::fs::write(tree.path().join("lid.txt"), "cedar")?;
//!
//! let work = tree.gather()?;
//! let turn = checkout.wait_for_turn(&Signals::catch()?)?.expect("no signal came");
//! let tip = checkout.tip("main")?;
//! assert!(tree.catch_up(&work, &tip)?.is_empty());
//! if let Ok(commit) = tree.commit("Add the lid")? {
//!     assert_eq!(turn.advance("main", &tip, &commit, None)?, Advance::Moved);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advance;
mod catch_up;
mod checkout;
mod commit;
mod gather;
mod index;
mod prepare;
mod refusal;
mod state;
mod submodules;
mod tree;

pub use advance::{Advance, Turn};
pub use checkout::Checkout;
pub use gather::Work;
pub use refusal::Refusal;
pub use tree::Tree;
