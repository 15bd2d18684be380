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
mod github;
mod grading;
mod jury;
mod kattis;
mod languages;
mod limits;
mod projects;
mod regen;
mod reports;
mod scoring;
mod shards;
mod stress;
mod terminal;
mod verify;
mod zips;
