//! The reports that other programs read: JSON, CSV, JUnit and Gradescope.

pub mod csv;
pub mod gradescope;
pub mod json;
pub mod junit;
