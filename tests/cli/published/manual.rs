//! The README and docs/ say what is so: their commands work, and their links lead somewhere.
//!
//! The `sh` blocks of a page run in order, in a workspace from `grader init`. A command must succeed,
//! unless its comment says `exit 1`. A `text output` block holds lines that the block before it printed.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex_lite::Regex;

use crate::support::*;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const END_OF_BLOCK: &str = "end of a block";

/// These take minutes, or root and a cluster. Each of the first two has a step in `.ci/run`.
const RUN_ELSEWHERE: [&str; 5] = [
    "cargo test",
    "cargo install --locked --path .",
    "cargo bench",
    "recipes/slurm/grade ",
    "cargo build && sudo tests/slurm/",
];

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(REPOSITORY).join("docs")).unwrap();
    let pages = docs.map(|it| it.unwrap().path());
    (pages.filter(|it| it.extension().is_some_and(|it| it == "md")))
        .chain([Path::new(REPOSITORY).join("README.md")])
        .collect()
}

/// The kind and the text of each.
fn code_blocks(page: &str) -> Vec<(String, String)> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for event in Parser::new(page) {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))), _) => {
                open = Some((kind.to_string(), String::new()));
            }
            (Event::Text(more), Some((_, text))) => text.push_str(&more),
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

/// The files that the manual takes its reader to have.
fn furnish(workspace: &Workspace, folder: &str) {
    let right = fs::read(Path::new(REPOSITORY).join("problems/14891/reference.rs")).unwrap();
    let download = zip([("Mina Park_31_assignsubmission_file/14891.rs", &right)]);
    let sum = "print(sum(map(int, input().split())))".as_bytes();
    let collection = "path/to/testcase-ac/testcase/boj";
    for (name, content) in [
        ("download.zip", &download[..]),
        ("inbox/14891_mina.rs", &right),
        ("repositories/hw1-mina/14891.rs", &right),
        ("1000.py", sum),
        (&format!("{collection}/type_metadata.yaml"), b""),
        (&format!("{collection}/1000/correct.py"), sum),
        (&format!("{collection}/1000/generator.py"), b"print(1, 2)"),
    ] {
        workspace.write(Path::new(folder).join(name), content);
    }
}

fn script_of(block: &str) -> String {
    let lines = (block.lines()).filter(|line| !RUN_ELSEWHERE.iter().any(|it| line.starts_with(it)));
    let checked = lines.map(|line| {
        let code = u8::from(line.contains("exit 1"));
        let line = line.replace("cargo run --release --", "grader");
        format!(
            "{line}\ncode=$?; [ $code = {code} ] || {{ echo \"exited with $code\"; exit 3; }}\n"
        )
    });
    checked.collect::<String>() + &format!("echo {END_OF_BLOCK}\n")
}

fn without_figures(line: &str) -> String {
    let figures = Regex::new(r"[\d.]+ (ms|MiB|s)\b|\d+%| \(\d+ of \d+ cases cached\)").unwrap();
    Vec::from_iter(figures.replace_all(line, "").split_whitespace()).join(" ")
}

#[test]
fn commands_work_on_the_bundled_problems_and_print_what_is_shown() {
    needs!("rustc", "gcc", "python3", "bash");
    let home = Workspace::new();
    symlink(binary(), home.path("grader")).unwrap();
    let path = format!("{}:{}", home.path("").display(), env::var("PATH").unwrap());
    let rustup =
        env::var_os("RUSTUP_HOME").map_or(env::home_dir().unwrap().join(".rustup"), PathBuf::from);
    let mut outputs_checked = 0;
    for page in pages() {
        let blocks = code_blocks(&fs::read_to_string(&page).unwrap());
        let script =
            String::from_iter((blocks.iter().filter(|it| it.0 == "sh")).map(|it| script_of(&it.1)));
        let workspace = Workspace::new();
        workspace.remove("problems");
        workspace.run("init").exited(0);
        symlink(
            Path::new(REPOSITORY).join("examples"),
            workspace.path("examples"),
        )
        .unwrap();
        furnish(&workspace, "");
        furnish(&workspace, "course");
        let mut bash = workspace.command_for("bash");
        (bash.args(["-vc", &script]).env("PATH", &path))
            .envs([("HOME", &home.path("")), ("RUSTUP_HOME", &rustup)])
            .env_remove("XDG_CACHE_HOME");
        let ran = finish(&mut bash);
        assert_eq!(
            ran.code,
            0,
            "{}:\n{}\n{}",
            page.display(),
            ran.stdout,
            ran.stderr
        );

        let (mut outputs, mut printed) = (ran.stdout.split(END_OF_BLOCK), "");
        for (kind, text) in &blocks {
            if kind == "sh" {
                printed = outputs.next().unwrap();
            } else if kind == "text output" {
                let mut lines = printed.lines().map(without_figures);
                for shown in text
                    .lines()
                    .map(without_figures)
                    .filter(|it| !it.is_empty())
                {
                    let page = page.display();
                    assert!(
                        lines.any(|it| it == shown),
                        "{page} shows {shown:?} for:\n{printed}"
                    );
                }
                outputs_checked += 1;
            }
        }
    }
    assert!(outputs_checked >= 2);
}

#[test]
fn links_lead_to_bundled_files_and_their_headings() {
    let readme = fs::read_to_string(Path::new(REPOSITORY).join("README.md")).unwrap();
    for page in pages() {
        let name = page.strip_prefix(REPOSITORY).unwrap().display().to_string();
        assert!(
            name == "README.md" || readme.contains(&name),
            "the README leaves out {name}"
        );
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            if dest_url.starts_with("https://") {
                continue;
            }
            let (file, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            assert!(target.exists(), "{name} links to {dest_url}");
            if !heading.is_empty() {
                let text = fs::read_to_string(target).unwrap().to_lowercase();
                let titles = text.lines().filter(|it| it.starts_with('#'));
                let mut anchors = titles.map(|it| {
                    it.trim_start_matches(['#', ' '])
                        .replace(' ', "-")
                        .replace([':', '`', '.'], "")
                });
                assert!(
                    anchors.any(|it| it == heading),
                    "{name} links to {dest_url}"
                );
            }
        }
    }
}
