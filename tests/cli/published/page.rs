//! Reads a page of the manual as the steps that its reader takes.
//!
//! | The words after a code block's opening fence | The block holds |
//! |---|---|
//! | `sh` | Commands. Each exits with 0, unless its comment says `exit 1` or `exit 2` |
//! | `LANGUAGE file=PATH` | A file to write |
//! | `diff file=PATH` | A change to that file |
//! | `text output` | Lines that the last commands printed, in order. `...` stands for lines left out |

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use walkdir::WalkDir;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub enum Step {
    Run(Vec<ShellCommand>),
    Write {
        path: String,
        text: String,
    },
    Edit {
        path: String,
        old: String,
        new: String,
    },
    Compare {
        shown: String,
    },
}

pub struct ShellCommand {
    pub line: String,
    pub exit_code: i32,
}

/// The README, CONTRIBUTING.md and every Markdown file under docs/, relative to the repository.
pub fn pages() -> Vec<PathBuf> {
    WalkDir::new(Path::new(REPOSITORY).join("docs"))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| {
            entry
                .unwrap()
                .path()
                .strip_prefix(REPOSITORY)
                .unwrap()
                .to_owned()
        })
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md".into(), "CONTRIBUTING.md".into()])
        .collect()
}

pub fn read(page: &Path) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap()
}

pub fn steps(page: &Path) -> Vec<Step> {
    let mut steps = Vec::new();
    // The text since the last code block, or since the start of the open one.
    let mut text = String::new();
    let mut fence = String::new();
    for event in Parser::new(&read(page)) {
        match event {
            Event::Text(words) | Event::Code(words) => text += &words,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words))) => {
                fence = words.to_string();
                // A rendered page does not show the fence, so its prose must name the file.
                if let Some((_, path)) = fence.split_once(" file=") {
                    assert!(text.contains(path), "{} omits {path}", page.display());
                }
                text.clear();
            }
            Event::End(TagEnd::CodeBlock) => {
                steps.extend(step(&std::mem::take(&mut fence), std::mem::take(&mut text)));
            }
            _ => {}
        }
    }
    steps
}

fn step(fence: &str, text: String) -> Option<Step> {
    match fence.split_once(" file=") {
        Some(("diff", path)) => Some(Step::Edit {
            path: path.to_owned(),
            old: side_of_diff(&text, '-'),
            new: side_of_diff(&text, '+'),
        }),
        Some((_, path)) => Some(Step::Write {
            path: path.to_owned(),
            text,
        }),
        None if fence == "sh" => Some(Step::Run(commands(&text))),
        None if fence == "text output" => Some(Step::Compare { shown: text }),
        None => None,
    }
}

/// The lines of `diff` that are unchanged or start with `sign`.
fn side_of_diff(diff: &str, sign: char) -> String {
    diff.split_inclusive('\n')
        .filter_map(|line| line.strip_prefix([' ', sign]))
        .collect()
}

fn commands(block: &str) -> Vec<ShellCommand> {
    let command = |line: &str| ShellCommand {
        line: line.replace("cargo run --release --", "grader"),
        exit_code: (1..=2)
            .find(|code| line.contains(&format!("exit {code}")))
            .unwrap_or(0),
    };
    block.replace("\\\n", "").lines().map(command).collect()
}
