//! Tells which format a problem's folder is in, and hands it to that format's loader.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::native::manifest;
use super::{kattis, listing, native, polygon, testcase_ac};
use crate::language::Languages;
use crate::model::{Problem, SPEC_NAME};

#[derive(Clone, Copy)]
pub enum Format {
    /// Also plain pairs of files, which need no more than that loader does.
    Native,
    Kattis,
    Polygon,
    TestcaseAc,
}

impl Format {
    /// By a file that only a problem has.
    pub fn marked(folder: &Path) -> Option<Self> {
        let marks = [
            (manifest::NAME, Self::Native),
            (kattis::MANIFEST, Self::Kattis),
            (polygon::MANIFEST, Self::Polygon),
            (testcase_ac::MANIFEST, Self::TestcaseAc),
            (kattis::DOMJUDGE_FILE, Self::Kattis),
            ("data/secret", Self::Kattis),
        ];
        marks
            .into_iter()
            .find(|it| folder.join(it.0).exists())
            .map(|it| it.1)
    }

    pub fn of(folder: &Path) -> Self {
        let unmarked = || {
            if testcase_ac::is_its_own(folder) {
                Self::TestcaseAc
            } else {
                Self::Native
            }
        };
        Self::marked(folder).unwrap_or_else(unmarked)
    }

    pub fn titles(self, folder: &Path) -> Result<Vec<String>> {
        match self {
            Self::Native => manifest::titles(folder),
            Self::Kattis => kattis::titles(folder),
            Self::Polygon => polygon::titles(folder),
            Self::TestcaseAc => testcase_ac::titles(folder),
        }
    }

    pub fn load(self, folder: &Path, languages: &Languages) -> Result<Problem> {
        let problem = match self {
            Self::Native => native::load(folder, languages),
            Self::Kattis => kattis::load(folder, languages),
            Self::Polygon => polygon::load(folder, languages),
            Self::TestcaseAc => testcase_ac::load(folder, languages),
        }?;
        // As Notepad may have named it, too.
        let is_spec = |path: &PathBuf| {
            listing::name_of(path)
                .to_lowercase()
                .trim_end_matches(".txt")
                == SPEC_NAME
        };
        let mut specs = listing::entries(folder)?.into_iter().filter(is_spec);
        let spec = specs.next();
        if let (Some(first), Some(second)) = (&spec, specs.next()) {
            bail!(
                "{} and {} both describe the input; keep one",
                first.display(),
                second.display()
            );
        }
        Ok(Problem { spec, ..problem })
    }
}
