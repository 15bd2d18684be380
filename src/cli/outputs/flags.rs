//! The report flags that `grade` and `merge` share.

use std::path::PathBuf;

use clap::Args;

#[derive(Args, Default)]
#[command(next_help_heading = "Reports (`-` is standard output, which then holds nothing else)")]
pub struct ReportFlags {
    /// Everything, for scripts and for `grader merge`
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,

    /// One web page with the scoreboard, every submission and charts
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// A web page for each author, with only their own work; a .zip is for upload to the platform
    #[arg(long, value_name = "DIR|FILE.zip")]
    pub feedback: Option<PathBuf>,

    /// A gradebook, with a row for each author
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,

    /// JUnit XML for CI, with a test for each submission
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Gradescope's results.json, for one student's work
    #[arg(long, value_name = "FILE")]
    pub gradescope: Option<PathBuf>,

    /// Who is in the class: a table of ids, names or emails, or the platform's own sheet
    #[arg(long, value_name = "FILE", help_heading = "Marks")]
    pub roster: Option<PathBuf>,

    /// Write the roster back with marks and comments filled in, ready to upload
    #[arg(long, value_name = "FILE", requires = "roster", help_heading = "Marks")]
    pub sheet: Option<PathBuf>,

    /// The roster's column that takes the marks, where it has several
    #[arg(
        long,
        value_name = "TITLE",
        requires = "roster",
        help_heading = "Marks"
    )]
    pub column: Option<String>,
}
