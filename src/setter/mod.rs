//! The problem setter's work: starting a problem, and keeping its files true to its programs.

mod claims;
pub mod regen;
pub mod scaffold;
pub mod verify;
