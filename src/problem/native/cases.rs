//! Pairs the inputs and expected outputs of a folder of cases.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use walkdir::WalkDir;

use super::misplaced;
use crate::files::{display_name, extension, is_junk_file, natural_order};
use crate::model::{Case, Generated};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Answer,
}

/// Tells from a file's path, within its folder of cases, which case it belongs to.
type Naming = fn(&Path) -> Option<(OsString, Side)>;

#[derive(Default)]
struct Pair {
    input: Option<PathBuf>,
    answer: Option<PathBuf>,
    generated: Option<Generated>,
}

#[derive(Default)]
pub struct Found {
    pub cases: Vec<Case>,
    pub orphans: Vec<PathBuf>,
    /// Files that look like inputs, and are not named as this folder's are.
    pub strays: Vec<PathBuf>,
}

impl Found {
    /// Adds the cases in `problem/group`, in judging order.
    pub fn add(
        &mut self,
        problem: &Path,
        group: &str,
        hidden: bool,
        generated: BTreeMap<String, Generated>,
    ) -> Result<()> {
        let folder = problem.join(group);
        let mut pairs = self.pairs_in(&folder, by_extension)?;
        for (name, generated) in generated {
            pairs.entry(name.into()).or_default().generated = Some(generated);
        }
        self.add_pairs(&folder, pairs, |name| (format!("{group}/{name}"), hidden));
        Ok(())
    }

    /// Adds the cases that lie anywhere in `problem`, as other tools name them. Those that are
    /// called samples are shown, and go first.
    pub fn add_plain(&mut self, problem: &Path) -> Result<()> {
        let pairs = self.pairs_in(problem, by_any_custom)?;
        let is_sample = |name: &str| {
            name.to_lowercase()
                .split('/')
                .any(|it| it.starts_with("sample"))
        };
        self.add_pairs(problem, pairs, |name| (name.to_owned(), !is_sample(name)));
        self.cases.sort_by_key(|case| case.hidden);
        Ok(())
    }

    fn add_pairs(
        &mut self,
        folder: &Path,
        pairs: HashMap<OsString, Pair>,
        describe: impl Fn(&str) -> (String, bool),
    ) {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_by(|left, right| natural_order(&left.0, &right.0));
        for (stem, pair) in pairs {
            if pair.input.is_none() && pair.generated.is_none() {
                self.orphans.extend(pair.answer);
                continue;
            }
            let usual = |ending: &str| {
                let mut path = folder.join(&stem).into_os_string();
                path.push(ending);
                PathBuf::from(path)
            };
            let (name, hidden) = describe(&display_name(&stem));
            self.cases.push(Case {
                name,
                hidden,
                input: pair.input.unwrap_or_else(|| usual(".in")),
                has_answer: pair.answer.is_some(),
                answer: pair.answer.unwrap_or_else(|| usual(".out")),
                generated: pair.generated,
                ..Case::default()
            });
        }
    }

    fn pairs_in(&mut self, folder: &Path, naming: Naming) -> Result<HashMap<OsString, Pair>> {
        let mut pairs = HashMap::<OsString, Pair>::new();
        if !folder.exists() && !folder.is_symlink() {
            return Ok(pairs);
        }
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
        for entry in walk
            .into_iter()
            .filter_entry(|it| !is_junk_file(it.file_name()))
        {
            let entry = entry.map_err(|error| anyhow!("cannot list the cases: {error}"))?;
            let path = entry.path();
            let inside = path.strip_prefix(folder)?;
            // Notepad adds this, and Explorer hides it.
            let has_stray_ending =
                || extension(path) == "txt" && by_extension(&inside.with_extension("")).is_some();
            let slot = match naming(inside) {
                _ if entry.file_type().is_dir() => continue,
                Some((name, Side::Input)) => &mut pairs.entry(name).or_default().input,
                Some((name, Side::Answer)) => &mut pairs.entry(name).or_default().answer,
                None if has_stray_ending() => bail!(
                    "{} looks like a case; remove .txt from its name",
                    path.display()
                ),
                None => {
                    self.strays
                        .extend(misplaced::is_named_as_input(path).then(|| path.to_owned()));
                    continue;
                }
            };
            if let Some(twin) = slot.replace(path.to_owned()) {
                let (first, second) = (
                    twin.as_path().min(path).display(),
                    twin.as_path().max(path).display(),
                );
                bail!("{first} and {second} are the same file of one case; remove one of them");
            }
        }
        Ok(pairs)
    }
}

/// Whether `folder` holds inputs and no folders, as online-judge-tools' `test` does.
pub fn lie_directly_in(folder: &Path) -> bool {
    let mut has_input = false;
    for entry in folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|it| !is_junk_file(&it.file_name()))
    {
        if entry.path().is_dir() {
            return false;
        }
        has_input |=
            by_any_custom(entry.file_name().as_ref()).is_some_and(|it| it.1 == Side::Input);
    }
    has_input
}

fn by_extension(file: &Path) -> Option<(OsString, Side)> {
    let side = match &*extension(file) {
        "in" => Side::Input,
        "out" | "ans" => Side::Answer,
        _ => return None,
    };
    Some((file.with_extension("").into(), side))
}

/// Also USACO's `I.1` and `O.1`, and `input1.txt` and `output1.txt`, in folders so named or not.
fn by_any_custom(file: &Path) -> Option<(OsString, Side)> {
    const WORDS: [(&str, Side); 7] = [
        ("input", Side::Input),
        ("output", Side::Answer),
        ("answer", Side::Answer),
        ("in", Side::Input),
        ("out", Side::Answer),
        ("i.", Side::Input),
        ("o.", Side::Answer),
    ];
    let name = display_name(file.file_name()?).to_lowercase();
    let by_word = WORDS.into_iter().find_map(|(word, side)| {
        let rest = name.strip_prefix(word)?;
        let number = if word.ends_with('.') {
            rest
        } else {
            rest.strip_suffix(".txt")?
        }
        .trim_start_matches(['_', '-', '.']);
        let is_number = number.bytes().all(|it| it.is_ascii_digit());
        is_number.then(|| {
            (
                file.with_file_name(if number.is_empty() { "case" } else { number })
                    .into(),
                side,
            )
        })
    });
    // `a.out` is a compiler's.
    let (stem, side) = by_word.or_else(|| by_extension(file).filter(|_| name != "a.out"))?;
    let is_side = |part: &&std::ffi::OsStr| WORDS.iter().any(|it| part.eq_ignore_ascii_case(it.0));
    let stem = Path::new(&stem);
    let folders = stem.parent()?.iter().filter(|it| !is_side(it));
    Some((
        folders.chain(stem.file_name()).collect::<PathBuf>().into(),
        side,
    ))
}
