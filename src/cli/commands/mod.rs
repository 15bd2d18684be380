//! One file for each command: its flags, and what it prints.

pub mod cache;
pub mod course;
pub mod doctor;
pub mod grade;
pub mod init;
pub mod kit;
pub mod manual;
pub mod merge;
pub mod new;
pub mod regen;
pub mod spec;
pub mod stress;
pub mod verify;
