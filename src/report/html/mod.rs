//! The web pages: one for the class, and one for each author.
//!
//! A page is data in JSON, and a script that draws it. Only a statement is ever parsed as HTML.

mod details;
mod diff;
mod document;
mod feedback;
mod file_names;
mod index;
mod markdown;
mod math;

use std::io::{self, Write};

pub use feedback::Feedback;

use self::document::{CLASS, Document};
use self::index::Index;
use super::terminal::scoreboard;
use crate::model::Report;

pub fn write(report: &Report, to: &mut dyn Write) -> io::Result<()> {
    let problems = index::problems(report);
    let document = Document {
        title: "Grading report",
        script: &CLASS,
        plain_text: &scoreboard::render(&report.submissions),
        index: Index::of_class(report, &problems),
    };
    document.write(to)
}
