//! Finds the programs that are named after their role, such as `generator.rs` and `checker.cpp`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::manifest::MANIFEST;
use crate::files::extension;
use crate::model::{CheckerSpec, Protocol, Source};
use crate::problem::programs::ProgramLoader;

/// Notes, headers, data and build products, which may share a program's file stem.
const NON_PROGRAM_EXTENSIONS: [&str; 9] =
    ["md", "h", "hpp", "o", "class", "exe", "in", "out", "pyc"];

/// Looks up programs by role at the top of a problem's folder.
pub struct RoleFinder<'a> {
    pub folder: &'a Path,
    /// The paths in `folder`.
    pub entries: &'a [PathBuf],
    pub programs: &'a ProgramLoader<'a>,
}

impl RoleFinder<'_> {
    pub fn has_program(&self, role: &str) -> bool {
        !self.candidates(role).is_empty()
    }

    fn candidates(&self, role: &str) -> Vec<&PathBuf> {
        self.entries
            .iter()
            .filter(|path| {
                path.file_stem()
                    .is_some_and(|stem| stem.eq_ignore_ascii_case(role))
            })
            .filter(|path| !NON_PROGRAM_EXTENSIONS.contains(&extension(path).as_str()))
            .collect()
    }

    /// Loads the file or folder that is named after `role`, if there is one.
    pub fn program(&self, role: &str) -> Result<Option<Source>> {
        let mut candidates = self.candidates(role);
        // A bare `reference` beside `reference.cpp` is the binary that its author last compiled. If
        // no candidate is in a known language, all are kept, so that they are reported.
        let languages = self.programs.languages;
        let is_source = |path: &&PathBuf| languages.by_extension(path).is_some() || path.is_dir();
        if candidates.iter().any(is_source) {
            candidates.retain(is_source);
        }
        match candidates[..] {
            [] => Ok(None),
            [path] => self.programs.load_required(path).map(Some),
            [first, second, ..] => bail!(
                "{} and {} are both the {role}; keep one, and rename the other",
                first.display(),
                second.display()
            ),
        }
    }

    /// Loads the checker or the interactor. The program must exist exactly when the manifest
    /// declares its `protocol`.
    pub fn checker_spec(
        &self,
        role: &str,
        protocol: Option<Protocol>,
    ) -> Result<Option<CheckerSpec>> {
        let manifest = self.folder.join(MANIFEST);
        let manifest = manifest.display();
        match (self.program(role)?, protocol) {
            (None, None) => Ok(None),
            (Some(source), Some(protocol)) => Ok(Some(CheckerSpec { source, protocol })),
            (Some(source), None) => {
                let other_protocols = if role == "checker" {
                    "\"kattis\" or \"cms\""
                } else {
                    "or \"kattis\""
                };
                let path = source.path.display();
                bail!(
                    "{path} has no protocol; declare it in {manifest}, as {role} = \"testlib\", {other_protocols}"
                )
            }
            (None, Some(_)) => {
                let folder = self.folder.display();
                bail!(
                    "{manifest} declares the protocol of the {role}, but the problem has no {role}; add one, such as {folder}/{role}.cpp"
                )
            }
        }
    }
}
