//! The flags for reports and marks, which `grade` and `merge` share.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::flags::heading::{MARKS, REPORTS};
use crate::marks::{Class, ColumnChoice, Roster, Sheet};

#[derive(Args, Default)]
pub struct ReportFlags {
    /// Write one web page with the scoreboard, every submission and charts
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub html: Option<PathBuf>,

    /// Write a gradebook with a row for each author
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub csv: Option<PathBuf>,

    /// Write a web page for each author, with only their own work. A .zip can be uploaded to Moodle or Canvas
    #[arg(long, value_name = "DIR|FILE.zip", help_heading = REPORTS)]
    pub feedback: Option<PathBuf>,

    /// Write all the results as JSON, for scripts and for `grader merge`
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub json: Option<PathBuf>,

    /// Write JUnit XML for CI, with a test for each submission
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub junit: Option<PathBuf>,

    /// Write Gradescope's results.json for one student's work
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub gradescope: Option<PathBuf>,

    /// Match the work to the students in this table, which can be the course platform's own sheet
    #[arg(long, value_name = "FILE", help_heading = MARKS)]
    pub roster: Option<PathBuf>,

    /// Write a copy of the roster with marks and comments filled in, ready to upload
    #[arg(long, value_name = "FILE", requires = "roster", help_heading = MARKS)]
    pub sheet: Option<PathBuf>,

    /// Put the marks in this column of the roster, if it has several columns for marks
    #[arg(long, value_name = "TITLE", requires = "roster", help_heading = MARKS)]
    pub column: Option<String>,
}

impl ReportFlags {
    pub fn read_roster(&self) -> Result<Option<Roster>> {
        self.roster.as_deref().map(Roster::read).transpose()
    }

    /// The class that `roster` lists, if there is a roster. A roster without a clear column for marks
    /// is an error only if that column is needed.
    pub fn class<'a>(&self, roster: Option<&'a Roster>) -> Result<Option<Class<'a>>> {
        let Some(roster) = roster else {
            return Ok(None);
        };
        let choice = ColumnChoice {
            other_titles: &[],
            title: self.column.as_deref(),
            likely_title: None,
            setting: "--column",
        };
        let needs_column = self.sheet.is_some() || self.column.is_some() || roster.has_excuse();
        let sheet = match Sheet::new(roster, choice) {
            Err(error) if needs_column => return Err(error),
            sheet => sheet.ok(),
        };
        Ok(Some(Class::of_roster(roster, sheet)))
    }
}
