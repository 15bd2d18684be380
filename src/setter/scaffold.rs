//! Writes a new workspace, or a new problem, from files that are built into the binary.
//! It never changes what is there: a piece is written whole, or not at all.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use rust_embed::Embed;

use crate::files::{extension, is_junk_file};
use crate::model::Problem;

pub const WORKFLOW: &str = ".github/workflows/grade.yml";

#[derive(Embed)]
#[folder = "problems"]
struct Problems;

#[derive(Embed)]
#[folder = "submissions"]
struct Submissions;

#[derive(Embed)]
#[folder = "src/setter/template"]
struct Template;

type Bytes = Cow<'static, [u8]>;

/// Files that belong together, as a problem's do. Mixed with the user's own, they could break both.
enum Piece {
    File(Bytes),
    Folder(Vec<(PathBuf, Bytes)>),
}

/// Each piece's place in the workspace, and whether it was written or was there already.
pub fn workspace(root: &Path) -> Result<Vec<(PathBuf, bool)>> {
    let mut problems = BTreeMap::<_, Vec<_>>::new();
    for (path, bytes) in files_of::<Problems>() {
        let folder = Path::new("problems").join(PathBuf::from_iter(path.iter().take(1)));
        let inside = path.iter().skip(1).collect();
        problems.entry(folder).or_default().push((inside, bytes));
    }
    let workflow = include_bytes!("../../recipes/github/grade.yml");
    (problems.into_iter())
        .map(|(folder, files)| (folder, Piece::Folder(files)))
        .chain([
            (
                "submissions".into(),
                Piece::Folder(files_of::<Submissions>()),
            ),
            (WORKFLOW.into(), Piece::File(workflow.into())),
        ])
        .map(|(place, piece)| piece.write_new(&root.join(&place)).map(|it| (place, it)))
        .collect()
}

/// Returns the new problem's folder.
pub fn problem(problems: &Path, id: &str) -> Result<PathBuf> {
    let is_one_name = Path::new(id)
        .components()
        .eq([Component::Normal(id.as_ref())]);
    ensure!(
        is_one_name
            && id.trim() == id
            && !id.contains(|it: char| it == '/' || it.is_control())
            && id.contains(char::is_alphanumeric)
            && !is_junk_file(id.as_ref())
            && extension(id) != "zip",
        "`{id}` cannot be a problem's id; give a plain name for its folder, such as 1000 or two-sum"
    );
    let folder = problems.join(id);
    ensure!(
        Piece::Folder(files_of::<Template>()).write_new(&folder)?,
        "{} is there already; choose another id",
        folder.display()
    );
    let hidden = folder.join("hidden");
    fs::create_dir(&hidden).map_err(|error| unwritable(&hidden, &error))?;
    Ok(folder)
}

/// A note, if only one of the statement and the reference is still the template's.
pub(super) fn leftover(problem: &Problem) -> Option<String> {
    let is_untouched = |name| {
        let own = fs::read(problem.folder.join(name));
        Template::get(name).is_some_and(|it| own.is_ok_and(|own| own == *it.data))
    };
    let (left, changed) = match ["statement.md", "reference.c"].map(is_untouched) {
        [true, false] => ("statement.md", "reference"),
        [false, true] => ("reference.c", "statement"),
        _ => return None,
    };
    Some(format!(
        "{} is still as `grader new` wrote it, and the {changed} is not; rewrite it to match",
        problem.folder.join(left).display()
    ))
}

fn files_of<Folder: Embed>() -> Vec<(PathBuf, Bytes)> {
    let file = |name: Cow<str>| Some((PathBuf::from(&*name), Folder::get(&name)?.data));
    Folder::iter().filter_map(file).collect()
}

impl Piece {
    /// False if anything has that name, even a link that leads nowhere.
    fn write_new(&self, place: &Path) -> Result<bool> {
        let parent = place.with_file_name("");
        fs::create_dir_all(&parent).map_err(|error| unwritable(&parent, &error))?;
        // Making it is the test, so nothing can come between the two.
        let filled = match self {
            Self::File(bytes) => File::create_new(place).map(|mut file| file.write_all(bytes)),
            Self::Folder(files) => fs::create_dir(place).map(|()| fill(place, files)),
        };
        match filled {
            Ok(Ok(())) => Ok(true),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(error) => Err(unwritable(place, &error)),
            Ok(Err(error)) => {
                // Or the next try would take the half for the user's own.
                let _ = fs::remove_file(place).or_else(|_| fs::remove_dir_all(place));
                Err(unwritable(place, &error))
            }
        }
    }
}

fn fill(folder: &Path, files: &[(PathBuf, Bytes)]) -> io::Result<()> {
    files.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, bytes)
    })
}

fn unwritable(path: &Path, error: &io::Error) -> anyhow::Error {
    let path = path.components().as_path().display();
    match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
            anyhow!(
                "cannot make the folder {path}: a file is in the way; move it, or choose another place"
            )
        }
        _ => anyhow!("cannot write {path}: {error}; choose another place"),
    }
}
