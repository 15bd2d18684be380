//! Writes a kit: a workspace that students may have, to try the samples at home.
//!
//! Only files that a loaded problem names for its samples are copied, so that a stray file in a
//! problem's folder never reaches a student.

mod programs;
mod samples;
mod settings;
mod statements;

mod folder;
mod secrets;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::folder::KitFolder;
use crate::language::Languages;
use crate::problem::{Catalog, PROBLEMS_FOLDER};

/// The remedy for a problem that cannot go into a kit.
const LEAVE_OUT_ADVICE: &str = "to leave this problem out, list the other problems' ids";

/// What went into a kit for one problem.
pub struct KitProblem {
    pub id: String,
    pub sample_count: usize,
    /// What the teacher should check before handing the kit out.
    pub notices: Vec<String>,
}

/// Writes the kit for the problems with `ids` as the new folder `out`, whole or not at all.
/// `config_file` is the workspace's `grader.toml`, which need not exist.
pub fn write(
    out: &Path,
    ids: &[&str],
    catalog: &Catalog,
    languages: &Languages,
    config_file: &Path,
) -> Result<Vec<KitProblem>> {
    let shown = out.display();
    let cannot_write = || format!("cannot write the kit to {shown}; choose another place");
    ensure!(
        !out.exists()
            || out
                .read_dir()
                .is_ok_and(|mut entries| entries.next().is_none()),
        "{shown} already exists, and students would receive the files in it; remove it, or choose another name"
    );
    let parent = std::path::absolute(out)?.with_file_name("");
    fs::create_dir_all(&parent).with_context(cannot_write)?;
    let staging = tempfile::Builder::new()
        .prefix(".grader-")
        .tempdir_in(parent)
        .with_context(cannot_write)?;
    let root = KitFolder::new(staging.path().join("kit"));

    let mut problems = Vec::new();
    for id in ids {
        let written = write_problem(
            id,
            &root.subfolder(PROBLEMS_FOLDER).subfolder(id),
            catalog,
            languages,
        );
        problems.push(
            written.with_context(|| format!("no kit was written, because of the problem {id}"))?,
        );
    }
    settings::write_config(config_file, &root)?;
    root.write("README.md", readme(ids[0]))?;
    fs::rename(root.path(), out).with_context(cannot_write)?;
    Ok(problems)
}

fn write_problem(
    id: &str,
    folder: &KitFolder,
    catalog: &Catalog,
    languages: &Languages,
) -> Result<KitProblem> {
    let problem = catalog.load(id, languages)?;
    programs::refuse_kattis_features(&problem, languages)?;
    let mut notices = Vec::new();
    let sample_count = samples::write(&problem, folder)?;
    settings::write_manifest(&problem, &catalog.titles(id)?, folder, &mut notices)?;
    statements::write(&problem, folder, &mut notices)?;
    programs::write(&problem, folder, &mut notices)?;

    let copy =
        Catalog::open(folder.path()).and_then(|catalog| catalog.load(catalog.ids()[0], languages));
    let copy =
        copy.with_context(|| format!("its copy in the kit cannot be loaded; {LEAVE_OUT_ADVICE}"))?;
    ensure!(
        copy.cases.len() == sample_count,
        "its copy in the kit has {} cases, but the problem has {sample_count} samples; give the samples plain names such as 01",
        copy.cases.len()
    );
    Ok(KitProblem {
        id: id.into(),
        sample_count,
        notices,
    })
}

fn readme(example_id: &str) -> String {
    format!(
        "# Try your work on the samples

Each folder in `problems` has a statement and its sample cases. In this folder, run:

    grader grade my-program.py --problem {example_id}

Add `--watch` to run the samples again each time you save. The command shows no score, because your mark
also depends on hidden cases, which are not in this folder.
"
    )
}
