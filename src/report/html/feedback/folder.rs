//! Writes feedback into a folder, with one page for each student.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;
use rayon::prelude::*;

use super::file_names::page_file_names;
use super::page::{Pages, TITLE_PREFIX, rows_with_feedback};
use crate::files::atomic::StagedFile;
use crate::files::{content, display_name, extension, natural_order, readable_entries};
use crate::model::{Content, Report};
use crate::report::destination::Destination;
use crate::report::gradebook::{Gradebook, Row};
use crate::report::text::pluralize;

/// A page's title is within this many bytes of its start.
const TITLE_WITHIN_BYTES: u64 = 2 << 10;

/// The folder that the pages go into.
pub struct FeedbackFolder {
    folder: PathBuf,
    /// Whether this run created the folder.
    is_new: bool,
}

impl FeedbackFolder {
    /// Creates the folder and checks at once that it can be written, so that a bad folder fails
    /// before the grading and not after it.
    pub fn open(folder: &Path) -> Result<Self> {
        if folder == Path::new("-") {
            bail!("--feedback writes a page for each author, so not to `-`; give it a folder");
        }
        let feedback = Self {
            folder: folder.to_owned(),
            is_new: !folder.exists(),
        };
        create_writable_folder(folder).map_err(|error| cannot_write(folder, &error, 0))?;
        Ok(feedback)
    }

    /// Whether the folder holds any feedback page.
    pub fn has_pages(&self) -> bool {
        !self.existing_pages().is_empty()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes every author's page, and never over one of `other_reports`. If a page cannot be
    /// written, the others still are.
    ///
    /// Returns the names of the pages that an earlier run left in the folder, for other authors.
    pub fn write(
        &self,
        report: &Report,
        gradebook: &Gradebook,
        other_reports: &[&Destination],
    ) -> Result<Vec<String>> {
        let rows = rows_with_feedback(gradebook);
        let is_taken = |file_name: &str| {
            let page = Destination::File(self.folder.join(file_name));
            other_reports.iter().any(|other| other.clashes_with(&page))
        };
        let authors: Vec<_> = rows.iter().map(|row| row.name).collect();
        let file_names = page_file_names(&authors, is_taken);
        let pages = Pages::new(report, gradebook);

        let failures: Vec<_> = rows
            .par_iter()
            .zip(&file_names)
            .filter_map(|(row, file_name)| {
                let path = self.folder.join(file_name);
                let written = write_page(&path, row, &pages);
                written.err().map(|error| (path, error))
            })
            .collect();
        if let Some(((path, error), others)) = failures.split_first() {
            return Err(cannot_write(path, error, others.len()));
        }
        let written: HashSet<_> = file_names.into_iter().collect();
        let mut stale = self.existing_pages();
        stale.retain(|name| !written.contains(name));
        Ok(stale)
    }

    /// The names of the feedback pages in the folder, in order. The teacher's own files are not listed.
    fn existing_pages(&self) -> Vec<String> {
        let mut names: Vec<_> = readable_entries(&self.folder)
            .filter(|path| is_feedback_page(path))
            .map(|path| display_name(path.file_name().unwrap_or_default()))
            .collect();
        names.sort_by(|left, right| natural_order(left, right));
        names
    }
}

impl Drop for FeedbackFolder {
    /// Removes a new folder that is still empty, so that a run without results leaves nothing
    /// behind.
    fn drop(&mut self) {
        if self.is_new {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

fn create_writable_folder(folder: &Path) -> io::Result<()> {
    if folder.is_file() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    fs::create_dir_all(folder)?;
    // Staging an empty file, and dropping it, proves that the folder is writable.
    StagedFile::replacing_symlink(&folder.join(".trial"), |_| Ok(()))?;
    Ok(())
}

fn cannot_write(path: &Path, error: &io::Error, other_failures: usize) -> anyhow::Error {
    let more = match other_failures {
        0 => String::new(),
        count => format!(" (and {})", pluralize(count, "more page")),
    };
    let path = path.display();
    anyhow!("cannot write feedback to {path}{more}: {error}; give --feedback another folder")
}

fn is_feedback_page(path: &Path) -> bool {
    let read_start = || content::read(&Content::File(path.to_owned()), TITLE_WITHIN_BYTES);
    extension(path) == "html"
        && read_start().is_ok_and(|start| start.contains_str(format!("<title>{TITLE_PREFIX}")))
}

fn write_page(path: &Path, row: &Row, pages: &Pages) -> io::Result<()> {
    let staged = StagedFile::replacing_symlink(path, |file| {
        let mut writer = BufWriter::new(file);
        pages.write_html(row, &mut writer)?;
        writer.flush()
    })?;
    staged.commit()
}
