//! Decides whether an output is right. The built-in comparison reads the output and the answer as
//! streams; a problem's own checker is called and understood through its protocol.

pub mod value;

mod compare;
pub mod excerpt;
mod fast_path;
mod lexer;
pub mod protocol;
mod tolerance;

pub use compare::{Difference, Mismatch, compare};
pub use fast_path::same_bytes;
