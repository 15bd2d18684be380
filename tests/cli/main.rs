//! Drives the real binary on real programs.

#[macro_use]
mod support;

mod bad_input;
mod bundled;
mod confinement;
mod crashes;
mod faults;
mod grading;
mod limits;
mod regen;
mod terminal;
