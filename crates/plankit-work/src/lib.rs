//! What changed in a working folder, as git and the files show it.
