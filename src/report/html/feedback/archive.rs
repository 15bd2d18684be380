//! Writes feedback as a zip, with the file names that the course platform's bulk upload needs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::Path;

use rayon::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::file_names::{page_file_names, safe_stem};
use super::page::{Pages, rows_with_feedback};
use crate::model::{Platform, Report};
use crate::report::gradebook::{Gradebook, Row};
use crate::submission::CANVAS_ANONYMOUS_PREFIX;

/// The zip's comment, by which a later run knows that it may replace the file.
const COMMENT: &str = "Feedback written by grader";

/// The files of a feedback zip, before they are rendered.
pub struct FeedbackZip<'a> {
    report: &'a Report,
    pages: Pages<'a>,
    /// The platform whose upload takes the zip, if any.
    pub platform: Option<Platform>,
    /// The row that each file shows, by the file's path.
    files: BTreeMap<String, Row<'a>>,
    /// The names of those who handed in work and get no file.
    pub left_out: Vec<&'a str>,
}

/// What the names in a download say about one author.
#[derive(Default)]
struct UploadIds<'a> {
    ids: BTreeSet<&'a str>,
    attachment: Option<u64>,
}

/// The platform that the work came from, if that platform takes feedback files in bulk.
pub fn upload_platform(report: &Report) -> Option<Platform> {
    let mut uploads = report
        .submissions
        .iter()
        .filter_map(|submission| submission.upload.as_ref());
    uploads
        .next()
        .map(|upload| upload.platform)
        .filter(|&platform| platform != Platform::Blackboard)
}

impl<'a> FeedbackZip<'a> {
    pub fn new(report: &'a Report, gradebook: &Gradebook<'a>) -> Self {
        let mut zip = Self {
            report,
            pages: Pages::new(report, gradebook),
            platform: upload_platform(report),
            files: BTreeMap::new(),
            left_out: Vec::new(),
        };
        let rows = rows_with_feedback(gradebook);
        match zip.platform {
            Some(platform) => zip.add_for_platform(platform, &rows),
            None => {
                let names: Vec<_> = rows.iter().map(|row| row.name).collect();
                zip.files
                    .extend(page_file_names(&names, |_| false).into_iter().zip(rows));
            }
        }
        zip
    }

    /// Whether the file at `path` is a zip that [`Self::write`] wrote.
    pub fn is_earlier_feedback(path: &Path) -> bool {
        let archive = File::open(path)
            .ok()
            .and_then(|file| ZipArchive::new(file).ok());
        archive.is_some_and(|archive| archive.comment() == COMMENT.as_bytes())
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    fn add_for_platform(&mut self, platform: Platform, rows: &[Row<'a>]) {
        let uploads = upload_ids(self.report, platform);
        let mut rows_by_author = BTreeMap::<_, Vec<_>>::new();
        for row in rows {
            rows_by_author.entry(row.author).or_default().push(row);
        }
        let absent = rows_by_author.remove(&None).unwrap_or_default();
        let mut named = BTreeMap::<_, Vec<_>>::new();
        for (author, members) in rows_by_author {
            let row = match members[..] {
                [row] => row.clone(),
                _ => members[0].for_group(&members),
            };
            let upload = author
                .and_then(|author| uploads.get(author))
                .filter(|_| !row.is_unmatched);
            match upload.and_then(|upload| upload_path(platform, &row, upload)) {
                Some((id, path)) => named.entry(id).or_default().push((path, row)),
                None => self.left_out.push(row.name),
            }
        }
        // Where work is done in groups, Moodle takes each number for a group's.
        let has_groups = self
            .report
            .students
            .iter()
            .any(|student| student.group.is_some());
        if platform == Platform::Moodle && !has_groups {
            for row in absent {
                if let Some(id) = row
                    .student
                    .and_then(|student| student.participant.as_deref())
                {
                    named
                        .entry(id)
                        .or_default()
                        .push((moodle_path(row.name, id), row.clone()));
                }
            }
        }
        // Downloads of two assignments can give two people one number, and the platform matches
        // files by that number alone.
        for files in named.into_values() {
            match files.len() {
                1 => self.files.extend(files),
                _ => self.left_out.extend(files.iter().map(|(_, row)| row.name)),
            }
        }
    }

    pub fn write(&self, writer: &mut dyn Write) -> io::Result<()> {
        // Each file is compressed into a zip of its own, so that all cores share that work.
        let compress = |(path, row): (&String, &Row)| {
            let mut single = ZipWriter::new(Cursor::new(Vec::new()));
            single.start_file(path, SimpleFileOptions::default())?;
            if self.platform == Some(Platform::Canvas) {
                // Canvas shows the file under the name of the student's own, so it must be plain text.
                single.write_all(self.pages.text(row).as_bytes())?;
            } else {
                let mut page = Vec::new();
                self.pages.write_html(row, &mut page)?;
                single.write_all(&page)?;
            }
            Ok(single.finish_into_readable()?)
        };
        let singles: Vec<_> = self
            .files
            .par_iter()
            .map(compress)
            .collect::<io::Result<_>>()?;
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(COMMENT)?;
        for single in singles {
            zip.merge_archive(single)?;
        }
        writer.write_all(zip.finish()?.get_ref())
    }
}

fn upload_ids(report: &Report, platform: Platform) -> HashMap<&str, UploadIds<'_>> {
    let graded = report.submissions.iter().map(|submission| {
        (
            Some(&submission.author),
            &submission.author_id,
            &submission.upload,
        )
    });
    let skipped = report
        .skipped
        .iter()
        .map(|file| (file.author.as_ref(), &file.author_id, &file.upload));
    let mut by_author = HashMap::<&str, UploadIds>::new();
    for file in graded.chain(skipped) {
        if let (Some(author), Some(id), Some(upload)) = file
            && upload.platform == platform
        {
            let known = by_author.entry(author).or_default();
            known.ids.insert(id);
            known.attachment = known.attachment.max(upload.attachment);
        }
    }
    by_author
}

/// The id that the platform matches a row's file by, and the file's path. An author with several
/// ids has none, because only one of them is for this assignment.
fn upload_path<'a>(
    platform: Platform,
    row: &Row,
    upload: &UploadIds<'a>,
) -> Option<(&'a str, String)> {
    let id = *upload.ids.first().filter(|_| upload.ids.len() == 1)?;
    if platform == Platform::Moodle {
        return Some((id, moodle_path(row.name, id)));
    }
    let attachment = upload.attachment?;
    let path = if row.author?.starts_with(CANVAS_ANONYMOUS_PREFIX) {
        format!("{CANVAS_ANONYMOUS_PREFIX}{id}_{attachment}_feedback.txt")
    } else {
        // Canvas takes the first two parts that are all digits for the ids, and treats `anon` and
        // `LATE` as flags. The prefix `for-` keeps a name from being read as any of those.
        format!(
            "for-{}_{id}_{attachment}_feedback.txt",
            without_underscores(row.name)
        )
    };
    Some((id, path))
}

fn moodle_path(name: &str, id: &str) -> String {
    format!(
        "{}_{id}_assignsubmission_file_/feedback.html",
        without_underscores(name)
    )
}

/// Both platforms split a file's name at each `_`.
fn without_underscores(name: &str) -> String {
    safe_stem(name).replace('_', "-")
}
