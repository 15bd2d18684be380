//! Which paths a confined program may read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::readable_entries;

/// The parts of an installation prefix that hold programs, libraries and headers. A prefix is
/// never opened whole: it can be a home folder, or `/usr` with a project in `/usr/src`.
const PARTS: [&str; 8] = [
    "bin", "lib", "lib32", "lib64", "libexec", "include", "conf", "pkg",
];

const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];

const SYSTEM_PATHS: [&str; 11] = [
    "/usr/share",
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/proc/cpuinfo",
];

/// What a program needs to read of the installation that `tool` belongs to.
pub fn installation(tool: &Path) -> Vec<PathBuf> {
    let real = tool.canonicalize().unwrap_or_else(|_| tool.to_owned());
    // A link in the same installation may lead to a part of it, such as conda's `lib/jvm`.
    let prefixes =
        [tool, &real].map(|path| path.parent().filter(|it| it.ends_with("bin"))?.parent());
    let is_own = |prefix: &&Path| {
        real.starts_with(prefix) && !SYSTEM_PREFIXES.iter().any(|it| *prefix == Path::new(it))
    };
    let mut paths: Vec<_> = (prefixes.into_iter().flatten().filter(is_own))
        .flat_map(parts_of)
        .collect();
    paths.push(real);
    paths.sort();
    paths.dedup();
    paths
}

pub fn system() -> Vec<PathBuf> {
    let prefixes = SYSTEM_PREFIXES.iter().map(Path::new).flat_map(parts_of);
    prefixes.chain(SYSTEM_PATHS.map(PathBuf::from)).collect()
}

fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    let is_part = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // GCC keeps its linker and system root in a folder named after the target.
        (PARTS.contains(&&*name) || name.ends_with("-linux-gnu")) && path.is_dir()
    };
    readable_entries(prefix).filter(is_part).collect()
}

/// `paths`, resolved, less every `private` one. Landlock can only allow, so a folder that holds
/// a private path gives way to its other entries.
pub fn without(paths: Vec<PathBuf>, private: &[PathBuf]) -> Vec<PathBuf> {
    let mut pending: Vec<_> = paths.iter().flat_map(fs::canonicalize).collect();
    let mut allowed = Vec::new();
    while let Some(path) = pending.pop() {
        if private.contains(&path) {
            continue;
        }
        if private.iter().any(|secret| secret.starts_with(&path)) {
            // A rule on a link would open its target.
            pending.extend(readable_entries(&path).filter(|entry| !entry.is_symlink()));
        } else {
            allowed.push(path);
        }
    }
    allowed.sort();
    allowed.dedup();
    allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(folders: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let guard = tempfile::tempdir().unwrap();
        let root = guard.path().canonicalize().unwrap();
        for folder in folders {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        (guard, root)
    }

    #[test]
    fn a_private_folder_is_cut_out_of_an_allowed_one() {
        let (_guard, root) = tree(&["doc", "course/problems", "course/notes"]);
        let private = root.join("course/problems");
        std::os::unix::fs::symlink(&private, root.join("shortcut")).unwrap();
        assert_eq!(
            without(vec![root.clone()], &[private]),
            [root.join("course/notes"), root.join("doc")]
        );
    }

    #[test]
    fn a_tool_in_a_home_folder_does_not_open_all_of_it() {
        let (_guard, home) = tree(&["bin", "lib", "Documents", ".ssh"]);
        let tool = home.join("bin/python3");
        fs::write(&tool, "").unwrap();
        let mut opened = installation(&tool);
        opened.sort();
        assert_eq!(opened, [home.join("bin"), tool, home.join("lib")]);
    }
}
