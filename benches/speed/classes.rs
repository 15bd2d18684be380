//! Workloads of 30 sources and 50 cases, where most of the cost is in compiling or in starting a runtime.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::course::Course;
use crate::measure::{Contenders, Work, compare, cores, in_parallel, succeed, time_of, timed};
use crate::peers;

const AUTHORS: usize = 30;
const CASES: usize = 50;

/// Adds up the distinct numbers, with the containers that a student would reach for.
const CPP: &str = "using namespace std;
int main() {
    int n; cin >> n;
    vector<long long> all(n);
    for (auto &value : all) cin >> value;
    sort(all.begin(), all.end());
    map<long long, int> seen;
    long long sum = 0;
    for (auto value : all) if (!seen[value]++) sum += value;
    cout << sum << endl;
}";

const JAVA: &str = "import java.io.*; import java.util.*;
public class Main { public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    int n = Integer.parseInt(in.readLine());
    StringTokenizer words = new StringTokenizer(in.readLine());
    Set<Long> seen = new TreeSet<>();
    long sum = 0;
    while (n-- > 0) { long value = Long.parseLong(words.nextToken()); if (seen.add(value)) sum += value; }
    System.out.println(sum);
} }";

/// A course in which each author submits `source(author)` as `file`. A comment makes every source
/// distinct, so that none shares a build.
fn class(file: &str, comment_mark: &str, source: impl Fn(usize) -> String) -> Result<Course> {
    let mut course = Course::new(CASES, |case| {
        let numbers: Vec<_> = (0..100).map(|index| index * (case + 1)).collect();
        let words: Vec<_> = numbers.iter().map(usize::to_string).collect();
        (
            format!("100\n{}\n", words.join(" ")),
            format!("{}\n", numbers.iter().sum::<usize>()),
        )
    })?;
    for author in 0..AUTHORS {
        course.submit(
            file,
            format!("{}\n{comment_mark} {author}\n", source(author)),
        )?;
    }
    Ok(course)
}

/// The floor builds every source and then runs every case, both on all cores. It checks no output.
fn floor<'a>(
    course: &'a Course,
    build: fn(&Path, &Path) -> Command,
    run: fn(&Path) -> Command,
) -> Work<'a> {
    Box::new(move || {
        let folder = tempfile::tempdir()?;
        let build_path = |author: usize| folder.path().join(author.to_string());
        let authors = Vec::from_iter(0..AUTHORS);
        let runs = authors
            .iter()
            .flat_map(|&author| course.inputs.iter().map(move |input| (author, input)));
        let runs: Vec<(usize, &PathBuf)> = runs.collect();
        timed(|| {
            in_parallel(cores(), &authors, |&author| {
                succeed(&mut build(&course.sources[author], &build_path(author)))
            })?;
            in_parallel(cores(), &runs, |&(author, input)| {
                succeed(run(&build_path(author)).stdin(File::open(input)?))
            })
        })
    })
}

pub fn cpp() -> Result<()> {
    let course = class("sum.cpp", "//", |author| {
        let headers: &[&str] = if author % 2 == 0 {
            &["bits/stdc++.h"]
        } else {
            &["algorithm", "iostream", "map", "vector"]
        };
        headers
            .iter()
            .map(|header| format!("#include <{header}>\n"))
            .collect::<String>()
            + CPP
    })?;
    let floor = || {
        let build = |source: &Path, program: &Path| {
            let mut compiler = Command::new("g++");
            compiler.args(["-O2", "-o"]).args([program, source]);
            compiler
        };
        floor(&course, build, |program| Command::new(program))
    };
    let append = |path: &Path, text: &str| fs::write(path, fs::read_to_string(path)? + text);
    let grade_again = || time_of(&mut course.grader(cores()));
    let after_editing_sources = |count: usize| {
        for source in &course.sources[..count] {
            append(source, "// edited\n")?;
        }
        grade_again()
    };
    let after_editing_a_case = || {
        append(&course.inputs[7], "\n")?;
        grade_again()
    };
    let title = "30 C++ submissions of 50 cases";
    let ours: Contenders = vec![
        (
            "grader, empty cache",
            Box::new(|| course.grade_cold(cores())),
        ),
        ("grader, nothing changed", Box::new(grade_again)),
        ("grader, one case changed", Box::new(after_editing_a_case)),
        (
            "grader, one submission changed",
            Box::new(|| after_editing_sources(1)),
        ),
        (
            "grader, only the header cached",
            Box::new(|| after_editing_sources(AUTHORS)),
        ),
    ];
    compare(title, 3, floor(), ours)?;
    peers::compare(title, floor(), peers::on_cpp_sources(&course)?)
}

pub fn java() -> Result<()> {
    let course = class("sum/Main.java", "//", |_| JAVA.into())?;
    let build = |source: &Path, classes: &Path| {
        let mut compiler = Command::new("javac");
        compiler.arg("-d").args([classes, source]);
        compiler
    };
    let run = |classes: &Path| {
        let mut java = Command::new("java");
        java.arg("-cp").arg(classes).arg("Main");
        java
    };
    let ours: Work = Box::new(|| course.grade_cold(cores()));
    compare(
        "30 Java submissions of 50 cases",
        3,
        floor(&course, build, run),
        vec![("grader, empty cache", ours)],
    )
}

/// The system's own interpreter, because a shim on `PATH` would make the floor slower than it is.
const PYTHON: &str = "/usr/bin/python3";

const PYTHON_PROGRAM: &str = "import sys
from collections import Counter
input = sys.stdin.readline
n = int(input())
print(sum(Counter(map(int, input().split()))))";

/// The floor starts the interpreter for each case, and builds nothing.
fn python_floor<'a>(
    course: &'a Course,
    start: impl Fn(&Path, &Path) -> Result<Command> + Sync + 'a,
) -> Work<'a> {
    Box::new(move || {
        let sources = course.sources.iter();
        let runs: Vec<_> = sources
            .flat_map(|source| course.inputs.iter().map(move |input| (source, input)))
            .collect();
        timed(|| {
            in_parallel(cores(), &runs, |(source, input)| {
                succeed(&mut start(source, input)?)
            })
        })
    })
}

fn compare_python(title: &str, course: &Course, floor: Work) -> Result<()> {
    let grade = |settings: &'static str| -> Work {
        Box::new(move || {
            course.write("grader.toml", settings)?;
            time_of(course.cold_grader(cores())?.env("PATH", "/usr/bin:/bin"))
        })
    };
    let ours = vec![
        ("grader, empty cache", grade("")),
        (
            "grader, warm_start = false",
            grade("[languages.python]\nwarm_start = false"),
        ),
    ];
    compare(title, 3, floor, ours)
}

pub fn python() -> Result<()> {
    let course = class("sum.py", "#", |_| PYTHON_PROGRAM.into())?;
    let floor = python_floor(&course, |source, input| {
        let mut python = Command::new(PYTHON);
        python.arg(source).stdin(File::open(input)?);
        Ok(python)
    });
    compare_python("30 Python submissions of 50 cases", &course, floor)
}

/// The floor imports the submission and evaluates one call, in an interpreter of its own.
pub fn calls() -> Result<()> {
    let mut course = Course::of_sums(0)?;
    let mut table = String::new();
    for case in 0..CASES {
        let numbers: Vec<_> = (0..100).map(|index| index * (case + 1)).collect();
        let call = format!("distinct_sum({numbers:?})");
        table += &format!(
            "[[case]]\nname = '{case}'\ncall = '{call}'\nreturns = '{}'\n",
            numbers.iter().sum::<usize>()
        );
        let script = course.write(
            format!("calls/{case}"),
            format!("from sum import *; print({call})"),
        )?;
        course.inputs.push(script);
    }
    course.write("problems/sum/hidden/cases.toml", table)?;
    for author in 0..AUTHORS {
        course.submit(
            "sum.py",
            format!("def distinct_sum(numbers):\n    return sum(set(numbers))\n# {author}\n"),
        )?;
    }
    let floor = python_floor(&course, |source, script| {
        let mut python = Command::new(PYTHON);
        python
            .args(["-B", "-"])
            .current_dir(source.with_file_name(""))
            .stdin(File::open(script)?);
        Ok(python)
    });
    compare_python("30 Python submissions of 50 function calls", &course, floor)
}
