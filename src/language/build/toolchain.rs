//! Finds the programs that a recipe names, and what of the disk they need.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bstr::ByteSlice;

use super::fingerprint;
use crate::cache::Key;
use crate::language::recipe::Recipe;
use crate::sandbox::{self, Sandbox};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub struct Toolchain {
    /// By the name that the recipe uses.
    pub tools: BTreeMap<String, PathBuf>,
    pub readable: Vec<PathBuf>,
    /// The same for every user, whatever their locale or shell.
    pub env: Vec<(OsString, OsString)>,
    pub fingerprint: Key,
}

impl Toolchain {
    /// The error is the cause alone, without a remedy.
    pub fn find(recipe: &Recipe, workspace: &Path, sandbox: &Sandbox) -> Result<Self, String> {
        let mut tools = BTreeMap::new();
        for name in recipe.tools() {
            if !tools.contains_key(name) {
                let tool = behind_shim(on_path(name, workspace)?, &recipe.locate, workspace)?;
                tools.insert(name.clone(), tool);
            }
        }
        for name in &recipe.helpers {
            tools.insert(name.clone(), on_path(name, workspace)?);
        }

        let folders = tools.values().filter_map(|tool| tool.parent());
        let path = std::env::join_paths(folders.chain(SYSTEM_PATH.map(Path::new)))
            .map_err(|error| format!("a tool's folder cannot be put on PATH: {error}"))?;
        let mut env = BTreeMap::from([("PATH".into(), path), ("LANG".into(), "C.UTF-8".into())]);
        let first = recipe.tools().next().and_then(|name| tools.get(name));
        let real = first.and_then(|tool| tool.canonicalize().ok());
        let prefix = real.as_ref().and_then(|tool| tool.ancestors().nth(2));
        let prefix = prefix.unwrap_or(Path::new("/")).to_string_lossy();
        for (name, value) in &recipe.env {
            env.insert(name.into(), value.replace("{prefix}", &prefix).into());
        }

        let matching = |pattern: &String| {
            let pattern = pattern.replace("{prefix}", &glob::Pattern::escape(&prefix));
            let pattern =
                Path::new(&glob::Pattern::escape(&workspace.to_string_lossy())).join(pattern);
            let paths = glob::glob(&pattern.to_string_lossy());
            paths.into_iter().flatten().flatten().collect::<Vec<_>>()
        };
        let reads: Vec<_> = recipe.reads.iter().flat_map(matching).collect();
        let watched = recipe.watch.iter().flat_map(|word| match first {
            Some(tool) if word.starts_with('-') => {
                let named = path_printed_by(tool, std::slice::from_ref(word), workspace);
                Vec::from_iter(named.ok().filter(|it| it.is_absolute()))
            }
            _ => matching(word),
        });
        let watched: Vec<_> = watched.collect();
        let files = fingerprint::of(tools.values().chain(&reads).chain(&watched));

        let installations = tools.values().flat_map(|tool| sandbox::installation(tool));
        Ok(Self {
            readable: sandbox.public_part(installations.chain(reads).collect()),
            fingerprint: Key::of(&(files, &env)),
            env: env.into_iter().collect(),
            tools,
        })
    }
}

fn on_path(name: &str, workspace: &Path) -> Result<PathBuf, String> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.join(":").into());
    let found = which::which_in(name, Some(path), workspace).ok();
    (found.and_then(|tool| std::path::absolute(tool).ok()))
        .ok_or_else(|| format!("`{name}` was not found on PATH"))
}

/// A shim (rustup, pyenv) needs the user's home folder, so it is asked once, unconfined, for the
/// real program. It is asked in the workspace, where no submission can choose the version.
fn behind_shim(tool: PathBuf, locate: &[String], workspace: &Path) -> Result<PathBuf, String> {
    if locate.is_empty() {
        return Ok(tool);
    }
    let named = path_printed_by(&tool, locate, workspace)?;
    let inside = named.join("bin").join(tool.file_name().unwrap_or_default());
    let mut candidates = [inside, named].into_iter();
    Ok(candidates
        .find(|it| it.is_absolute() && it.is_file())
        .unwrap_or(tool))
}

fn path_printed_by(tool: &Path, arguments: &[String], workspace: &Path) -> Result<PathBuf, String> {
    let answer = Command::new(tool)
        .args(arguments)
        .current_dir(workspace)
        .stdin(Stdio::null())
        // Or Ctrl-C would end it, and look like a broken tool.
        .process_group(0)
        .output()
        .map_err(|error| format!("{} cannot be started: {error}", tool.display()))?;
    if !answer.status.success() {
        let complaint = answer.stderr.trim().lines().next().unwrap_or_default();
        return Err(format!(
            "{} does not work: {}",
            tool.display(),
            complaint.as_bstr()
        ));
    }
    Ok(OsStr::from_bytes(answer.stdout.trim()).into())
}
