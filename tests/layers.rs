//! Holds the modules to their order in `src/main.rs`: each imports only those listed after it.

use std::fs;
use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

#[test]
fn imports_point_down_the_list_of_modules() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let main = fs::read_to_string(source.join("main.rs")).unwrap();
    let declared = main
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let modules: Vec<_> = declared.collect();
    assert!(modules.len() > 1, "src/main.rs lists no modules");

    let mut upward = Vec::new();
    for (at, module) in modules.iter().enumerate() {
        for entry in WalkDir::new(source.join(module)) {
            let entry = entry.unwrap();
            let path = entry.path();
            if path.extension().is_none_or(|it| it != "rs") {
                continue;
            }
            let levels_below_root = entry.depth() + usize::from(!path.ends_with("mod.rs"));
            // One name, or a group of them.
            let root = format!("crate::|(?:super::){{{levels_below_root}}}");
            let from_root = format!(r"\b(?:{root})(\w+|\{{[^;]*)");
            let text = fs::read_to_string(path).unwrap();
            for found in Regex::new(&from_root).unwrap().captures_iter(&text) {
                let mut names = found[1].split(|it: char| !it.is_alphanumeric() && it != '_');
                if names.any(|name| modules[..at].contains(&name)) {
                    upward.push(format!("{}: {}", path.display(), &found[0]));
                }
            }
        }
    }
    assert!(upward.is_empty(), "these point up the list: {upward:#?}");
}
