//! Reads a package's validators, and the sources that it adds to every submission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::package::{Package, entries, is_beside_programs, languages_of};
use crate::files::{display_name, extension, is_junk_file};
use crate::model::{CheckerSpec, Problem, Protocol, Validator};
use crate::problem::listing::name_of;
use crate::problem::programs;

impl Package<'_> {
    pub fn input_validators(&self) -> Result<Vec<Validator>> {
        let folders = ["input_validators", "input_format_validators"]
            .map(|it| entries(&self.folder.join(it)));
        let validator = |path: PathBuf| Validator {
            name: name_of(&path),
            source: match has_scripts(&path) {
                true => Err("`build` and `run` scripts are not supported".into()),
                false => self.programs.optional(&path, None),
            },
            valid_exits: &[42],
        };
        let paths = folders.into_iter().collect::<Result<Vec<_>>>()?.concat();
        Ok(paths
            .into_iter()
            .filter(|it| !is_beside_programs(it))
            .map(validator)
            .collect())
    }

    pub fn output_validators(&self) -> Result<Vec<CheckerSpec>> {
        let single = self.folder.join("output_validator");
        let mut paths = entries(&self.folder.join("output_validators"))?;
        paths.retain(|it| !is_beside_programs(it));
        if !entries(&single)?.is_empty() {
            paths = vec![single];
        }
        let juror = |path: PathBuf| {
            if has_scripts(&path)
                || entries(&path)
                    .unwrap_or_default()
                    .iter()
                    .any(|it| has_scripts(it))
            {
                bail!(
                    "{}: `build` and `run` scripts are not supported; remove them if plain sources remain",
                    path.display()
                );
            }
            Ok(CheckerSpec {
                source: self.programs.required(&path)?,
                protocol: Protocol::Kattis,
            })
        };
        paths.into_iter().map(juror).collect()
    }

    pub fn read_included(&self, problem: &mut Problem) -> Result<()> {
        let mut included = BTreeMap::new();
        for folder in entries(&self.folder.join("include"))?
            .into_iter()
            .filter(|it| it.is_dir())
        {
            let mut files = Vec::new();
            let walk = WalkDir::new(&folder)
                .min_depth(1)
                .follow_links(true)
                .sort_by_file_name();
            for entry in walk
                .into_iter()
                .filter_entry(|it| !is_junk_file(it.file_name()))
            {
                let path = entry?.into_path();
                let name = display_name(path.strip_prefix(&folder)?);
                let is_data =
                    ["txt", "in", "dat", "csv", "json", "bin"].contains(&&*extension(&path));
                ensure!(
                    !is_data,
                    "{}: included files of data are not supported, only sources",
                    path.display()
                );
                files.extend(path.is_file().then(|| programs::file(&path, name, false)));
            }
            match &*name_of(&folder) {
                "default" => included.extend((!self.is_legacy).then_some((None, files))),
                code => included.extend(
                    languages_of(code)
                        .into_iter()
                        .map(|it| (Some(it), files.clone())),
                ),
            }
        }
        problem.included = included;
        Ok(())
    }
}

fn has_scripts(program: &Path) -> bool {
    ["build", "run"].iter().any(|it| program.join(it).is_file())
}
