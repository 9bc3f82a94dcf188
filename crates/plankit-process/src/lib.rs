//! Running a command, and stopping it with all that it started.
