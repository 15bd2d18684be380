//! End-to-end tests, which run the real binary on real programs.
//!
//! `.ci/run` repeats these tests as an ordinary user, and then skips every test whose path
//! contains `rust`, `bundled` or `pages::`. A test that compiles Rust, reads the checkout or starts
//! a browser needs one of those in its path.

#[macro_use]
mod support;

mod commands;
mod coursework;
mod judging;
mod marks;
mod problems;
mod published;
mod reports;
mod sandbox;
mod submissions;
