//! Writes `--sheet`, and tells the teacher what went into it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::earlier_marks;
use crate::files::{extension, list_names};
use crate::marks::Class;
use crate::model::Report;
use crate::report::Destination;
use crate::report::export::sheet::{self, MarkedSheet, Scaling};
use crate::report::gradebook::Gradebook;
use crate::report::text::{format_score, pluralize, sanitize};

pub struct SheetOutput {
    /// The flag that gave the path, for messages.
    pub flag: &'static str,
    pub destination: Destination,
}

impl SheetOutput {
    pub fn open(flag: &'static str, path: &Path) -> Result<Self> {
        ensure!(
            extension(path) != "xlsx",
            "{flag} writes a CSV file, which cannot be called {}; end its name in .csv",
            path.display()
        );
        Ok(Self {
            flag,
            destination: Destination::new(flag, path)?,
        })
    }

    /// Returns what to print.
    pub fn write(
        &self,
        report: &Report,
        gradebook: &Gradebook,
        class: &Class,
        warnings: &mut Vec<String>,
    ) -> Result<String> {
        let name = self.destination.name();
        let Some(sheet) = &class.sheet else {
            return Ok(String::new());
        };
        if let Some(objection) = report.objection_to_marks() {
            bail!("{name} is not written, because {objection}");
        }
        if report.submissions.is_empty() || report.is_partial() {
            warnings.push(format!(
                "not every submission was graded, so {name} is not written"
            ));
            return Ok(String::new());
        }
        let marked = sheet::fill(gradebook, sheet, class.sheet_entries())
            .with_context(|| format!("{name} is not written"))?;
        // An assignment's earlier marks are compared with the new ones, and each change is listed.
        // Any other earlier sheet may hold marks that the teacher typed in.
        if let Some(path) = self.destination.existing_file()
            && report.assignment.is_none()
        {
            let copy = earlier_marks::keep_copy(path, |earlier| earlier == marked.bytes)?;
            warnings.extend(copy.map(|copy| {
                format!(
                    "the earlier {name} was different, so it is kept as {}",
                    copy.display()
                )
            }));
        }
        self.destination
            .write(self.flag, |writer| writer.write_all(&marked.bytes))?;
        warn(&name, &marked, warnings);

        if sheet.has_other_assignments() {
            warnings.push(format!(
                "Canvas also takes the other assignments' columns from {name}; if any of their marks has changed since the export, delete those columns before the upload"
            ));
        }

        let marks = pluralize(marked.mark_count, "mark");
        let mut text = format!(
            "Wrote {name}: {marks} for {} in `{}`",
            marked.problems.join(" + "),
            marked.heading
        );
        if let Some(Scaling {
            max_total,
            sheet_maximum,
        }) = marked.scaling
        {
            text += &format!(
                ", scaled from {} to {}",
                format_score(max_total),
                format_score(sheet_maximum)
            );
        }
        Ok(sanitize(&text) + ".\n")
    }
}

fn warn(name: &str, marked: &MarkedSheet, warnings: &mut Vec<String>) {
    if !marked.unmarked.is_empty() {
        warnings.push(format!(
            "{name} has no new mark for these students, because their totals are not final: {}",
            list_names(marked.unmarked.iter())
        ));
    }
    if !marked.replaced.is_empty() {
        let replaced = marked
            .replaced
            .iter()
            .map(|(student, mark)| format!("{student} (was {mark})"));
        warnings.push(format!(
            "{name} replaces marks that the sheet had already: {}",
            list_names(replaced)
        ));
    }
}
