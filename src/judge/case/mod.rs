//! Runs one program on one test case, and decides its verdict.

pub mod cache;
pub mod checker_dir;
pub mod checkers;
pub mod data;
pub mod evidence;
pub mod hint;
pub mod interact;
pub mod program;
pub mod runner;
pub mod verdict;
