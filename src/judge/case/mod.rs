//! Runs one program on one test case, and decides its verdict.
//!
//! Start at `runner.rs`. It runs the program, has the output compared or checked, asks `verdict.rs`
//! for the verdict, and has `evidence/` explain a failure.

pub mod interact;

pub mod cache;
pub mod call;
pub mod checker_dir;
pub mod checkers;
pub mod data;
mod evidence;
mod folders;
pub mod options;
mod passes;
pub mod prepared;
pub mod program;
pub mod result;
pub mod runner;
pub mod sanitized;
mod side_effects;
pub mod verdict;
