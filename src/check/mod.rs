//! Two outputs in, a finding out: the built-in comparison, which reads both as streams, and the
//! protocols of checkers.

mod compare;
pub mod excerpt;
mod lexer;
pub mod protocol;
mod quick;

pub use compare::{Difference, Mismatch, compare};
pub use quick::same_bytes;
