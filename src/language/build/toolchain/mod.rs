//! Finds the programs that a recipe names, and the files and environment that they need.

mod borrowing;
mod dotnet;
mod fingerprint;
mod jvm;
mod locate;
mod path_patterns;
pub mod placeholders;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use self::jvm::JvmTool;
use self::locate::{SYSTEM_PATH, find_on_path, paths_printed_by, resolve_shim};
use self::path_patterns::matching_paths;
use crate::cache::Key;
use crate::language::recipe::Recipe;
use crate::sandbox::{self, Sandbox};

/// In a recipe's `reads`, a path in this folder means the program's own file, and not the grader's.
const OWN_PROCESS_FOLDER: &str = "/proc/self/";

/// The installed tools of one language.
pub struct Toolchain {
    /// The path of each tool, by the name that the recipe uses.
    pub tools: BTreeMap<String, PathBuf>,
    /// The paths that the sandbox must let the tools read.
    pub readable: Vec<PathBuf>,
    /// The environment of the tools, which does not depend on the user's locale or shell. The
    /// placeholders for memory are not yet expanded.
    pub env: Vec<(OsString, OsString)>,
    /// The C# compiler, if one of the tools is `dotnet`.
    pub csc: Option<PathBuf>,
    /// The name and text of each file that the tools need in a build folder.
    pub support_files: Vec<(&'static str, String)>,
    /// A key that changes when the toolchain does.
    pub fingerprint: Key,
}

/// The real programs behind the names in a recipe.
#[derive(Default)]
struct FoundTools {
    paths: BTreeMap<String, PathBuf>,
    /// The [`parts`](locate::Tool::parts) of all of them.
    parts: Vec<PathBuf>,
    dotnet_sdk: Option<dotnet::Sdk>,
}

impl Toolchain {
    /// The error states only the cause, without a remedy.
    pub fn find(recipe: &Recipe, workspace: &Path, sandbox: &Sandbox) -> Result<Self, String> {
        let FoundTools {
            paths: tools,
            parts: mut read_paths,
            dotnet_sdk,
        } = find_tools(recipe, workspace)?;
        let first_tool = recipe.tools().next().and_then(|name| tools.get(name));
        let prefix = first_tool.and_then(|tool| install_prefix(tool));
        let prefix = prefix.unwrap_or_else(|| "/".into());
        let env = environment(recipe, &tools, &prefix)?;

        let (own_process_files, patterns): (Vec<_>, Vec<_>) =
            (recipe.reads.iter()).partition(|pattern| pattern.starts_with(OWN_PROCESS_FOLDER));
        let mut watched_paths = Vec::new();
        for pattern in patterns {
            let paths = matching_paths(pattern, &prefix, workspace);
            // A folder that belongs to no installation is the user's own, and may be edited in place.
            if !pattern.starts_with("{prefix}") && !pattern.starts_with("/etc/") {
                watched_paths.extend(paths.iter().flat_map(|path| fingerprint::subfolders(path)));
            }
            read_paths.extend(paths);
        }
        for entry in &recipe.watch {
            if entry.starts_with('-')
                && let Some(tool) = first_tool
            {
                watched_paths
                    .extend(paths_printed_by(tool, &[entry], workspace).unwrap_or_default());
            } else {
                watched_paths.extend(matching_paths(entry, &prefix, workspace));
            }
        }
        let all_paths = tools.values().chain(&read_paths).chain(&watched_paths);
        let fingerprint = Key::of(&(fingerprint::of_paths(all_paths), &env, &own_process_files));

        let installations = tools.values().flat_map(|tool| sandbox::installation(tool));
        let mut readable = sandbox.exclude_private(installations.chain(read_paths).collect());
        readable.extend(own_process_files.into_iter().map(PathBuf::from));
        Ok(Self {
            readable,
            env: env.into_iter().collect(),
            csc: dotnet_sdk.as_ref().map(dotnet::Sdk::compiler),
            support_files: dotnet_sdk.map_or_else(Vec::new, |sdk| sdk.support_files()),
            fingerprint,
            tools,
        })
    }

    /// Finds a program beside the tools, or else in the system's folders.
    pub fn find_companion(&self, name: &str) -> Option<PathBuf> {
        let (_, path) = self.env.iter().find(|(variable, _)| variable == "PATH")?;
        which::which_in(name, Some(path), "/").ok()
    }
}

/// Whether the tools of the recipe's fallback are installed, and its own are not.
pub fn needs_fallback(recipe: &Recipe, workspace: &Path) -> bool {
    let is_on_path =
        |recipe: &Recipe| (recipe.tools()).all(|name| find_on_path(name, workspace).is_ok());
    // The .NET runtime alone has a `dotnet` command too.
    let lacks_sdk = || {
        recipe.tools().any(|name| name == "dotnet")
            && find_on_path("dotnet", workspace)
                .is_ok_and(|dotnet| dotnet::Sdk::find(&dotnet, workspace).is_err())
    };
    recipe.fallback.as_deref().is_some_and(is_on_path) && (!is_on_path(recipe) || lacks_sdk())
}

fn find_tools(recipe: &Recipe, workspace: &Path) -> Result<FoundTools, String> {
    let mut found = FoundTools::default();
    for name in recipe.tools() {
        if found.paths.contains_key(name) {
            continue;
        }
        let on_path = find_on_path(name, workspace)?;
        let tool = if !recipe.locate.is_empty() {
            resolve_shim(on_path, &recipe.locate, workspace)?
        } else if let Some(jvm_tool) = JvmTool::named(name) {
            jvm_tool.resolve(on_path, workspace)?
        } else if on_path.ends_with("dotnet") {
            let sdk = dotnet::Sdk::find(&on_path, workspace)?;
            found.dotnet_sdk.insert(sdk).tool()
        } else {
            on_path.into()
        };
        found.paths.insert(name.clone(), tool.path);
        found.parts.extend(tool.parts);
    }
    for name in &recipe.helpers {
        (found.paths).insert(name.clone(), find_on_path(name, workspace)?);
    }
    Ok(found)
}

/// The value of `{prefix}` in a recipe: `/usr` for a tool whose real path is `/usr/bin/gcc`.
fn install_prefix(tool: &Path) -> Option<String> {
    let real_path = tool.canonicalize().ok()?;
    Some(real_path.parent()?.parent()?.to_string_lossy().into_owned())
}

fn environment(
    recipe: &Recipe,
    tools: &BTreeMap<String, PathBuf>,
    prefix: &str,
) -> Result<BTreeMap<OsString, OsString>, String> {
    let tool_folders = tools.values().filter_map(|tool| tool.parent());
    let path = std::env::join_paths(tool_folders.chain(SYSTEM_PATH.map(Path::new)))
        .map_err(|error| format!("a tool's folder cannot be put on PATH: {error}"))?;
    let mut env = BTreeMap::from([("PATH".into(), path), ("LANG".into(), "C.UTF-8".into())]);
    for (name, value) in &recipe.env {
        env.insert(name.into(), value.replace("{prefix}", prefix).into());
    }
    Ok(env)
}
