//! How files are grouped into submissions and matched to authors and problems.

mod discovery;
mod people;
mod projects;
mod zips;
