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
mod formats;
mod grading;
mod jury;
mod kattis;
mod languages;
mod limits;
mod projects;
mod regen;
mod scoring;
mod stress;
mod terminal;
mod verify;
mod zips;
