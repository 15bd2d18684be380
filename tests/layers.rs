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
            // A group, as in `crate::{a, b}`, matches with no name, and so is refused too.
            let from_root = format!(r"\b(?:crate::|(?:super::){{{levels_below_root}}})(\w*)");
            let text = fs::read_to_string(path).unwrap();
            for found in Regex::new(&from_root).unwrap().captures_iter(&text) {
                let name = &found[1];
                // In a file's own tests, `super` leads less far, to names that are no modules.
                let is_module = found[0].starts_with("crate") || modules.contains(&name);
                if is_module && !modules[at..].contains(&name) {
                    upward.push(format!("{}: {}", path.display(), &found[0]));
                }
            }
        }
    }
    assert!(upward.is_empty(), "these point up the list: {upward:#?}");
}
