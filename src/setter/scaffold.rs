//! Writes a new workspace, or a new problem, from files that are built into the binary.
//! Nothing that exists is ever changed.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use rust_embed::Embed;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::embedded::{EmbeddedFile, Unit, embedded_files, write_error, write_files};
use crate::files::{extension, is_junk_file};
use crate::model::Problem;
use crate::problem::{HIDDEN_FOLDER, PROBLEMS_FOLDER, matches_template};

pub const WORKFLOW: &str = ".github/workflows/grade.yml";

#[derive(Embed)]
#[folder = "problems"]
struct BundledProblems;

#[derive(Embed)]
#[folder = "templates"]
struct Templates;

/// The kinds of problem that `new` can write. Each has a folder in `templates/`.
#[derive(Clone, Copy)]
pub enum Template {
    Io,
    Prompts,
    Function,
    Tool,
}

impl Template {
    const ALL: [Self; 4] = [Self::Io, Self::Prompts, Self::Function, Self::Tool];

    /// The template's files, with their paths relative to the problem's folder.
    fn files(self) -> Vec<EmbeddedFile> {
        let folder = match self {
            Self::Io => "io",
            Self::Prompts => "prompts",
            Self::Function => "function",
            Self::Tool => "tool",
        };
        template_files(folder)
    }
}

/// The files under one folder of `templates/`, with their paths relative to it.
fn template_files(folder: &str) -> Vec<EmbeddedFile> {
    let inside = |file: EmbeddedFile| {
        Some(EmbeddedFile {
            path: file.path.strip_prefix(folder).ok()?.to_owned(),
            bytes: file.bytes,
        })
    };
    embedded_files::<Templates>()
        .into_iter()
        .filter_map(inside)
        .collect()
}

/// A file or folder of a new workspace.
pub struct WorkspacePart {
    /// The path relative to the workspace.
    pub path: PathBuf,
    /// Whether it was written. If not, something of that name was there already.
    pub is_new: bool,
}

/// Writes the bundled problems and a CI workflow under `root`.
pub fn write_workspace(root: &Path) -> Result<Vec<WorkspacePart>> {
    let mut files_by_problem = BTreeMap::<_, Vec<_>>::new();
    for EmbeddedFile { path, bytes } in embedded_files::<BundledProblems>() {
        let id: PathBuf = path.iter().take(1).collect();
        let path = path.iter().skip(1).collect();
        files_by_problem
            .entry(id)
            .or_default()
            .push(EmbeddedFile { path, bytes });
    }
    let mut units = Vec::new();
    for (id, files) in files_by_problem {
        units.push((Path::new(PROBLEMS_FOLDER).join(id), Unit::Folder(files)));
    }
    units.push((
        WORKFLOW.into(),
        Unit::File(include_bytes!("../../recipes/github/grade.yml").into()),
    ));
    write_units(root, units)
}

/// Writes a small term under `root`: two problems, a roster, their downloads and `course.toml`.
pub fn write_course(root: &Path) -> Result<Vec<WorkspacePart>> {
    let mut units = vec![
        (
            "problems/area".into(),
            Unit::Folder(Template::Prompts.files()),
        ),
        (
            "problems/mean".into(),
            Unit::Folder(Template::Function.files()),
        ),
    ];
    units.extend(class_units("course")?);
    units.sort_by(|(left, _), (right, _)| left.cmp(right));
    write_units(root, units)
}

/// Writes under `root` the download and the worksheet that the teacher's guide grades.
pub fn write_practice_class(root: &Path) -> Result<Vec<WorkspacePart>> {
    write_units(root, class_units("practice")?)
}

/// The files under one folder of `templates/`. Each folder in its `downloads/` becomes a zip, as a
/// course platform would give it.
fn class_units(template: &str) -> Result<Vec<(PathBuf, Unit)>> {
    let mut units = Vec::new();
    let mut files_by_zip = BTreeMap::<_, Vec<_>>::new();
    for EmbeddedFile { path, bytes } in template_files(template) {
        let folder: PathBuf = path.iter().take(2).collect();
        if folder == path {
            units.push((path, Unit::File(bytes)));
        } else {
            let path = path.iter().skip(2).collect();
            files_by_zip
                .entry(folder.with_extension("zip"))
                .or_default()
                .push(EmbeddedFile { path, bytes });
        }
    }
    for (path, files) in files_by_zip {
        units.push((path, Unit::File(zip_of(&files)?.into())));
    }
    Ok(units)
}

fn zip_of(files: &[EmbeddedFile]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        zip.start_file_from_path(&file.path, SimpleFileOptions::default())?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn write_units(root: &Path, units: Vec<(PathBuf, Unit)>) -> Result<Vec<WorkspacePart>> {
    let mut parts = Vec::new();
    for (path, unit) in units {
        let is_new = unit.write_if_absent(&root.join(&path))?;
        parts.push(WorkspacePart { path, is_new });
    }
    Ok(parts)
}

/// Writes only the bundled problems, each in a subfolder of `folder`.
pub fn write_bundled_problems(folder: &Path) -> Result<()> {
    write_files(folder, &embedded_files::<BundledProblems>())
        .map_err(|error| write_error(folder, &error))
}

/// Writes the template problem as `problems_folder/id`, and returns that path.
pub fn write_problem(problems_folder: &Path, id: &str, template: Template) -> Result<PathBuf> {
    ensure!(
        is_valid_id(id),
        "`{id}` cannot be a problem's id; give a plain name for its folder, such as 1000 or two-sum"
    );
    let folder = problems_folder.join(id);
    ensure!(
        Unit::Folder(template.files()).write_if_absent(&folder)?,
        "{} already exists; choose another id",
        folder.display()
    );
    let hidden = folder.join(HIDDEN_FOLDER);
    fs::create_dir_all(&hidden).map_err(|error| write_error(&hidden, &error))?;
    Ok(folder)
}

/// Whether a folder of this name would be found as a problem, and could be named by a submission.
fn is_valid_id(id: &str) -> bool {
    let is_single_name = Path::new(id)
        .components()
        .eq([Component::Normal(id.as_ref())]);
    is_single_name
        && id.trim() == id
        && !id.contains(|character: char| character == '/' || character.is_control())
        && id.contains(char::is_alphanumeric)
        && !is_junk_file(id.as_ref())
        && extension(id) != "zip"
}

/// A note for `verify`, if the setter has rewritten only one of the template's statement and reference.
pub(super) fn note_on_unchanged_template(problem: &Problem) -> Option<String> {
    Template::ALL.into_iter().find_map(|template| {
        let files = template.files();
        let unchanged_file = |stem: &str| {
            let file = files
                .iter()
                .find(|file| file.path.with_extension("") == Path::new(stem))?;
            let path = problem.folder.join(&file.path);
            matches_template(&path, &String::from_utf8_lossy(&file.bytes)).then_some(path)
        };
        let (unchanged, changed) = match ["statement", "reference"].map(unchanged_file) {
            [Some(statement), None] => (statement, "reference"),
            [None, Some(reference)] => (reference, "statement"),
            _ => return None,
        };
        Some(format!(
            "{} is still as `grader new` wrote it, but the {changed} has changed; rewrite this file to match the {changed}",
            unchanged.display()
        ))
    })
}
