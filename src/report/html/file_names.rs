//! Turns authors' names into those of files that stay in their folder, on any system.

use std::collections::HashMap;

use caseless::default_case_fold_str;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_BYTES: usize = 160;

/// One for each author, all different, and none that `is_taken`.
///
/// A name that has to change gets a digest and not a serial number, so that a file is the same
/// author's whoever else is graded.
pub fn of(authors: &[&str], is_taken: impl Fn(&str) -> bool) -> Vec<String> {
    // The folder may be copied to a system that ignores letter case and composition.
    let folded = |name: &str| default_case_fold_str(&name.nfd().collect::<String>());
    let mut namesakes = HashMap::<_, usize>::new();
    for author in authors {
        *namesakes.entry(folded(author)).or_default() += 1;
    }
    let name = |author: &&str| {
        let stem = harmless(author);
        let plain = format!("{stem}.html");
        if stem == *author && namesakes[&folded(author)] == 1 && !is_taken(&plain) {
            return plain;
        }
        let digest = blake3::hash(author.as_bytes()).to_hex();
        format!("{stem}~{}.html", &digest[..16])
    };
    authors.iter().map(name).collect()
}

fn harmless(author: &str) -> String {
    let mut stem = String::new();
    for character in author.chars() {
        let is_inner = is_combining_mark(character) || " -.,'()@+".contains(character);
        let is_kept = character.is_alphanumeric() || is_inner && !stem.is_empty();
        stem.push(if is_kept { character } else { '_' });
        if stem.len() >= MAX_BYTES {
            break;
        }
    }
    if stem.is_empty() || is_windows_device(&stem) {
        stem.insert(0, '_');
    }
    stem
}

fn is_windows_device(stem: &str) -> bool {
    let start = stem.split('.').next().unwrap_or(stem).trim_end();
    matches!(
        start.to_ascii_lowercase().as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_could_do_harm_changes() {
        let long = "가".repeat(200);
        let table = [
            ("김하늘", "김하늘.html"),
            ("Mina O'Neil (17)", "Mina O'Neil (17).html"),
            ("a_b", "a_b.html"),
            ("a/b", "a_b~"),
            ("a\\b", "a_b~"),
            ("../up", "_._up~"),
            ("-rf", "_rf~"),
            ("", "_~"),
            ("Aux", "_Aux~"),
            ("Wei", "Wei~"),
            ("wei", "wei~"),
            ("report", "report~"),
            (&long, "가가"),
        ];
        let names = of(&table.map(|it| it.0), |it| it == "report.html");
        for (name, (_, start)) in names.iter().zip(table) {
            assert!(name.starts_with(start) && name.len() < 255, "{name}");
        }
        assert_ne!(names[3], names[4]);
    }
}
