//! Give a brief to one supervised agent, and report how it ended.

fn main() {}
