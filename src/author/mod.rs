//! The problem setter's work: keeping a problem's files true to its programs.

mod claims;
pub mod regen;
pub mod verify;
