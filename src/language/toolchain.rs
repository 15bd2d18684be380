//! Finds the programs that a recipe names, and what of the disk they need.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bstr::ByteSlice;

use super::recipe::Recipe;
use crate::sandbox::{self, Sandbox};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub struct Toolchain {
    /// By the name that the recipe uses.
    pub tools: BTreeMap<String, PathBuf>,
    pub readable: Vec<PathBuf>,
    /// The same for every user, whatever their locale or shell.
    pub env: Vec<(OsString, OsString)>,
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
        env.extend(
            recipe
                .env
                .iter()
                .map(|(name, value)| (name.into(), value.into())),
        );

        let installations = tools.values().flat_map(|tool| sandbox::installation(tool));
        Ok(Self {
            readable: sandbox.public_part(installations.collect()),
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
    let answer = Command::new(&tool)
        .args(locate)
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
    let named = Path::new(OsStr::from_bytes(answer.stdout.trim()));
    let inside = named.join("bin").join(tool.file_name().unwrap_or_default());
    let mut candidates = [inside, named.to_owned()].into_iter();
    Ok(candidates
        .find(|it| it.is_absolute() && it.is_file())
        .unwrap_or(tool))
}
