//! Pairs the files that do not have standard names, such as `test1.txt` and `test1_expected.txt`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::problem::case_words::{CaseWords, FileKind};

/// An input and its answer.
pub struct Pair {
    pub name: PathBuf,
    pub input: PathBuf,
    pub answer: PathBuf,
}

struct Candidate<'a> {
    path: &'a Path,
    words: CaseWords,
}

/// The clear pairs among `files`, which lie under `folder`. A pair is clear if exactly one input
/// and exactly one answer have the same words.
pub fn clear_pairs<'a>(folder: &Path, files: impl Iterator<Item = &'a PathBuf>) -> Vec<Pair> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for path in files {
        if let Some(words) = path.strip_prefix(folder).ok().and_then(CaseWords::of) {
            let candidates = by_key.entry(words.key.clone()).or_default();
            candidates.push(Candidate { path, words });
        }
    }
    by_key.values().filter_map(|files| pair(files)).collect()
}

fn pair(candidates: &[Candidate]) -> Option<Pair> {
    let of_kind = |kind| Vec::from_iter(candidates.iter().filter(|file| file.words.kind == kind));
    let mut inputs = of_kind(Some(FileKind::Input));
    if inputs.is_empty() {
        inputs = of_kind(None);
    }
    let (&[input], &[answer]) = (&inputs[..], &of_kind(Some(FileKind::Answer))[..]) else {
        return None;
    };
    Some(Pair {
        name: input.words.name.clone(),
        input: input.path.to_owned(),
        answer: answer.path.to_owned(),
    })
}
