//! Pairs the inputs and expected outputs of one folder of cases.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use walkdir::WalkDir;

use super::strays;
use crate::files::{extension, is_litter, natural_order};
use crate::model::{Case, Generated};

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
    /// Files such as `input1.txt`.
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
        let mut pairs = pairs_in(&folder, &mut self.strays)?;
        for (name, generated) in generated {
            pairs.entry(name.into()).or_default().generated = Some(generated);
        }
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_by(|left, right| natural_order(left.0.as_ref(), right.0.as_ref()));

        for (name, pair) in pairs {
            if pair.input.is_none() && pair.generated.is_none() {
                self.orphans.extend(pair.answer);
                continue;
            }
            let usual = |ending: &str| {
                let mut path = folder.join(&name).into_os_string();
                path.push(ending);
                PathBuf::from(path)
            };
            self.cases.push(Case {
                name: format!("{group}/{}", name.display()),
                hidden,
                input: pair.input.unwrap_or_else(|| usual(".in")),
                has_answer: pair.answer.is_some(),
                answer: pair.answer.unwrap_or_else(|| usual(".out")),
                generated: pair.generated,
            });
        }
        Ok(())
    }
}

fn pairs_in(folder: &Path, strays: &mut Vec<PathBuf>) -> Result<HashMap<OsString, Pair>> {
    let mut pairs = HashMap::<OsString, Pair>::new();
    if !folder.exists() && !folder.is_symlink() {
        return Ok(pairs);
    }
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    for entry in walk
        .into_iter()
        .filter_entry(|it| !is_litter(it.file_name()))
    {
        let entry = entry.map_err(|error| anyhow!("cannot list the cases: {error}"))?;
        let path = entry.path();
        let name = path
            .strip_prefix(folder)?
            .with_extension("")
            .into_os_string();
        let slot = match extension(path).as_str() {
            _ if entry.file_type().is_dir() => continue,
            "in" => &mut pairs.entry(name).or_default().input,
            "out" | "ans" => &mut pairs.entry(name).or_default().answer,
            // Notepad adds this, and Explorer hides it.
            "txt" if ["in", "out", "ans"].contains(&extension(&name).as_str()) => {
                bail!(
                    "{} looks like a case; remove .txt from its name",
                    path.display()
                )
            }
            _ => {
                strays.extend(strays::is_named_as_input(path).then(|| path.to_owned()));
                continue;
            }
        };
        if let Some(twin) = slot.replace(path.to_owned()) {
            let (twin, path) = (
                twin.as_path().min(path).display(),
                twin.as_path().max(path).display(),
            );
            bail!("{twin} and {path} are the same file of one case; remove one of them");
        }
    }
    Ok(pairs)
}
