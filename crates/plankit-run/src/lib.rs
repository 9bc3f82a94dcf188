//! The rules of a run: what begins, what is ticked, and when it stops.
