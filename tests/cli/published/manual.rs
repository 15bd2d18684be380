//! Checks that the commands in the README and the reference pages work, and that links resolve.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use super::page::{self, REPOSITORY, Step};
use super::reader::Reader;
use crate::support::*;

/// Commands that are not run here, because they take minutes, or need a release's files, or root
/// and a cluster. `.ci/run` runs those that check and build the project.
const RUN_ELSEWHERE: [&str; 7] = [
    ".ci/run",
    "cargo ",
    "packaging/",
    "pipx install ",
    "uvx ",
    "tar -xf grader-",
    "recipes/slurm/grade ",
];

/// Writes into `folder` the files that the manual assumes its reader has.
fn write_example_files(workspace: &Workspace, folder: &str) {
    let solution = fs::read(Path::new(REPOSITORY).join("problems/14891/reference.rs")).unwrap();
    let download = zip([("Mina Park_31_assignsubmission_file/14891.rs", &solution)]);
    let sum = "print(sum(map(int, input().split())))".as_bytes();
    let collection = "path/to/testcase-ac/testcase/boj";
    for (name, content) in [
        ("download.zip", &download[..]),
        ("inbox/14891_mina.rs", &solution),
        ("repositories/hw1-mina/14891.rs", &solution),
        ("1000.py", sum),
        (&format!("{collection}/type_metadata.yaml"), b""),
        (&format!("{collection}/1000/correct.py"), sum),
        (&format!("{collection}/1000/generator.py"), b"print(1, 2)"),
    ] {
        workspace.write(Path::new(folder).join(name), content);
    }
}

/// The steps of `page`, without the commands that are run elsewhere.
fn steps_to_take(page: &Path) -> Vec<Step> {
    let mut steps = page::steps(page);
    for step in &mut steps {
        if let Step::Run(commands) = step {
            commands.retain(|command| {
                !RUN_ELSEWHERE
                    .iter()
                    .any(|start| command.line.starts_with(start))
            });
        }
    }
    steps
}

/// A copy of the workspace that `grader init` wrote in `home`, with the manual's example files.
fn example_workspace(home: &Workspace) -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems");
    let mut copy = workspace.command_for("cp");
    run_command(copy.arg("-RT").arg(home.path("workspace")).arg(".")).assert_exit(0);
    let examples = Path::new(REPOSITORY).join("examples");
    symlink(examples, workspace.path("examples")).unwrap();
    write_example_files(&workspace, "");
    write_example_files(&workspace, "course");
    workspace
}

#[test]
fn commands_work_on_the_bundled_problems_and_print_what_is_shown() {
    needs!("rustc", "gcc", "python3", "bash");
    let home = Workspace::new();
    home.run("init workspace").assert_exit(0);
    let mut outputs_checked = 0;
    for page in page::pages() {
        let steps = steps_to_take(&page);
        if !steps.is_empty() && !page.ends_with("guide.md") {
            outputs_checked += Reader::follow(&page, &steps, &example_workspace(&home), &home);
        }
    }
    assert!(outputs_checked >= 2);
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let title = heading.trim_start_matches(['#', ' ']).to_lowercase();
    let is_kept = |character: &char| character.is_alphanumeric() || "-_ ".contains(*character);
    String::from_iter(title.chars().filter(is_kept)).replace(' ', "-")
}

#[test]
fn links_lead_to_bundled_files_and_their_headings() {
    let readme = page::read("README.md".as_ref());
    for page in page::pages() {
        let name = page.display().to_string();
        assert!(
            name == "README.md" || readme.contains(&name),
            "the README leaves out {name}"
        );
        for event in Parser::new(&page::read(&page)) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            if dest_url.starts_with("https://") {
                continue;
            }
            let (file, wanted) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            assert!(
                Path::new(REPOSITORY).join(&target).exists(),
                "{name} links to {dest_url}"
            );
            if !wanted.is_empty() {
                let text = page::read(&target);
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|heading| anchor(heading) == wanted),
                    "{name} links to {dest_url}"
                );
            }
        }
    }
}
