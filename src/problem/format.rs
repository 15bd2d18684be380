//! Detects the format of a problem's folder, and calls that format's loader.

use std::path::Path;

use anyhow::Result;

use super::{input_spec, kattis, native, polygon, testcase_ac};
use crate::files::refuse_near_miss;
use crate::language::Languages;
use crate::model::Problem;

/// A layout of a problem's files that the grader can load.
#[derive(Clone, Copy)]
pub enum Format {
    /// The grader's own layout. Its loader also reads plain pairs of input and answer files.
    Native,
    Kattis,
    Polygon,
    TestcaseAc,
}

/// Paths that only a problem of one format has. The first that exists decides the format.
const MARKERS: [(&str, Format); 6] = [
    (native::MANIFEST, Format::Native),
    (kattis::MANIFEST, Format::Kattis),
    (polygon::MANIFEST, Format::Polygon),
    (testcase_ac::MANIFEST, Format::TestcaseAc),
    (kattis::DOMJUDGE_FILE, Format::Kattis),
    ("data/secret", Format::Kattis),
];

impl Format {
    /// The format of `folder`, if it has one of the [`MARKERS`].
    pub fn from_marker(folder: &Path) -> Option<Self> {
        MARKERS
            .into_iter()
            .find_map(|(marker, format)| folder.join(marker).exists().then_some(format))
    }

    /// The format of `folder`. Without a marker, it is guessed from the names of the files.
    pub fn detect(folder: &Path) -> Self {
        match Self::from_marker(folder) {
            Some(format) => format,
            None if testcase_ac::looks_like_problem(folder) => Self::TestcaseAc,
            None => Self::Native,
        }
    }

    /// The problem's titles and aliases, read without loading the problem.
    pub fn titles(self, folder: &Path) -> Result<Vec<String>> {
        match self {
            Self::Native => native::titles(folder),
            Self::Kattis => kattis::titles(folder),
            Self::Polygon => polygon::titles(folder),
            Self::TestcaseAc => testcase_ac::titles(folder),
        }
    }

    pub fn load(self, folder: &Path, languages: &Languages) -> Result<Problem> {
        for manifest in self.intended_manifests(folder) {
            refuse_near_miss(folder, manifest)?;
        }
        let mut problem = match self {
            Self::Native => native::load(folder, languages),
            Self::Kattis => kattis::load(folder, languages),
            Self::Polygon => polygon::load(folder, languages),
            Self::TestcaseAc => testcase_ac::load(folder, languages),
        }?;
        input_spec::add_to(&mut problem)?;
        Ok(problem)
    }

    /// The manifests that `folder` may have been meant to have. A misnamed one would leave the
    /// problem with the default limits and comparison.
    fn intended_manifests(self, folder: &Path) -> &'static [&'static str] {
        match self {
            Self::Native if folder.join(native::MANIFEST).exists() => &[],
            Self::Native => &[native::MANIFEST, kattis::MANIFEST, polygon::MANIFEST],
            Self::Kattis => &[kattis::MANIFEST],
            Self::Polygon => &[],
            Self::TestcaseAc => &[testcase_ac::MANIFEST],
        }
    }
}
