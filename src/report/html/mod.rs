//! The web pages: one for the class, one for each author, and that of `verify`.
//!
//! A page of results holds its data as JSON, with a script that draws it. Only a statement is ever
//! parsed as HTML.

mod common;
mod details;
mod diff;
mod document;
mod feedback;
mod index;
mod markdown;
mod marks;
mod math;
pub mod verify;

use std::io::{self, Write};

pub use feedback::{FeedbackFolder, FeedbackZip, upload_platform};

use self::common::Common;
use self::document::{CLASS_PAGE_SCRIPT, Document};
use self::index::Index;
use super::gradebook::Gradebook;
use super::plain_text;
use crate::model::Report;

/// Writes the page for the whole class, which the teacher reads.
pub fn write(report: &Report, gradebook: &Gradebook, writer: &mut dyn Write) -> io::Result<()> {
    let common = Common::new(report, gradebook);
    let document = Document {
        title: "Grading report",
        script: &CLASS_PAGE_SCRIPT,
        plain_text: &plain_text::class_results(report, gradebook),
        index: Index::for_class(&common, report, &gradebook.rows),
    };
    document.write(writer)
}
