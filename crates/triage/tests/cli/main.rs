//! `triage`, as a user calls it.

mod handoff;
mod requests;
