//! `path-resolve`, as a user calls it.

mod roots;
mod scratch;
mod stages;
