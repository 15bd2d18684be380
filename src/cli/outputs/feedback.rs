//! Writes `--feedback`, as a folder or as a zip, without losing the feedback of an earlier run.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::files::extension;
use crate::model::{Platform, Report};
use crate::report::Destination;
use crate::report::gradebook::Gradebook;
use crate::report::html::{FeedbackFolder, FeedbackZip};
use crate::report::text::{first_few, pluralize, sanitize};

pub enum FeedbackOutput {
    Folder(FeedbackFolder),
    Zip {
        flag: &'static str,
        destination: Destination,
    },
}

impl FeedbackOutput {
    /// `flag` is the option that gave the path, for messages.
    pub fn open(flag: &'static str, path: &Path) -> Result<Self> {
        if extension(path) != "zip" || path.is_dir() {
            return FeedbackFolder::open(path).map(Self::Folder);
        }
        ensure!(
            !path.exists() || FeedbackZip::is_earlier_feedback(path),
            "{flag} would write over {}, which is not feedback from the grader; move it, or give another name",
            path.display()
        );
        Ok(Self::Zip {
            flag,
            destination: Destination::new(flag, path)?,
        })
    }

    pub fn zip_destination(&self) -> Option<&Destination> {
        match self {
            Self::Folder(_) => None,
            Self::Zip { destination, .. } => Some(destination),
        }
    }

    /// Returns what to print. No page overwrites any of `other_reports`.
    pub fn write(
        &self,
        report: &Report,
        gradebook: &Gradebook,
        other_reports: &[&Destination],
        warnings: &mut Vec<String>,
    ) -> Result<String> {
        if report.revealed && !report.submissions.is_empty() {
            warnings.push(
                "the feedback pages may show the data of hidden cases; \
                 to hide it from the authors, grade without --reveal"
                    .into(),
            );
        }
        match self {
            Self::Folder(folder) => {
                write_folder(folder, report, gradebook, other_reports, warnings)
                    .map(|()| String::new())
            }
            Self::Zip { flag, destination } => {
                write_zip(flag, destination, report, gradebook, warnings)
            }
        }
    }
}

fn write_folder(
    feedback: &FeedbackFolder,
    report: &Report,
    gradebook: &Gradebook,
    other_reports: &[&Destination],
    warnings: &mut Vec<String>,
) -> Result<()> {
    let folder = feedback.folder().display();
    if report.submissions.is_empty() && feedback.has_pages() {
        warnings.push(format!(
            "nothing was graded, so the pages in {folder} are left as they were"
        ));
        return Ok(());
    }
    let stale_pages = feedback.write(report, gradebook, other_reports)?;
    if !stale_pages.is_empty() {
        let names: Vec<_> = stale_pages.iter().map(String::as_str).collect();
        warnings.push(format!(
            "{folder} also holds {} of an earlier run: {}; remove what you do not mean to hand out",
            pluralize(names.len(), "page"),
            first_few(&names)
        ));
    }
    Ok(())
}

fn write_zip(
    flag: &str,
    destination: &Destination,
    report: &Report,
    gradebook: &Gradebook,
    warnings: &mut Vec<String>,
) -> Result<String> {
    let name = destination.name();
    if report.submissions.is_empty() || report.is_partial() {
        warnings.push(format!(
            "not every submission was graded, so {name} is not written"
        ));
        return Ok(String::new());
    }
    if let Some(fault) = report.problem_faults.first() {
        bail!("{name} is not written, because {fault}");
    }
    let zip = FeedbackZip::new(report, gradebook);
    destination.write(flag, |writer| zip.write(writer))?;
    if !zip.left_out.is_empty() {
        warnings.push(format!(
            "{name} has nothing for {}, because the platform might give that feedback to the wrong student; give --feedback a folder to get every page",
            first_few(&zip.left_out)
        ));
    }
    let purpose = match zip.platform {
        Some(Platform::Moodle) => ", for Moodle's \"Upload multiple feedback files in a zip\"",
        Some(Platform::Canvas) => ", for Canvas's \"Re-Upload Submissions\"",
        Some(Platform::Blackboard) | None => "",
    };
    Ok(format!(
        "Wrote {}: {}{purpose}.\n",
        sanitize(&name),
        pluralize(zip.file_count(), "file")
    ))
}
