//! The folder that `grader course` writes to, and the names of the files in it.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cli::outputs::{Outputs, ReportFlags};
use crate::marks::{Course, CourseAssignment};
use crate::model::Report;
use crate::report::Destination;
use crate::report::export::json;
use crate::report::html::upload_platform;

pub const FLAG: &str = "--out";
const REPORT_FILE: &str = "report.json";

pub struct MarksFolder {
    pub path: PathBuf,
}

impl MarksFolder {
    /// Fails if the course would write to a file that it reads, or grade what it has written.
    pub fn new(path: PathBuf, course: &Course) -> Result<Self> {
        let folder = Self { path };
        let mut written = vec![folder.gradebook_path()];
        written.extend(
            course
                .assignments
                .iter()
                .map(|assignment| folder.path.join(&assignment.name)),
        );
        let inputs = course
            .assignments
            .iter()
            .flat_map(|assignment| assignment.submissions.iter().chain(&assignment.sheet));
        let real_inputs: Vec<_> = inputs
            .chain([&course.roster])
            .map(|input| (input, real_path(input)))
            .collect();
        for output in &written {
            let real_output = real_path(output);
            for (input, real_input) in &real_inputs {
                ensure!(
                    !real_input.starts_with(&real_output) && !real_output.starts_with(real_input),
                    "the marks would go to {}, but course.toml reads {}; keep the two apart, or give {FLAG} another folder",
                    output.display(),
                    input.display()
                );
            }
        }
        Ok(folder)
    }

    fn gradebook_path(&self) -> PathBuf {
        self.path.join("gradebook.csv")
    }

    pub fn gradebook(&self) -> Result<Destination> {
        Destination::new(FLAG, &self.gradebook_path())
    }

    /// The report that an earlier run wrote for `assignment`, if there is one.
    pub fn earlier_report(&self, assignment: &CourseAssignment) -> Result<Option<Report>> {
        let path = self.path.join(&assignment.name).join(REPORT_FILE);
        path.exists().then(|| json::read(&path)).transpose()
    }

    /// The files of the assignment that `report` is for.
    pub fn outputs(&self, assignment: &CourseAssignment, report: &Report) -> Result<Outputs> {
        let folder = self.path.join(&assignment.name);
        fs::create_dir_all(&folder).with_context(|| {
            format!(
                "cannot make {}; give {FLAG} another folder",
                folder.display()
            )
        })?;
        let flags = ReportFlags {
            json: Some(folder.join(REPORT_FILE)),
            html: Some(folder.join("report.html")),
            feedback: Some(folder.join(if upload_platform(report).is_some() {
                "feedback.zip"
            } else {
                "feedback"
            })),
            sheet: assignment.sheet.as_ref().map(|_| folder.join("sheet.csv")),
            ..ReportFlags::default()
        };
        Outputs::open(&flags, Some(FLAG))
    }
}

/// Resolves the links in as much of `path` as exists.
fn real_path(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or(path.to_owned());
    let resolve = |ancestor: &Path| {
        Some(
            ancestor
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(ancestor).ok()?),
        )
    };
    path.ancestors().find_map(resolve).unwrap_or(path.clone())
}
