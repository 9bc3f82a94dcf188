//! `classify-critic`, as a user calls it.

mod panel;
mod reviews;
mod rounds;
