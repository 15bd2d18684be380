//! The problem setter's work: keeping a problem's files true to its programs.

pub mod regen;
