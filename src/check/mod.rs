//! Two outputs in, a finding out. Both are read as streams, so their size does not matter.

mod compare;
pub mod excerpt;
mod lexer;
mod quick;

pub use compare::{Difference, Mismatch, compare, first_unequal_byte};
