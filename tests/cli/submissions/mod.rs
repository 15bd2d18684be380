//! How files are grouped into submissions and matched to authors and problems.

mod archives;
mod classes;
mod discovery;
mod people;
mod projects;
mod selection;
mod zip_names;
mod zips;
