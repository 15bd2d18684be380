//! One file for each command: its flags, and what it prints.

pub mod cache;
pub mod completions;
pub mod course;
pub mod doctor;
pub mod grade;
pub mod init;
pub mod kit;
pub mod man;
pub mod merge;
pub mod new;
pub mod regen;
pub mod schema;
pub mod spec;
pub mod stress;
pub mod verify;
