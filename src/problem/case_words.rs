//! Reads the words in a file's path, such as `input` and `expected`, to tell which case the file
//! belongs to, if any, and whether it is the input or the answer.

use std::path::{Path, PathBuf};

use super::listing::file_name;
use crate::files::{display_name, extension};
use crate::model::SPEC_NAME;

/// Whether a file is a case's input or its answer.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Input,
    Answer,
}

const INPUT_WORDS: &str = "in inp input inputs stdin";
const ANSWER_WORDS: &str = "out output outputs stdout ans answer answers expected";
/// Words that mark an answer only as the extension.
const ANSWER_EXTENSIONS: &str = "exp ok res sol";
/// Extensions that say nothing of a file's role.
const NEUTRAL_EXTENSIONS: &str = "txt dat";
/// The extensions of documents, pictures and editors' backups.
const NOTE_EXTENSIONS: &str = "md markdown rst pdf html htm tex doc docx odt desc hint png jpg jpeg gif svg webp bmp bak backup orig old swp swo tmp save";
/// The first words of the names of notes.
const NOTE_WORDS: &str = "readme license licence changelog notes todo";
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

/// What the words in the path of a data file say.
pub struct CaseWords {
    /// `None` if no word says which file it is, as in `test1.txt`.
    pub kind: Option<FileKind>,
    /// What an input and its answer have in common: the path without any word for a kind.
    pub key: PathBuf,
    /// The name of the case: the path without the word that gave the kind.
    pub name: PathBuf,
}

impl CaseWords {
    /// Returns `None` for a file that is not test data, such as a program or a note.
    pub fn of(relative_path: &Path) -> Option<Self> {
        if is_note(relative_path) || is_spec(relative_path) {
            return None;
        }
        let full_name = file_name(relative_path);
        let suffix = extension(relative_path);
        let stem = display_name(relative_path.file_stem()?);
        let is_answer_extension = is_one_of(&suffix, ANSWER_EXTENSIONS)
            // Polygon's answer to `01` is `01.a`.
            || (suffix == "a" && is_number(&stem));
        let text = if is_answer_extension {
            format!("{stem}.out")
        } else if is_one_of(&suffix, NEUTRAL_EXTENSIONS) {
            stem
        } else if is_number(&suffix) || kind_of_word(&suffix).is_some() {
            full_name
        } else {
            return None;
        };

        let mut kind = None;
        let mut folder = PathBuf::new();
        for component in relative_path.parent()? {
            match kind_of_folder(&display_name(component)) {
                Some(folder_kind) => kind = Some(folder_kind),
                None => folder.push(component),
            }
        }
        let mut pieces = pieces(&text);
        if let Some(index) = pieces
            .iter()
            .rposition(|piece| kind_of_word(piece).is_some())
        {
            kind = kind_of_word(pieces.remove(index));
            // The separator before the word is removed too.
            if index > 0 && pieces[index - 1].starts_with(SEPARATORS) {
                pieces.remove(index - 1);
            }
        }
        let name = match pieces.concat().trim_matches(SEPARATORS) {
            "" => folder.join("case"),
            name => folder.join(name),
        };
        pieces.retain(|piece| kind_of_word(piece).is_none() && !piece.starts_with(SEPARATORS));
        let key = folder.join(format!("_{}", pieces.join("_").to_lowercase()));
        Some(Self { kind, key, name })
    }
}

/// Whether a file is an `input.spec`. Notepad may have added `.txt` to the name.
pub fn is_spec(path: &Path) -> bool {
    file_name(path).to_lowercase().trim_end_matches(".txt") == SPEC_NAME
}

/// Whether a file is a README, a picture, an editor's backup or the like.
pub fn is_note(path: &Path) -> bool {
    let name = file_name(path);
    let words = pieces(&name);
    let is_named_as_note = words
        .first()
        .is_some_and(|word| is_one_of(word, NOTE_WORDS))
        && words.iter().all(|word| kind_of_word(word).is_none());
    is_named_as_note || is_one_of(&extension(path), NOTE_EXTENSIONS)
}

/// Whether a path, from the problem's folder, suggests that the setter meant the file for a case.
pub fn looks_like_case(relative_path: &Path) -> bool {
    let Some(words) = CaseWords::of(relative_path) else {
        return false;
    };
    let name = file_name(relative_path).to_lowercase();
    let has_digit = name.contains(|character: char| character.is_ascii_digit());
    match words.kind {
        Some(FileKind::Input) => true,
        // A compiler writes `a.out`, and people name other executables after it.
        Some(FileKind::Answer) => has_digit || !name.ends_with(".out"),
        None => {
            let starts_as_case = name.starts_with(|first: char| first.is_ascii_digit())
                || ["test", "case", "sample"]
                    .iter()
                    .any(|word| name.starts_with(word));
            has_digit && starts_as_case
        }
    }
}

/// Splits a name into runs of digits, runs of separators, and runs of anything else.
fn pieces(name: &str) -> Vec<&str> {
    let class = |character: char| (character.is_ascii_digit(), SEPARATORS.contains(&character));
    let mut pieces = Vec::new();
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|character| class(character) != class(first));
        let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
        pieces.push(piece);
        rest = after;
    }
    pieces
}

fn kind_of_word(word: &str) -> Option<FileKind> {
    if is_one_of(word, INPUT_WORDS) {
        Some(FileKind::Input)
    } else {
        is_one_of(word, ANSWER_WORDS).then_some(FileKind::Answer)
    }
}

/// The kind of the files in a folder such as `input`, `test_inputs` or `expected_output`.
fn kind_of_folder(name: &str) -> Option<FileKind> {
    let mut kind = None;
    for word in name.split(SEPARATORS) {
        if !is_one_of(word, "test files") {
            kind = Some(kind_of_word(word)?);
        }
    }
    kind
}

fn is_one_of(word: &str, words: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `text` has nothing but digits, which is true of a missing extension too.
fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
