//! What was written against a release, or stored with one, still works.
//!
//! Each folder of `tests/releases/` is a release. The README there says what a folder holds.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::time::SystemTime;

use regex_lite::Regex;
use rust_embed::Embed;
use serde::Deserialize;
use serde_json::Value;

use crate::support::*;

/// The files are compiled in, for a user who cannot read the checkout.
#[derive(Embed)]
#[folder = "tests/releases"]
struct Releases;

/// A release's `commands.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Commands {
    needs: Vec<String>,
    grading: Vec<Recorded>,
    opening: Vec<Recorded>,
    checking: Vec<Recorded>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recorded {
    arguments: String,
    exit: i32,
    /// Files in `out/`, each of which is compared with its namesake in `stored/`.
    #[serde(default)]
    writes: Vec<String>,
}

/// Which of the values in a stored JSON file must come back.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    All,
    Repeatable,
}

struct Release {
    name: String,
    commands: Commands,
    /// A copy of the release's workspace, with `stored/` and an empty `out/` in it.
    workspace: Workspace,
}

fn releases() -> Vec<Release> {
    let folders = Releases::iter().filter_map(|path| {
        let (folder, _) = path.split_once('/')?;
        Some(folder.to_owned())
    });
    let names = BTreeSet::from_iter(folders);
    assert!(!names.is_empty(), "tests/releases holds no release");
    names.into_iter().map(Release::unpack).collect()
}

impl Release {
    fn unpack(name: String) -> Self {
        let workspace = Workspace::new();
        workspace.remove("problems");
        fs::create_dir(workspace.path("out")).unwrap();
        for path in Releases::iter() {
            let Some(inner) = path.strip_prefix(&format!("{name}/")) else {
                continue;
            };
            let copy = inner.strip_prefix("workspace/").unwrap_or(inner);
            workspace.write(copy, Releases::get(&path).unwrap().data);
            // Files' times order an author's attempts, so they are set as record.py sets them.
            let file = File::open(workspace.path(copy)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        let commands = toml::from_str(&workspace.read("commands.toml")).unwrap();
        Self {
            name,
            commands,
            workspace,
        }
    }

    fn can_run_programs(&self) -> bool {
        let tools = self.commands.needs.iter().map(String::as_str);
        has_all(&Vec::from_iter(tools))
    }

    fn replay(&self, commands: &[Recorded], values: Values) {
        assert!(!commands.is_empty(), "{} lacks commands", self.name);
        for command in commands {
            let context = format!("release {}: grader {}", self.name, command.arguments);
            let finished = self.workspace.run(&command.arguments);
            assert_eq!(
                finished.code, command.exit,
                "{context}\n{}\n{}",
                finished.stdout, finished.stderr
            );
            for name in &command.writes {
                let [stored, today] = ["stored", "out"]
                    .map(|folder| self.workspace.read(&format!("{folder}/{name}")));
                if name.ends_with(".json") {
                    let [stored, today] =
                        [stored, today].map(|text| serde_json::from_str(&text).unwrap());
                    let lost = losses("", &stored, &today, values);
                    assert!(lost.is_empty(), "{context}\n{name}:\n{}", lost.join("\n"));
                } else {
                    assert_eq!(today, stored, "{context}\n{name} differs");
                }
            }
        }
    }
}

/// Whether the value at `path` depends on the run, the host, the version or the wording.
fn may_vary(path: &str) -> bool {
    matches!(
        Vec::from_iter(path.split('/').skip(1))[..],
        ["elapsed_ms" | "warnings" | "errors"]
            | ["protection", _]
            | ["shard", "submissions"]
            | ["shard", "problems", _]
            | ["submissions", _, "compiler_message", _]
            | [
                ..,
                "cpu_ms" | "wall_ms" | "memory_kib" | "memory_below_kib" | "cached" | "reason"
            ]
            | ["shard", "settings", "version" | "grader.toml"]
    )
}

/// Describes each thing that `stored` has and `today` lacks. Fields that only `today` has are allowed.
fn losses(path: &str, stored: &Value, today: &Value, values: Values) -> Vec<String> {
    let varies = values == Values::Repeatable && may_vary(path);
    let is_kept = match (stored, today) {
        (Value::Object(stored), Value::Object(today)) => {
            let field_losses = stored.iter().flat_map(|(name, field)| {
                let path = format!("{path}/{name}");
                match today.get(name) {
                    Some(counterpart) => losses(&path, field, counterpart, values),
                    None => vec![format!("{path} is missing")],
                }
            });
            return field_losses.collect();
        }
        // Messages may be added, split or joined, but may not all vanish.
        (Value::Array(stored), Value::Array(today)) if varies => {
            today.iter().all(Value::is_string) && (stored.is_empty() || !today.is_empty())
        }
        (Value::Array(stored), Value::Array(today)) if stored.len() == today.len() => {
            let pairs = stored.iter().zip(today).enumerate();
            let item_losses = pairs.flat_map(|(index, (item, counterpart))| {
                losses(&format!("{path}/{index}"), item, counterpart, values)
            });
            return item_losses.collect();
        }
        (Value::Array(stored), Value::Array(today)) => {
            let before = stored.len();
            let now = today.len();
            return vec![format!("{path} had {before} items, and has {now}")];
        }
        (Value::String(stored), Value::String(today)) if varies => {
            stored.is_empty() == today.is_empty()
        }
        (Value::Number(_), Value::Number(_)) | (Value::Bool(_), Value::Bool(_)) if varies => true,
        _ => stored == today,
    };
    Vec::from_iter((!is_kept).then(|| format!("{path} was {stored}, and is {today}")))
}

/// Lists what a page of `--help` lets a script use: commands, arguments, flags and their values.
fn help_features(help: &str) -> BTreeSet<String> {
    // An entry starts within six columns, and a line that is indented further continues it.
    let help = Regex::new(r"\n+ {7,}").unwrap().replace_all(help, " ");
    let flag = Regex::new(r"^ +(?:(-\w), )?(--[\w-]+|-\w)( <[^>]+>)?").unwrap();
    let argument = Regex::new(r"^ +([<\[])[^>\]]+.(\.\.\.)?").unwrap();
    let choices = Regex::new(r"\[possible values: ([^\]]+)\]").unwrap();
    let mut features = BTreeSet::new();
    let mut heading = "";
    let mut position = 0;
    for line in help.lines().filter(|line| !line.is_empty()) {
        let subject = if !line.starts_with(' ') {
            heading = line;
            continue;
        } else if heading == "Commands:" {
            format!("command {}", line.split_whitespace().next().unwrap())
        } else if let Some(parts) = flag.captures(line) {
            // A value's name is wording. What a script depends on is whether there is a value.
            let value = parts.get(3).map_or("", |_| " VALUE");
            let long = format!("{}{value}", &parts[2]);
            features.extend(
                parts
                    .get(1)
                    .map(|short| format!("{} for {long}", short.as_str())),
            );
            long
        } else if let Some(parts) = argument.captures(line) {
            position += 1;
            features.extend((&parts[1] == "[").then(|| format!("argument {position} left out")));
            features.extend(
                parts
                    .get(2)
                    .map(|_| format!("argument {position} repeated")),
            );
            format!("argument {position}")
        } else {
            continue;
        };
        if let Some(parts) = choices.captures(line) {
            let words = parts[1].split(", ");
            features.extend(words.map(|word| format!("{subject} as {word}")));
        }
        features.insert(subject);
    }
    features
}

#[test]
fn stored_workspaces_are_graded_as_they_were() {
    for release in releases().into_iter().filter(Release::can_run_programs) {
        release.replay(&release.commands.grading, Values::Repeatable);
    }
}

#[test]
fn stored_reports_and_shards_open_whole() {
    for release in releases() {
        release.replay(&release.commands.opening, Values::All);
    }
}

#[test]
fn stored_problems_are_checked_as_they_were() {
    for release in releases().into_iter().filter(Release::can_run_programs) {
        release.replay(&release.commands.checking, Values::Repeatable);
    }
}

#[test]
fn every_released_command_and_flag_remains() {
    for Release {
        name, workspace, ..
    } in releases()
    {
        for page in fs::read_dir(workspace.path("stored/help")).unwrap() {
            let page = page.unwrap().path();
            let arguments = match page.file_stem().unwrap().to_str().unwrap() {
                "grader" => "--help".to_owned(),
                command => format!("{command} --help"),
            };
            let stored = help_features(&fs::read_to_string(&page).unwrap());
            assert!(stored.contains("-h for --help"), "{page:?} was misread");
            let today = help_features(&workspace.run(&arguments).assert_exit(0).stdout);
            let lost = Vec::from_iter(stored.difference(&today));
            assert!(
                lost.is_empty(),
                "release {name}: grader {arguments} lacks {lost:?}"
            );
        }
    }
}
