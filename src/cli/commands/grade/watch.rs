//! `grade --watch`: does a round of work again each time one of its files is saved.
//!
//! It looks at the files again and again. The kernel's own notices do not come for a Windows
//! folder under WSL2, nor for a file that another machine changed on a network drive.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use walkdir::{DirEntry, WalkDir};

use crate::cli::status::CommandStatus;
use crate::cli::workspace::Workspace;
use crate::cli::{console, signals};
use crate::files::{display_name, extension, is_junk_file, text};
use crate::model::{Content, Submission};
use crate::problem::Catalog;
use crate::report::text::{BOLD, DIM, painted, sanitize};
use crate::submission::{Expectations, is_tools_folder};

const PAUSE: Duration = Duration::from_millis(100);

/// Only files of these kinds count, or a report that is written beside them would start a new round.
const HANDED_IN: [&str; 3] = ["zip", "h", "hpp"];
const OF_A_PROBLEM: [&str; 8] = ["in", "out", "ans", "a", "spec", "toml", "yaml", "md"];

/// Whether it is the same file, of the same size, last changed at the same time.
type Stamp = (u64, u64, i64, i64);

/// An error in the first round is one of usage. A later one is shown, since the next save may mend it.
pub fn repeat(round: impl Fn(&mut Watch) -> Result<CommandStatus>) -> Result<CommandStatus> {
    let mut watch = Watch::default();
    round(&mut watch)?;
    loop {
        if let Some(signal) = signals::caught() {
            return Ok(CommandStatus::Interrupted { signal });
        }
        console::print_aside(&(painted(DIM, "Waiting for a save; Ctrl-C ends.") + "\n"));
        let changed = sanitize(&display_name(watch.wait()));
        console::print_aside(&format!(
            "\n{}\n",
            painted(BOLD, format!("── {changed} changed"))
        ));
        if let Err(error) = round(&mut watch) {
            console::error(&format!("{error:#}"));
        }
    }
}

#[derive(Default)]
pub struct Watch {
    /// Each file or folder, with the extensions that count inside it.
    roots: BTreeMap<PathBuf, BTreeSet<String>>,
    seen: BTreeMap<PathBuf, Stamp>,
}

impl Watch {
    /// Each file is added before it is read, so that a save during the grading is not missed.
    pub fn add_paths(&mut self, paths: &[PathBuf], workspace: &Workspace) -> Result<()> {
        for path in paths {
            (path.metadata()).map_err(|error| anyhow!(text::unreadable(path, &error)))?;
            self.add(path, workspace.languages.extensions().chain(HANDED_IN));
        }
        self.add(&workspace.configuration(), []);
        self.add(&workspace.submissions().join(Expectations::FILE), []);
        Ok(())
    }

    /// Their problems, and the files that they use beside those that were named.
    pub fn add_needs(
        &mut self,
        submissions: &[Submission],
        catalog: &Catalog,
        workspace: &Workspace,
    ) -> Result<()> {
        for id in BTreeSet::from_iter(submissions.iter().map(|it| &it.problem)) {
            let sources = workspace.languages.extensions().chain(HANDED_IN);
            self.add(catalog.require(id)?, sources.chain(OF_A_PROBLEM));
        }
        for file in submissions.iter().flat_map(|it| &it.source.files) {
            if let Content::File(path) = &file.content {
                self.add(path, []);
            }
        }
        Ok(())
    }

    fn add<'a>(&mut self, root: &Path, extensions: impl IntoIterator<Item = &'a str>) {
        let counted = self.roots.entry(root.to_owned()).or_default();
        counted.extend(extensions.into_iter().map(String::from));
        for (path, stamp) in stamps(root, counted) {
            self.seen.entry(path).or_insert(stamp);
        }
    }

    /// Returns a file that changed, once all have come to rest: editors save in several steps.
    fn wait(&mut self) -> PathBuf {
        let mut last = self.seen.clone();
        loop {
            let started = Instant::now();
            let roots = self.roots.iter();
            let now = BTreeMap::from_iter(roots.flat_map(|(root, counted)| stamps(root, counted)));
            let differs = |path: &&PathBuf| now.get(*path) != self.seen.get(*path);
            if now == last
                && let Some(changed) = now.keys().chain(self.seen.keys()).find(differs)
            {
                let changed = changed.clone();
                self.seen = now;
                return changed;
            }
            last = now;
            // However many files there are, looking takes a small share of one core.
            sleep(PAUSE.max(started.elapsed() * 10));
        }
    }
}

fn stamps(root: &Path, counted: &BTreeSet<String>) -> Vec<(PathBuf, Stamp)> {
    let is_entered = |entry: &DirEntry| {
        let has = |inside: &str| entry.path().join(inside).exists();
        let is_tools = || is_tools_folder(&display_name(entry.file_name()), has);
        entry.depth() == 0
            || !(is_junk_file(entry.file_name()) || entry.file_type().is_dir() && is_tools())
    };
    let entries = WalkDir::new(root).into_iter().filter_entry(is_entered);
    (entries.flatten())
        .filter(|it| it.depth() == 0 || counted.contains(&extension(it.path())))
        .filter_map(|entry| {
            let file = entry.path().metadata().ok().filter(|it| it.is_file())?;
            let stamp = (file.ino(), file.len(), file.ctime(), file.ctime_nsec());
            Some((entry.into_path(), stamp))
        })
        .collect()
}
