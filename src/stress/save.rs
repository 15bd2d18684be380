//! Writes a counterexample to files: in a folder of the user's choice, or among the hidden cases.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::hidden_inputs::key;
use super::search::Found;
use crate::files::atomic::Staged;
use crate::judge::{Abort, Oracle};
use crate::model::{Part, Problem};

/// A place that was found to be writable before the search.
pub struct CounterexampleWriter {
    /// Its `.out` goes beside it.
    input: PathBuf,
    is_case: bool,
}

pub enum Kept {
    Written(PathBuf),
    Added(PathBuf),
    /// The case of this name has that input already.
    Known(String),
}

impl CounterexampleWriter {
    pub fn in_folder(folder: &Path) -> Result<Self> {
        Self {
            input: folder.join("counterexample.in"),
            is_case: false,
        }
        .checked()
    }

    /// With groups it goes in the last, which by custom has no bounds of its own.
    pub fn among_cases(problem: &Problem) -> Result<Self> {
        ensure!(
            problem.is_native,
            "--save adds to the hidden/ folder of a native problem, and {} is in another format; use --out",
            problem.folder.display()
        );
        let parts = problem.scoring.iter().flat_map(|it| &it.root.parts);
        let mut groups = parts.filter_map(|it| match it {
            Part::Group(group) if group.name != "sample" => Some(&*group.name),
            _ => None,
        });
        let folder = problem
            .folder
            .join("hidden")
            .join(groups.next_back().unwrap_or_default());
        let is_free = |input: &PathBuf| {
            let stems = problem
                .cases
                .iter()
                .map(|it| &it.input)
                .chain(&problem.orphans);
            !stems
                .into_iter()
                .any(|it| it.with_extension("in") == *input)
                && !input.exists()
        };
        let input = (1..)
            .map(|number| folder.join(format!("stress-{number:02}.in")))
            .find(is_free);
        Self {
            input: input.unwrap_or_default(),
            is_case: true,
        }
        .checked()
    }

    fn checked(self) -> Result<Self> {
        let folder = self.input.parent().unwrap_or(Path::new("."));
        let nearest = folder
            .ancestors()
            .find(|it| it.exists())
            .unwrap_or(Path::new("."));
        let probe = if nearest == folder {
            self.input.clone()
        } else {
            nearest.join("counterexample")
        };
        Staged::new(&probe, |_| Ok(())).with_context(|| self.fault())?;
        Ok(self)
    }

    fn fault(&self) -> String {
        format!(
            "cannot write {}; check its folder and the disk",
            self.input.display()
        )
    }

    pub fn keep(&self, found: &Found, oracle: &Oracle) -> Result<Kept, Abort> {
        let wanted = key(&found.input);
        for stored in oracle.stored_inputs(|_| self.is_case) {
            let (case, input) = stored?;
            if key(&input) == wanted {
                return Ok(Kept::Known(case.name.clone()));
            }
        }
        let write = || -> io::Result<()> {
            fs::create_dir_all(self.input.parent().unwrap_or(Path::new(".")))?;
            let answer = Staged::new(&self.input.with_extension("out"), |it| {
                it.write_all(&found.answer)
            })?;
            let input = Staged::new(&self.input, |it| it.write_all(&found.input))?;
            answer.commit().and_then(|()| input.commit())
        };
        write().with_context(|| self.fault())?;
        let path = self.input.clone();
        Ok(if self.is_case {
            Kept::Added(path)
        } else {
            Kept::Written(path)
        })
    }
}
