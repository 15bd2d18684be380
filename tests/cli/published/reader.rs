//! Follows a page of the manual as its reader would, and checks the output that the page shows.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, iter};

use regex_lite::Regex;

use super::page::{ShellCommand, Step};
use crate::support::*;

pub struct Reader<'a> {
    page: &'a Path,
    workspace: &'a Workspace,
    /// The reader's home folder, which holds the cache.
    home: &'a Workspace,
    /// The shell's current folder, relative to the workspace.
    folder: PathBuf,
    /// A `grade --watch` that was left running.
    watcher: Option<Watcher>,
    /// What the last block of commands printed, or the watcher's last round.
    printed: String,
}

impl<'a> Reader<'a> {
    /// Takes the `steps` of `page` in `workspace`, and returns how many outputs it has checked.
    pub fn follow(
        page: &'a Path,
        steps: &[Step],
        workspace: &'a Workspace,
        home: &'a Workspace,
    ) -> usize {
        let mut reader = Self {
            page,
            workspace,
            home,
            folder: PathBuf::new(),
            watcher: None,
            printed: String::new(),
        };
        let mut outputs_checked = 0;
        for step in steps {
            match step {
                Step::Run(commands) => {
                    reader.printed.clear();
                    commands.iter().for_each(|command| reader.run(command));
                }
                Step::Write { path, text } => reader.save(path, text),
                Step::Edit { path, old, new } => reader.edit(path, old, new),
                Step::Compare { shown } => {
                    reader.assert_printed(shown);
                    outputs_checked += 1;
                }
            }
        }
        outputs_checked
    }

    fn run(&mut self, ShellCommand { line, exit_code }: &ShellCommand) {
        if let Some(folder) = line.strip_prefix("cd ") {
            self.folder.push(folder.split_whitespace().next().unwrap());
        } else if line.contains("--watch") {
            let watcher = Watcher::spawn(self.shell(&format!("exec {line}")));
            self.printed += &watcher.read_round();
            self.watcher = Some(watcher);
        } else {
            let Finished { code, stdout, .. } = run_command(&mut self.shell(line));
            assert_eq!(
                code,
                *exit_code,
                "{}: {line}\n{stdout}",
                self.page.display()
            );
            self.printed += &stdout;
        }
    }

    /// A shell that runs `line` with the grader on its PATH, and both streams on standard output.
    fn shell(&self, line: &str) -> Command {
        let grader_folder = binary().with_file_name("");
        let path = env::join_paths(iter::once(grader_folder).chain(tool_folders()));
        let rustup = env::var_os("RUSTUP_HOME")
            .map_or(env::home_dir().unwrap().join(".rustup"), PathBuf::from);
        let mut bash = self.workspace.command_for("bash");
        bash.args(["-c", &format!("exec 2>&1; {line}")])
            .current_dir(self.workspace.path(&self.folder))
            .env("PATH", path.unwrap())
            .envs([("HOME", self.home.path("")), ("RUSTUP_HOME", rustup)])
            .env_remove("XDG_CACHE_HOME");
        bash
    }

    fn save(&mut self, path: &str, text: &str) {
        self.workspace.save(self.folder.join(path), text);
        if let Some(watcher) = &self.watcher {
            self.printed = watcher.read_round();
        }
    }

    fn edit(&mut self, path: &str, old: &str, new: &str) {
        let text = self
            .workspace
            .read(self.folder.join(path).to_str().unwrap());
        let count = text.matches(old).count();
        assert_eq!(
            count,
            1,
            "{}: {path} should hold once:\n{old}",
            self.page.display()
        );
        self.save(path, &text.replace(old, new));
    }

    fn assert_printed(&self, shown: &str) {
        let mut printed_lines = self.printed.lines().map(without_figures);
        for line in shown.lines().map(without_figures) {
            let is_gap = line.is_empty() || line == "...";
            assert!(
                is_gap || printed_lines.any(|printed| printed == line),
                "{} shows {line:?} for:\n{}",
                self.page.display(),
                self.printed
            );
        }
    }
}

/// Removes measurements and cache counts, which vary between runs, and collapses white space.
fn without_figures(line: &str) -> String {
    static FIGURES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[<>]?[\d.]+ (ms|MiB|s)\b|(over )?\d+%| \(\d+ of \d+ cases cached\)").unwrap()
    });
    Vec::from_iter(FIGURES.replace_all(line, "").split_whitespace()).join(" ")
}
