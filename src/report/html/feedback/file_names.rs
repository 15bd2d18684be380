//! Turns authors' names into file names that are valid on any system and cannot leave their folder.

use std::collections::HashMap;

use caseless::default_case_fold_str;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_STEM_BYTES: usize = 160;

/// Returns a different file name for each author, avoiding any name for which `is_taken` is true.
///
/// A name that has to change gets a digest and not a serial number, so that a file always belongs
/// to the same author, whoever else is graded.
pub fn page_file_names(authors: &[&str], is_taken: impl Fn(&str) -> bool) -> Vec<String> {
    // The folder may be copied to a system that ignores letter case and Unicode composition.
    let folded = |name: &str| default_case_fold_str(&name.nfd().collect::<String>());
    let mut name_counts = HashMap::<_, usize>::new();
    for author in authors {
        *name_counts.entry(folded(author)).or_default() += 1;
    }
    let file_name = |author: &&str| {
        let stem = safe_stem(author);
        let simple_name = format!("{stem}.html");
        if stem == *author && name_counts[&folded(author)] == 1 && !is_taken(&simple_name) {
            return simple_name;
        }
        let digest = blake3::hash(author.as_bytes()).to_hex();
        format!("{stem}~{}.html", &digest[..16])
    };
    authors.iter().map(file_name).collect()
}

/// Replaces each risky character with `_`, and cuts a long name short.
pub fn safe_stem(author: &str) -> String {
    let mut stem = String::new();
    for character in author.chars() {
        let is_allowed_after_start =
            is_combining_mark(character) || " -.,'()@+".contains(character);
        let is_kept = character.is_alphanumeric() || (is_allowed_after_start && !stem.is_empty());
        stem.push(if is_kept { character } else { '_' });
        if stem.len() >= MAX_STEM_BYTES {
            break;
        }
    }
    if stem.is_empty() || is_windows_device(&stem) {
        stem.insert(0, '_');
    }
    stem
}

/// Whether Windows reserves the name for a device, which it does whatever the extension.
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
    fn only_unsafe_or_clashing_names_change() {
        let long = "가".repeat(200);
        let examples = [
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
        let authors = examples.map(|(author, _)| author);
        let names = page_file_names(&authors, |name| name == "report.html");
        for (name, (_, start)) in names.iter().zip(examples) {
            assert!(name.starts_with(start) && name.len() < 255, "{name}");
        }
        assert_ne!(names[3], names[4]);
    }
}
