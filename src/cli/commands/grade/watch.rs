//! `grade --watch`: grades again each time a submission or its problem is saved.
//!
//! The files are polled. The kernel sends no notification for a Windows folder under WSL2, nor for
//! a file that another machine changed on a network drive.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use walkdir::{DirEntry, WalkDir};

use crate::cli::status::CommandStatus;
use crate::cli::{console, signals};
use crate::files::stamp::FileStamp;
use crate::files::{display_name, extension, is_junk_file, text};
use crate::model::{Content, Submission};
use crate::pipeline::Workspace;
use crate::problem::Catalog;
use crate::report::text::{BOLD, DIM, painted, sanitize};
use crate::submission::{Expectations, is_tool_folder};

const MIN_POLL_INTERVAL: Duration = Duration::from_millis(100);

// In a folder, only sources and files with these extensions are watched. Otherwise a report that is
// written beside them would start a new round.
const SUBMISSION_EXTENSIONS: [&str; 6] = ["zip", "tar", "gz", "tgz", "h", "hpp"];
const PROBLEM_EXTENSIONS: [&str; 8] = ["in", "out", "ans", "a", "spec", "toml", "yaml", "md"];

/// In these folders of a problem every file is watched, since a case's files can have any name.
const DATA_FOLDERS: [&str; 4] = ["sample", "hidden", "include", "data"];
const ANY_EXTENSION: &str = "*";

/// Calls `grade` once, and then after each change, until a signal comes.
///
/// An error in the first round is a mistake in the command, and ends it. A later error is only
/// shown, since the next save may fix it.
pub fn repeat(grade: impl Fn(&mut Watcher) -> Result<CommandStatus>) -> Result<CommandStatus> {
    let mut watcher = Watcher::default();
    grade(&mut watcher)?;
    while !signals::was_caught() {
        console::print_to_stderr(
            &(painted(DIM, "Waiting for a save. Press Ctrl-C to stop.") + "\n"),
        );
        let Some(changed) = watcher.wait_for_change() else {
            break;
        };
        let changed = sanitize(&display_name(changed));
        let heading = painted(BOLD, format!("── {changed} changed"));
        console::print_to_stderr(&format!("\n{heading}\n"));
        if let Err(error) = grade(&mut watcher) {
            console::error(&format!("{error:#}"));
        }
    }
    Ok(signals::status())
}

/// The files that a grading depends on. Each is added before it is read, so that a save during the
/// grading is not missed.
#[derive(Default)]
pub struct Watcher {
    /// Each watched file or folder, with the extensions that are watched inside it.
    roots: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The files as they were when the last round read them.
    graded: BTreeMap<PathBuf, FileStamp>,
}

impl Watcher {
    /// Watches the paths on the command line, and the workspace's settings.
    pub fn add_given_paths(&mut self, paths: &[PathBuf], workspace: &Workspace) -> Result<()> {
        for path in paths {
            path.metadata()
                .map_err(|error| anyhow!(text::unreadable_message(path, &error)))?;
            self.add(
                path,
                workspace
                    .languages
                    .extensions()
                    .chain(SUBMISSION_EXTENSIONS),
            );
        }
        self.add(&workspace.config_file(), []);
        self.add(&workspace.submissions().join(Expectations::FILE_NAME), []);
        Ok(())
    }

    /// Watches the submissions' problems, and the files that the submissions import.
    pub fn add_dependencies(
        &mut self,
        submissions: &[Submission],
        catalog: &Catalog,
        workspace: &Workspace,
    ) -> Result<()> {
        let mut ids = BTreeSet::from_iter(submissions.iter().map(|submission| &submission.problem));
        // The bundled problems are unpacked anew for each round, and nobody edits them.
        if workspace.has_bundled_problems() {
            ids.clear();
        }
        for id in ids {
            let extensions = workspace
                .languages
                .extensions()
                .chain(SUBMISSION_EXTENSIONS)
                .chain(PROBLEM_EXTENSIONS);
            let folder = catalog.path_of(id)?;
            self.add(folder, extensions);
            for name in DATA_FOLDERS {
                self.add(&folder.join(name), [ANY_EXTENSION]);
            }
        }
        for file in submissions
            .iter()
            .flat_map(|submission| &submission.source.files)
        {
            if let Content::File(path) = &file.content {
                self.add(path, []);
            }
        }
        Ok(())
    }

    fn add<'a>(&mut self, root: &Path, extensions: impl IntoIterator<Item = &'a str>) {
        let watched = self.roots.entry(root.to_owned()).or_default();
        watched.extend(extensions.into_iter().map(String::from));
        for (path, stamp) in stamps_under(root, watched) {
            self.graded.entry(path).or_insert(stamp);
        }
    }

    /// Waits until a file has changed, and returns its path. Editors save in several steps, so a
    /// change counts only once two polls in a row agree. Returns `None` if a signal comes first.
    fn wait_for_change(&mut self) -> Option<PathBuf> {
        let mut previous = self.graded.clone();
        while !signals::was_caught() {
            let started = Instant::now();
            let current: BTreeMap<_, _> = self
                .roots
                .iter()
                .flat_map(|(root, extensions)| stamps_under(root, extensions))
                .collect();
            let has_changed = |path: &&PathBuf| current.get(*path) != self.graded.get(*path);
            if current == previous
                && let Some(changed) = current.keys().chain(self.graded.keys()).find(has_changed)
            {
                let changed = changed.clone();
                self.graded = current;
                return Some(changed);
            }
            previous = current;
            // However many files there are, polling takes at most a tenth of one core.
            sleep(MIN_POLL_INTERVAL.max(started.elapsed() * 10));
        }
        None
    }
}

/// The stamp of `root` if it is a file, or else of each file under it that has one of `extensions`.
fn stamps_under(root: &Path, extensions: &BTreeSet<String>) -> Vec<(PathBuf, FileStamp)> {
    WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry))
        .flatten()
        .filter(|entry| {
            entry.depth() == 0
                || extensions.contains(ANY_EXTENSION)
                || extensions.contains(&extension(entry.path()))
        })
        .filter_map(|entry| {
            let metadata = entry.path().metadata().ok()?;
            metadata
                .is_file()
                .then(|| (entry.into_path(), FileStamp::of(&metadata)))
        })
        .collect()
}

/// Whether an editor or a build tool made this file or folder.
fn is_ignored(entry: &DirEntry) -> bool {
    let contains = |name: &str| entry.path().join(name).exists();
    is_junk_file(entry.file_name())
        || entry.file_type().is_dir() && is_tool_folder(&display_name(entry.file_name()), contains)
}
