//! Drives the real binary on real programs.

#[macro_use]
mod support;

mod bad_input;
mod browser;
mod bundled;
mod cache;
mod confinement;
mod crashes;
mod discovery;
mod faults;
mod formats;
mod github;
mod grading;
mod html;
mod jury;
mod kattis;
mod languages;
mod limits;
mod manual;
mod pages;
mod projects;
mod regen;
mod releases;
mod reports;
mod scoring;
mod setup;
mod shards;
mod stress;
mod terminal;
mod verify;
mod watch;
mod zips;
