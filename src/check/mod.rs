//! Decides whether an output is right. The built-in comparison reads the output and the answer as
//! streams, but `ends` and `extract` hold both in memory. A problem's own checker is called and
//! understood through its protocol.

pub mod value;

mod compare;
pub mod ends;
pub mod excerpt;
pub mod extract;
mod fast_path;
mod lexer;
pub mod protocol;
mod selection;
mod tolerance;

pub use compare::{Difference, Mismatch, compare};
pub use fast_path::same_bytes;
pub use selection::SelectedDifference;
