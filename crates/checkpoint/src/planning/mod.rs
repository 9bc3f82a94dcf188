//! The planning loop: `start`, then `begin` and `finish` around each agent.
//!
//! `thorough-plan.sh` and the skill take the same steps. Each works out where the run stands from
//! its files, so a run may be killed between any two.

mod args;
mod begin;
mod brief;
mod cast;
mod finalize;
mod finish;
mod journal;
mod session;
mod start;
mod strays;
mod supervise;
mod undo;

pub use args::Command;
use plankit_cli::{Reply, Result};

pub fn run(command: &Command) -> Result<Reply> {
    match command {
        Command::Start(args) => start::by_hand(args),
        Command::Begin(args) => begin::run(args),
        Command::Finish(args) => finish::run(args),
        Command::ThoroughPlan(args) => supervise::run(args),
    }
}
