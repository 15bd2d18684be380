//! Loads the grader's own folder layout.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::cases::Found;
use super::{manifest, strays};
use crate::language::Languages;
use crate::model::{Problem, Source};

pub const MANIFEST: &str = "problem.toml";

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let shown = folder.display();
    let manifest = manifest::read(&folder.join(MANIFEST))?;
    let entries: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .with_context(|| format!("cannot read {shown}"))?;
    let program = |role| program_named(role, &entries, languages);

    let strays = strays::check(folder, &entries)?;
    let generator = program("generator")?;
    ensure!(
        generator.is_some() || manifest.generated.is_empty(),
        "{shown}/{MANIFEST} has a [generate] table, but there is no generator; add one, such as \
         {shown}/generator.rs"
    );

    let mut found = Found {
        strays,
        ..Found::default()
    };
    found.add(folder, "sample", false, BTreeMap::new())?;
    found.add(folder, "hidden", true, manifest.generated)?;
    if found.cases.is_empty() {
        match found.orphans.first() {
            Some(orphan) => bail!("{} has no input; add its .in file", orphan.display()),
            None => bail!("{shown} has no cases; add {shown}/sample/01.in and 01.out"),
        }
    }
    Ok(Problem {
        folder: folder.to_owned(),
        limits: manifest.limits,
        comparison: manifest.comparison,
        cases: found.cases,
        reference: program("reference")?,
        generator,
        orphans: found.orphans,
        warnings: strays::warnings(found.strays),
    })
}

fn program_named(role: &str, entries: &[PathBuf], languages: &Languages) -> Result<Option<Source>> {
    let has_role = |path: &&PathBuf| {
        path.file_stem()
            .is_some_and(|it| it.eq_ignore_ascii_case(role))
    };
    let named = entries.iter().filter(has_role);
    let mut sources: Vec<_> = named.filter_map(|path| languages.identify(path)).collect();
    sources.sort_by(|left, right| left.path.cmp(&right.path));
    // A bare `reference` beside `reference.cpp` is what its author last compiled.
    if sources.len() > 1 {
        sources.retain(|source| source.path.extension().is_some());
    }
    if let [first, second, ..] = &sources[..] {
        let (first, second) = (first.path.display(), second.path.display());
        bail!("{first} and {second} are both the {role}; keep one, and rename the other");
    }
    Ok(sources.pop())
}
