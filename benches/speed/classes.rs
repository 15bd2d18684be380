//! Workloads of 30 sources and 50 cases, where most of the cost is in compiling.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::course::Course;
use crate::measure::{Work, compare, cores, in_parallel, succeed, time_of, timed};
use crate::peers;

const AUTHORS: usize = 30;

/// Adds up the distinct numbers, with the containers that a student would reach for.
const CPP: &str = "using namespace std;
int main() {
    int n; cin >> n;
    vector<long long> all(n);
    for (auto &it : all) cin >> it;
    sort(all.begin(), all.end());
    map<long long, int> seen;
    long long sum = 0;
    for (auto it : all) if (!seen[it]++) sum += it;
    cout << sum << endl;
}";

const JAVA: &str = "import java.io.*; import java.util.*;
public class Main { public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    int n = Integer.parseInt(in.readLine());
    StringTokenizer words = new StringTokenizer(in.readLine());
    Set<Long> seen = new TreeSet<>();
    long sum = 0;
    while (n-- > 0) { long it = Long.parseLong(words.nextToken()); if (seen.add(it)) sum += it; }
    System.out.println(sum);
} }";

fn class(file: &str, source: impl Fn(usize) -> String) -> Result<Course> {
    let mut course = Course::new(50, |case| {
        let numbers: Vec<_> = (0..100).map(|it| it * (case + 1)).collect();
        let words: Vec<_> = numbers.iter().map(usize::to_string).collect();
        (
            format!("100\n{}\n", words.join(" ")),
            format!("{}\n", numbers.iter().sum::<usize>()),
        )
    })?;
    for author in 0..AUTHORS {
        course.submit(file, format!("{}\n// {author}\n", source(author)))?;
    }
    Ok(course)
}

/// Builds all on every core, then runs all on every core. It checks no output.
fn floor<'a>(
    course: &'a Course,
    build: fn(&Path, &Path) -> Command,
    run: fn(&Path) -> Command,
) -> Work<'a> {
    Box::new(move || {
        let folder = tempfile::tempdir()?;
        let built = |author: usize| folder.path().join(author.to_string());
        let authors = Vec::from_iter(0..AUTHORS);
        let runs = authors
            .iter()
            .flat_map(|&it| course.inputs.iter().map(move |input| (it, input)));
        let runs: Vec<(usize, &PathBuf)> = runs.collect();
        timed(|| {
            in_parallel(cores(), &authors, |&it| {
                succeed(&mut build(&course.sources[it], &built(it)))
            })?;
            in_parallel(cores(), &runs, |(it, input)| {
                succeed(run(&built(*it)).stdin(File::open(input)?))
            })
        })
    })
}

pub fn cpp() -> Result<()> {
    let course = class("sum.cpp", |author| {
        let headers = match author % 2 {
            0 => &["bits/stdc++.h"][..],
            _ => &["algorithm", "iostream", "map", "vector"],
        };
        headers
            .iter()
            .map(|it| format!("#include <{it}>\n"))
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
    let again = || time_of(&mut course.grader(cores()));
    let after_editing = |count: usize| {
        (course.sources[..count].iter()).try_for_each(|it| append(it, "// edited\n"))?;
        again()
    };
    let after_a_case = || {
        append(&course.inputs[7], "\n")?;
        again()
    };
    let title = "30 C++ submissions of 50 cases";
    let ours: Vec<(_, Work)> = vec![
        (
            "grader, empty cache",
            Box::new(|| course.grade_cold(cores())),
        ),
        ("grader, nothing changed", Box::new(again)),
        ("grader, one case changed", Box::new(after_a_case)),
        (
            "grader, one submission changed",
            Box::new(|| after_editing(1)),
        ),
        (
            "grader, only the header cached",
            Box::new(|| after_editing(AUTHORS)),
        ),
    ];
    compare(title, 3, floor(), ours)?;
    peers::compare(title, floor(), peers::on_cpp_sources(&course)?)
}

pub fn java() -> Result<()> {
    let course = class("sum/Main.java", |_| JAVA.into())?;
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
