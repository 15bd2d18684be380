//! Corrects the paths of `#include`s that work only on their author's machine.
//!
//! Windows takes `\` for a separator and ignores case, and an editor's project may add folders to
//! the search path. A path is replaced only by one that exists, and within its line. So line numbers
//! stay true, and a header that is missing is reported as its author wrote it.

use std::collections::HashMap;

use bstr::ByteSlice;

use crate::language::syntax::{includes, with_forward_slashes};

/// The folder that the built-in recipes add to the compiler's search path.
const INCLUDE_FOLDER: &str = "include";

/// The toolchain's headers that are recognised in any case and with either separator.
const SYSTEM_HEADERS: &str = "assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h \
    locale.h malloc.h math.h memory.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h \
    stdlib.h string.h time.h unistd.h wchar.h sys/stat.h sys/time.h sys/timeb.h sys/types.h \
    bits/stdc++.h bits/extc++.h ext/pb_ds/assoc_container.hpp ext/pb_ds/tree_policy.hpp ext/rope \
    algorithm array bitset cassert cctype climits cmath cstdint cstdio cstdlib cstring ctime deque \
    fstream functional iomanip iostream iterator limits list map memory numeric queue set sstream \
    stack string tuple unordered_map unordered_set utility vector";

/// The files of one program that may be included.
#[derive(Default)]
pub struct Headers {
    /// Their paths in the build folder, by their file name in lower case.
    by_file_name: HashMap<String, Vec<String>>,
}

impl Headers {
    pub fn add(&mut self, path: &str) {
        let paths = self.by_file_name.entry(lower_case_file_name(path));
        paths.or_default().push(path.to_owned());
    }

    /// Returns `content`, which is that of the file at `includer`, with its includes corrected.
    pub fn correct_includes(&self, includer: &str, content: &[u8]) -> Vec<u8> {
        let mut corrections = HashMap::new();
        let mut corrected = Vec::with_capacity(content.len());
        let mut copied = 0;
        for include in includes(content) {
            let Ok(written) = content[include.path_range.clone()].to_str() else {
                continue;
            };
            let correction = corrections
                .entry((written, include.is_quoted))
                .or_insert_with(|| self.working_path(includer, written, include.is_quoted));
            if let Some(path) = correction {
                corrected.extend(&content[copied..include.path_range.start]);
                corrected.extend(path.as_bytes());
                copied = include.path_range.end;
            }
        }
        corrected.extend(&content[copied..]);
        corrected
    }

    /// The path by which the compiler finds the header that `includer` calls `written`, if that
    /// header is known.
    fn working_path(&self, includer: &str, written: &str, is_quoted: bool) -> Option<String> {
        let path = with_forward_slashes(written);
        let namesakes = self.by_file_name.get(&lower_case_file_name(&path));
        let namesakes = namesakes.map_or(&[][..], Vec::as_slice);
        let folder = folder_of(includer);
        let beside = join(&folder, &path);
        let is_beside = is_quoted && namesakes.contains(&beside);
        if !is_beside && namesakes.contains(&format!("{INCLUDE_FOLDER}/{path}")) {
            return Some(path);
        }

        let lower_case_path = path.to_lowercase();
        let lower_case_beside = beside.to_lowercase();
        let usable = namesakes
            .iter()
            .filter(|header| is_quoted && *header != includer && !header.contains(['"', '\n']));
        let likeliest = usable.max_by_key(|&header| {
            let lower_case = header.to_lowercase();
            (
                *header == beside,
                lower_case == lower_case_beside,
                lower_case.ends_with(&lower_case_path),
                common_depth(&folder, &folder_of(header)),
            )
        });
        if let Some(header) = likeliest {
            return Some(relative_path(&folder, header));
        }
        let mut system_headers = SYSTEM_HEADERS.split_whitespace();
        let is_system_header = system_headers.any(|name| name == lower_case_path);
        (is_system_header && !is_beside).then_some(lower_case_path)
    }
}

fn lower_case_file_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_lowercase()
}

/// The components of `path` but the last.
fn folder_of(path: &str) -> Vec<&str> {
    let mut components: Vec<_> = path.split('/').collect();
    components.pop();
    components
}

/// The path that the relative `path` leads to from `folder`, without `.` and `..`.
fn join(folder: &[&str], path: &str) -> String {
    let mut components = folder.to_vec();
    for component in path.split('/') {
        match component {
            "." => {}
            ".." if components.last().is_some_and(|&last| last != "..") => {
                components.pop();
            }
            name => components.push(name),
        }
    }
    components.join("/")
}

fn common_depth(left: &[&str], right: &[&str]) -> usize {
    let pairs = left.iter().zip(right);
    pairs.take_while(|(left, right)| left == right).count()
}

/// The path that leads from `folder` to the file `target`.
fn relative_path(folder: &[&str], target: &str) -> String {
    let depth = common_depth(folder, &folder_of(target));
    let upwards = std::iter::repeat_n("..", folder.len() - depth);
    let components: Vec<_> = upwards.chain(target.split('/').skip(depth)).collect();
    components.join("/")
}
