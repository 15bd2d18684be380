//! Whose each file is, and for which problem.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::*;

const PYTHON: &str = "print(input())";

/// Has the problems 12100, 14891 and 2048 beside `sum`.
pub fn course() -> Workspace {
    let workspace = Workspace::new();
    for (id, manifest) in [
        ("12100", "title = '2048 (Easy)'"),
        ("14891", "title = '톱니바퀴'\naliases = ['Gears']"),
        ("2048", ""),
    ] {
        workspace.write(format!("problems/{id}/problem.toml"), manifest);
    }
    workspace
}

/// For each submission "AUTHOR PROBLEM", with the id and "late" if any; for each skip, "? REASON".
pub fn mapping(workspace: &Workspace, arguments: &str) -> Vec<String> {
    let json = workspace.grade(&format!("--dry-run {arguments}")).json();
    let words = |it: &serde_json::Value| {
        let late = (it["late"] == true).then_some("late");
        let words = ["author", "problem", "author_id"].map(|name| it[name].as_str());
        words
            .into_iter()
            .chain([late])
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let reason = |it: &serde_json::Value| format!("? {}", it["reason"].as_str().unwrap());
    let mut all: Vec<_> = json["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(words)
        .collect();
    all.extend(json["skipped"].as_array().unwrap().iter().map(reason));
    all.sort();
    all
}

/// Each file, under `class/`, maps as stated, or to nothing for "".
#[track_caller]
fn maps(arguments: &str, table: &[(&str, &str)]) {
    let workspace = course();
    for (path, _) in table {
        workspace.write(format!("class/{path}"), PYTHON);
    }
    let mut wanted: Vec<_> = table
        .iter()
        .map(|it| it.1)
        .filter(|it| !it.is_empty())
        .collect();
    wanted.sort_unstable();
    assert_eq!(mapping(&workspace, arguments), wanted);
}

const AS_TEXT: &str = "? is in no known language; if it is a source, take .txt off its name";
const UNKNOWN: &str = "? names no known problem";

#[test]
fn the_author_is_the_first_folder_and_litter_is_passed_over() {
    maps(
        "class",
        &[
            ("a/2048 (Easy).cpp", "a 12100"),
            ("b/week 3/2048Easy_12100.cpp", "b 12100"),
            ("c/bj14891/Main.java", "c 14891"),
            (
                "d.zip.d/백준/Gold/14891.\u{2005}톱니바퀴/톱니바퀴.py",
                "d.zip.d 14891",
            ),
            ("\u{1106}\u{1175}\u{11ab}/gears.PY", "민 14891"),
            ("12100/14891.py", "12100 14891"),
            ("12100-mina/main.py", "12100-mina 12100"),
            ("e/112100.cpp", UNKNOWN),
            ("e/15662. 톱니바퀴 （2）/톱니바퀴 （2）.py", UNKNOWN),
            (
                "e/12100/12094. 2048 (Hard).py",
                "? is for 12094, which is no known problem",
            ),
            ("g/src/test/Main.java", UNKNOWN),
            ("h/12100/main.cpp.txt", AS_TEXT),
            ("i/report.pdf", "? is no program, and i handed in none"),
            ("j/pyvenv.cfg", ""),
            ("j/12100.py", "j 12100"),
            ("e/6109_추억의2048게임.java", UNKNOWN),
            (
                "e/12100_14891.py",
                "? could be for 12100 or 14891; rename it, or give --problem",
            ),
            (
                "f/12100.cs",
                "? is in no known language, and is no Linux executable",
            ),
            ("f/14891.py.txt", AS_TEXT),
            ("a/README.md", ""),
            ("a/12100.exe", ""),
            ("a/12100_input.txt", ""),
            ("a/.git/hooks/12100.py", ""),
            ("a/._12100.py", ""),
            ("a/12100.py~", ""),
            ("a/build/12100.py", ""),
            ("a/venv/pyvenv.cfg", ""),
            ("a/venv/lib/2048.py", ""),
        ],
    );
}

#[test]
fn a_folder_for_each_problem_holds_files_named_after_authors() {
    maps(
        "class",
        &[
            ("12100/mina.py", "mina 12100"),
            ("12100/20231234.cpp", "20231234 12100"),
            ("12100/wei/main.py", "wei 12100"),
            ("Gears/mina.py", "mina 14891"),
            ("bj2048/Main.java", "class 2048"),
        ],
    );
    maps(
        "class --problem 14891",
        &[
            ("mina.py", "mina 14891"),
            ("Wei Li.cpp", "Wei Li 14891"),
            ("jonas/x.py", "jonas 14891"),
            ("main.py", "class 14891"),
            (
                "jo.txt",
                "? is in no known language, and is no Linux executable",
            ),
            ("input.txt", ""),
        ],
    );
    maps(
        "class/12100",
        &[
            ("12100/mina.py", "mina 12100"),
            ("12100/main.py", "class 12100"),
        ],
    );
}

#[test]
fn one_persons_repository_is_theirs() {
    let elsewhere = "? has the number of 14891, but is for another site's problem";
    maps(
        "class",
        &[
            (
                "백준/Gold/12100.\u{2005}2048\u{2005}（Easy）/2048\u{2005}（Easy）.py",
                "class 12100",
            ),
            ("백준/Gold/12100.\u{2005}2048\u{2005}（Easy）/README.md", ""),
            (
                "C++17/백준/Gold/14891.\u{2005}톱니바퀴/톱니바퀴.cc",
                "class 14891",
            ),
            ("SWEA/D3/14891.\u{2005}숫자/숫자.py", elsewhere),
            ("BOJ_12100_2048_Easy.java", "class 12100"),
        ],
    );
    maps(
        "class/백준",
        &[("백준/Gold/14891. 톱니바퀴/톱니바퀴.py", "class 14891")],
    );
}

#[test]
fn a_platforms_numbers_are_never_taken_for_a_problem() {
    let moodle = [
        (
            "Mina Park_12100_assignsubmission_file/14891.py",
            "Mina Park 14891 12100",
        ),
        ("Wei Li_14891_assignsubmission_file_/main.py", UNKNOWN),
        (
            "Jo Kim_7_assignsubmission_file_gears.py",
            "Jo Kim (7) 14891 7",
        ),
        (
            "Jo Kim_8_assignsubmission_file_gears.py",
            "Jo Kim (8) 14891 8",
        ),
        (
            "Al_9_assignsubmission_onlinetext/onlinetext.html",
            "? is no program, and Al handed in none",
        ),
    ];
    maps("class", &moodle);
    maps(
        "class/Mina_1_assignsubmission_file",
        &[("Mina_1_assignsubmission_file/2048.py", "Mina 2048 1")],
    );
    maps(
        "class",
        &[
            (
                "parkmina_LATE_12100_2048_gears-1.py",
                "parkmina 14891 12100 late",
            ),
            ("liwei_14891_12100_Main-1.java", UNKNOWN),
            ("de_la_cruz_12100_7_14891.py", "de_la_cruz 14891 12100"),
            ("kimjo_5_6_BOJ_12100_2048_Easy.cpp", "kimjo 12100 5"),
        ],
    );
    maps(
        "class",
        &[
            (
                "hw/Lab 2048 report_mina_p_attempt_2026-03-01-10-00-00_gears.py",
                "mina_p 14891 mina_p",
            ),
            (
                "hw/Lab 2048 report_wei_attempt_2026-03-01-10-00-00_main.py",
                UNKNOWN,
            ),
        ],
    );
}

#[test]
fn a_pattern_covers_other_schemes() {
    maps(
        "class --pattern {problem}_{author}.*",
        &[
            ("12100_mina.py", "mina 12100"),
            ("Gears_wei_li.cpp", "wei_li 14891"),
            ("99_jo.py", UNKNOWN),
            ("main.py", "? does not match --pattern"),
        ],
    );
    maps(
        "class --pattern hw1-{author}",
        &[("hw1-mina/src/14891.py", "mina 14891")],
    );
    maps(
        "class --pattern {id}-{author}-*",
        &[("2048-mina-12100.py", "mina 12100 2048")],
    );
    course()
        .run("grade --pattern {autor}")
        .exited(2)
        .said("did you mean `author`?");
}

#[test]
fn a_dry_run_runs_nothing() {
    let workspace = Workspace::new();
    let mark = workspace.path("ran");
    workspace.submit("mina", "", format!("#!/bin/sh\n: > '{}'", mark.display()));
    let listed = workspace.run("grade --dry-run --no-sandbox");
    listed
        .exited(0)
        .said("mina    sum      executable  submissions/mina/sum");
    assert!(!mark.exists());
    workspace.write("submissions/mina/notes.py", "");
    workspace
        .run("grade --dry-run")
        .exited(1)
        .said("1 submission to grade, 1 skipped");
}

#[test]
fn every_attempt_is_graded_and_the_best_or_the_last_counts() {
    needs!();
    let workspace = Workspace::new();
    let wrong = "#!/bin/sh\necho 0";
    for (name, script, age) in [("sum_b", SCRIPT, 60), ("sum_a", wrong, 0)] {
        let path = format!("submissions/mina/{name}");
        let file = File::open(workspace.write(&path, script).path(&path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age))
            .unwrap();
    }
    let attempt = |time| format!("download/HW_wli_attempt_2026-03-01-10-{time}");
    workspace
        .write(attempt("30-00_sum"), wrong)
        .write(attempt("05-00_sum"), SCRIPT);
    workspace.write(
        attempt("05-00.txt"),
        "\u{feff}Name: Wei Li (wli)\r\nAssignment: HW\r\n",
    );

    for (flag, verdict) in [("", "AC"), ("--attempt last", "WA")] {
        let graded = workspace.grade(&format!("submissions download {flag}"));
        assert_eq!(graded.submissions().len(), 4);
        graded
            .said(&format!("mina        {verdict}"))
            .said(&format!("Wei Li      {verdict}"));
    }
}

#[test]
fn a_title_that_cannot_be_read_is_not_blamed_on_the_author() {
    let workspace = course();
    workspace.write("problems/14891/problem.toml", "title = 'Gears");
    workspace
        .write("submissions/mina/gears.py", PYTHON)
        .submit("mina", "py", PYTHON);
    workspace
        .run("grade --dry-run")
        .exited(2)
        .said("14891/problem.toml:1");
}
