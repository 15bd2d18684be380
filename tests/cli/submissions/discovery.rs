//! How the author and the problem of each file are found from its path.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::*;

const PYTHON: &str = "print(input())";

/// A workspace with the problems 12100, 14891 and 2048 as well as `sum`.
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

/// Summarises a dry run as sorted lines. A submission is `AUTHOR PROBLEM [AUTHOR_ID] [late]`, and a
/// skipped file is `? REASON`.
pub fn dry_run_lines(workspace: &Workspace, arguments: &str) -> Vec<String> {
    let json = workspace.grade(&format!("--dry-run {arguments}")).json();
    let mut lines = Vec::new();
    for submission in json["submissions"].as_array().unwrap() {
        let fields = ["author", "problem", "author_id"].map(|name| submission[name].as_str());
        let mut words: Vec<_> = fields.into_iter().flatten().collect();
        if submission["late"] == true {
            words.push("late");
        }
        lines.push(words.join(" "));
    }
    for skipped in json["skipped"].as_array().unwrap() {
        lines.push(format!("? {}", skipped["reason"].as_str().unwrap()));
    }
    lines.sort();
    lines
}

/// Writes each `(path, line)` of `table` under `class/`, and asserts that a dry run gives those
/// lines, as [`dry_run_lines`] formats them. An empty line means that the file is ignored.
#[track_caller]
fn assert_discovered(arguments: &str, table: &[(&str, &str)]) {
    let workspace = course();
    for (path, _) in table {
        workspace.write(format!("class/{path}"), PYTHON);
    }
    let mut wanted: Vec<_> = table
        .iter()
        .map(|(_, line)| *line)
        .filter(|line| !line.is_empty())
        .collect();
    wanted.sort_unstable();
    assert_eq!(dry_run_lines(&workspace, arguments), wanted);
}

const SAVED_AS_TEXT: &str =
    "? is in no known language; if it is source code, remove .txt from its name";
const UNKNOWN_PROBLEM: &str = "? names no known problem";

#[test]
fn the_author_is_the_first_folder_and_junk_files_are_ignored() {
    assert_discovered(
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
            ("e/112100.cpp", UNKNOWN_PROBLEM),
            ("e/15662. 톱니바퀴 （2）/톱니바퀴 （2）.py", UNKNOWN_PROBLEM),
            (
                "e/12100/12094. 2048 (Hard).py",
                "? has the number of an unknown problem",
            ),
            ("g/src/test/Main.java", UNKNOWN_PROBLEM),
            ("h/12100/main.cpp.txt", SAVED_AS_TEXT),
            (
                "i/report.pdf",
                "? is not a program, and its author handed in no program",
            ),
            ("j/pyvenv.cfg", ""),
            ("j/12100.py", "j 12100"),
            ("e/6109_추억의2048게임.java", UNKNOWN_PROBLEM),
            (
                "e/12100_14891.py",
                "? could be for 12100 or 14891; rename it, or give --problem",
            ),
            (
                "f/12100.pas",
                "? is in no known language, and is not a Linux executable",
            ),
            ("f/14891.py.txt", SAVED_AS_TEXT),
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
    assert_discovered(
        "class",
        &[
            ("12100/mina.py", "mina 12100"),
            ("12100/20231234.cpp", "20231234 12100"),
            ("12100/wei/main.py", "wei 12100"),
            ("Gears/mina.py", "mina 14891"),
            ("bj2048/Main.java", "class 2048"),
        ],
    );
    assert_discovered(
        "class --problem 14891",
        &[
            ("mina.py", "mina 14891"),
            ("Wei Li.cpp", "Wei Li 14891"),
            ("jonas/x.py", "jonas 14891"),
            ("main.py", "class 14891"),
            (
                "jo.txt",
                "? is in no known language, and is not a Linux executable",
            ),
            ("input.txt", ""),
        ],
    );
    assert_discovered(
        "class/12100",
        &[
            ("12100/mina.py", "mina 12100"),
            ("12100/main.py", "class 12100"),
        ],
    );
}

#[test]
fn a_personal_repository_has_one_author() {
    let other_site = "? has the number of 14891, but is for another site's problem";
    assert_discovered(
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
            ("SWEA/D3/14891.\u{2005}숫자/숫자.py", other_site),
            ("BOJ_12100_2048_Easy.java", "class 12100"),
        ],
    );
    assert_discovered(
        "class/백준",
        &[("백준/Gold/14891. 톱니바퀴/톱니바퀴.py", "class 14891")],
    );
}

#[test]
fn ids_in_lms_file_names_are_not_mistaken_for_problems() {
    let moodle = [
        (
            "Mina Park_12100_assignsubmission_file/14891.py",
            "Mina Park 14891 12100",
        ),
        (
            "Wei Li_14891_assignsubmission_file_/main.py",
            UNKNOWN_PROBLEM,
        ),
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
            "? is not a program, and its author handed in no program",
        ),
    ];
    assert_discovered("class", &moodle);
    assert_discovered(
        "class/Mina_1_assignsubmission_file",
        &[("Mina_1_assignsubmission_file/2048.py", "Mina 2048 1")],
    );
    assert_discovered(
        "class",
        &[
            (
                "parkmina_LATE_12100_2048_gears-1.py",
                "parkmina 14891 12100 late",
            ),
            ("liwei_14891_12100_Main-1.java", UNKNOWN_PROBLEM),
            ("de_la_cruz_12100_7_14891.py", "de_la_cruz 14891 12100"),
            ("kimjo_5_6_BOJ_12100_2048_Easy.cpp", "kimjo 12100 5"),
        ],
    );
    assert_discovered(
        "class",
        &[
            (
                "hw/Lab 2048 report_mina_p_attempt_2026-03-01-10-00-00_gears.py",
                "mina_p 14891 mina_p",
            ),
            (
                "hw/Lab 2048 report_wei_attempt_2026-03-01-10-00-00_main.py",
                UNKNOWN_PROBLEM,
            ),
        ],
    );
}

#[test]
fn a_pattern_describes_other_naming_schemes() {
    assert_discovered(
        "class --pattern {problem}_{author}.*",
        &[
            ("12100_mina.py", "mina 12100"),
            ("Gears_wei_li.cpp", "wei_li 14891"),
            ("99_jo.py", UNKNOWN_PROBLEM),
            ("main.py", "? does not match --pattern"),
        ],
    );
    assert_discovered(
        "class --pattern hw1-{author}",
        &[("hw1-mina/src/14891.py", "mina 14891")],
    );
    assert_discovered(
        "class --pattern {id}-{author}-*",
        &[("2048-mina-12100.py", "mina 12100 2048")],
    );
    course()
        .run("grade --pattern {autor}")
        .assert_exit(2)
        .assert_printed("did you mean `author`?");
}

#[test]
fn a_dry_run_runs_nothing() {
    let workspace = Workspace::new();
    let marker = workspace.path("ran");
    workspace.submit("mina", "", format!("#!/bin/sh\n: > '{}'", marker.display()));
    let listed = workspace.run("grade --dry-run --no-sandbox");
    listed
        .assert_exit(0)
        .assert_printed("mina    sum      executable  submissions/mina/sum");
    assert!(!marker.exists());
    workspace.write("submissions/mina/notes.py", "");
    workspace
        .run("grade --dry-run")
        .assert_exit(1)
        .assert_printed("1 submission to grade, 1 skipped");
}

#[test]
fn every_attempt_is_graded_and_the_best_or_the_last_counts() {
    needs!();
    let workspace = Workspace::new();
    let wrong = "#!/bin/sh\necho 0";
    for (name, script, age) in [("sum_b", SUM_SCRIPT, 60), ("sum_a", wrong, 0)] {
        let path = format!("submissions/mina/{name}");
        let file = File::open(workspace.write(&path, script).path(&path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age))
            .unwrap();
    }
    let attempt = |time| format!("download/HW_wli_attempt_2026-03-01-10-{time}");
    workspace
        .write(attempt("30-00_sum"), wrong)
        .write(attempt("05-00_sum"), SUM_SCRIPT);
    workspace.write(
        attempt("05-00.txt"),
        "\u{feff}Name: Wei Li (wli)\r\nAssignment: HW\r\n",
    );

    for (flag, verdict) in [("", "AC"), ("--attempt last", "WA")] {
        let graded = workspace.grade(&format!("submissions download {flag}"));
        assert_eq!(graded.submissions().len(), 4);
        graded
            .assert_printed(&format!("mina        {verdict}"))
            .assert_printed(&format!("Wei Li      {verdict}"));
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
        .assert_exit(2)
        .assert_printed("14891/problem.toml:1");
}
