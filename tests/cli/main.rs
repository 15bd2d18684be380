//! Drives the real binary on real programs.

#[macro_use]
mod support;

mod bad_input;
mod bundled;
mod cache;
mod confinement;
mod crashes;
mod discovery;
mod faults;
mod grading;
mod languages;
mod limits;
mod projects;
mod regen;
mod terminal;
mod zips;
