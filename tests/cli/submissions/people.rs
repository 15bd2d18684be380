//! Who is who: people stay apart or together by their ids.

use std::collections::BTreeSet;

use super::discovery::dry_run_lines;
use crate::support::*;

/// A workspace with the problems `sum` and `add`, and a program at each of the `paths`. The part
/// of a path after `.zip/` goes into that zip.
pub fn workspace_with(paths: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/add/problem.toml", "");
    for path in paths {
        let Some((archive, _)) = path.split_once(".zip/") else {
            workspace.write(path, "print(input())");
            continue;
        };
        let prefix = format!("{archive}.zip/");
        let names = paths.iter().filter_map(|path| path.strip_prefix(&prefix));
        let entries = names.map(|name| (name, "print(input())"));
        workspace.write(format!("{archive}.zip"), zip(entries));
    }
    workspace
}

pub fn warnings(workspace: &Workspace, arguments: &str) -> Vec<String> {
    let listed = workspace.run(&format!("grade --dry-run {arguments}"));
    let lines = listed.stderr.lines();
    let warnings = lines.filter(|line| line.starts_with("warning:"));
    warnings.map(String::from).collect()
}

pub fn authors(workspace: &Workspace, arguments: &str) -> Vec<String> {
    let submissions = workspace
        .grade(&format!("--dry-run {arguments}"))
        .submissions();
    let names: BTreeSet<_> = submissions
        .iter()
        .map(|submission| submission["author"].as_str().unwrap().to_owned())
        .collect();
    names.into_iter().collect()
}

/// Asserts the lines of a dry run, with the words of `paths` in either order. There must be one
/// warning that contains `warning`, or none if that is empty.
#[track_caller]
pub fn assert_people(files: &[&str], paths: &str, lines: &[&str], warning: &str) {
    let workspace = workspace_with(files);
    let reversed: Vec<_> = paths.split(' ').rev().collect();
    for paths in [paths, &reversed.join(" ")] {
        assert_eq!(dry_run_lines(&workspace, paths), lines);
        let warnings = warnings(&workspace, paths);
        assert_eq!(
            warnings.len(),
            usize::from(!warning.is_empty()),
            "{warnings:?}"
        );
        assert!(warnings.concat().contains(warning), "{warnings:?}");
    }
}

#[test]
fn a_canvas_id_decides_across_downloads() {
    let files = [
        "1.zip/kim_32_906_sum.py",
        "1.zip/silva_40_907_sum.py",
        "1.zip/silva_41_908_sum.py",
        "2.zip/kim_33_950_add.py",
        "2.zip/silva_41_951_add.py",
    ];
    let lines = [
        "kim (32) sum 32",
        "kim (33) add 33",
        "silva (40) sum 40",
        "silva (41) add 41",
        "silva (41) sum 41",
    ];
    assert_people(&files, "1.zip 2.zip", &lines, "");
    assert_people(
        &["1/lee_7_906_sum.py", "2/park_7_950_add.py"],
        "1 2",
        &["lee add 7", "lee sum 7"],
        "7 (lee and park)",
    );
}

#[test]
fn a_skipped_file_has_the_same_author_as_a_graded_one() {
    let workspace = workspace_with(&["1/kim_32_906_sum.py", "2/kim_33_950_report.pdf"]);
    let json = workspace.grade("--dry-run 1 2").json();
    assert_eq!(json["submissions"][0]["author"], "kim (32)");
    assert_eq!(json["skipped"][0]["author"], "kim (33)");
}

#[test]
fn nobody_gets_the_name_that_tells_a_namesake_apart() {
    let files = [
        "1/Jo_7_assignsubmission_file/sum.py",
        "1/Jo_8_assignsubmission_file/sum.py",
        "1/Jo (7)_9_assignsubmission_file/sum.py",
    ];
    let lines = ["Jo (7) (7) sum 7", "Jo (7) sum 9", "Jo (8) sum 8"];
    assert_people(&files, "1", &lines, "");
}

#[test]
fn canvas_names_may_be_anonymous_or_all_digits() {
    let files = [
        "1.zip/anon_aB3xZ_905_sum.py",
        "1.zip/LATE_anon_12345_906_sum.py",
    ];
    let lines = ["anon_12345 sum 12345 late", "anon_aB3xZ sum aB3xZ"];
    assert_people(&files, "1.zip", &lines, "");
    assert_people(
        &["1/anon_aB3xZ_905_sum.py", "2/anon_q9Rt2_950_add.py"],
        "1 2",
        &["anon_aB3xZ sum aB3xZ", "anon_q9Rt2 add q9Rt2"],
        "anonymous ids change with each assignment",
    );
    assert_people(
        &["1/20231234_31_905_sum.py", "1/20231235_32_906_sum.py"],
        "1",
        &["20231234 sum 31", "20231235 sum 32"],
        "",
    );
    assert_people(&["mina/2026_10_12_sum.py"], "mina", &["mina sum"], "");
}

#[test]
fn files_that_canvas_gave_a_uuid_still_find_each_other() {
    needs!("python3");
    let uuid = "0b6f6c1e-8d0a-4a57-9c3e-5d1f2a7b9e44";
    let download = zip([
        (
            format!("park_31_905_sum-{uuid}.py"),
            "from plus import plus\nprint(plus(*map(int, input().split())))",
        ),
        (
            format!("park_31_906_plus-{uuid}.py"),
            "def plus(a, b): return a + b",
        ),
    ]);
    Workspace::new()
        .write("1.zip", download)
        .grade("1.zip")
        .assert_exit(0)
        .assert_verdict("park", "AC", "");
}

#[test]
fn a_blackboard_user_name_decides_in_any_language() {
    let workspace = workspace_with(&[
        "1/HW_mpark_poging_2026-03-01-10-00-00_sum.py",
        "1/HW_jberg_poging_2026-03-01-11-00-00_sum.py",
        "2/HW_mpark_시도_2026-03-08-10-00-00_add.py",
    ]);
    workspace.write(
        "2/HW_mpark_시도_2026-03-08-10-00-00.txt",
        "이름: Mina Park (mpark)\r\n",
    );
    assert_eq!(
        dry_run_lines(&workspace, "1 2"),
        [
            "Mina Park add mpark",
            "Mina Park sum mpark",
            "jberg sum jberg"
        ]
    );
    assert!(warnings(&workspace, "1 2").is_empty());
}

#[test]
fn moodle_joins_downloads_by_name_only_where_that_is_safe() {
    let check = |uploads: &[&str], lines: &[&str], warning: &str| {
        let files: Vec<_> = uploads
            .iter()
            .map(|upload| upload.replace(' ', "_assignsubmission_file/") + ".py")
            .collect();
        let files: Vec<_> = files.iter().map(String::as_str).collect();
        assert_people(&files, "1 2", lines, warning);
    };
    check(
        &["1/Jo_7 sum", "1/Ungrouped sum", "2/Jo_70 add"],
        &["Jo add 70", "Jo sum 7", "Ungrouped sum"],
        "",
    );
    check(
        &["1/Jo_7 sum", "1/Jo_8 sum", "2/Jo_70 add"],
        &["Jo (7) sum 7", "Jo (70) add 70", "Jo (8) sum 8"],
        "Jo (7), Jo (70) and Jo (8) were kept apart",
    );
    // This is what the warning above advises.
    check(
        &["1/Jo_7 sum", "1/Jo_8 sum", "2/Jo_8 add"],
        &["Jo (7) sum 7", "Jo (8) add 8", "Jo (8) sum 8"],
        "",
    );
    check(
        &["1/Jo_7 sum", "1/Al_8 sum", "2/Jo_9 sum", "2/Di_10 sum"],
        &["Al sum 8", "Di sum 10", "Jo sum 7", "Jo sum 9"],
        "the same problem under two Moodle ids",
    );
    check(
        &["1/Jo_7 sum", "1/Al_8 sum", "2/Jo_9 sum", "2/Al_10 sum"],
        &["Al sum 10", "Al sum 8", "Jo sum 7", "Jo sum 9"],
        "",
    );
}

#[test]
fn a_name_without_an_id_serves_only_if_it_fits_one_student() {
    assert_people(
        &["1/kim_32_906_sum.py", "mail/kim/add.py"],
        "1 mail",
        &["kim add", "kim sum 32"],
        "",
    );
    assert_people(
        &[
            "1/kim_32_906_sum.py",
            "1/kim_33_907_sum.py",
            "mail/kim/add.py",
        ],
        "1 mail",
        &["kim (32) sum 32", "kim (33) sum 33", "kim add"],
        "as in `kim (32)`",
    );
    assert_people(
        &["all/section A/kim/sum.py", "all/section B/kim/sum.py"],
        "all",
        &["kim sum", "kim sum"],
        "these names appear in two sections",
    );
}

#[test]
fn a_compressed_source_is_not_named_with_its_extension() {
    let workspace = workspace_with(&[
        "in/fay.py.gz",
        "in/gus.py.zip/gus.py",
        "in/ann.c.zip/sum.py",
    ]);
    let json = workspace.grade("--dry-run in --problem sum").json();
    assert_eq!(json["skipped"][0]["author"], "fay");
    assert_eq!(authors(&workspace, "in --problem sum"), ["ann.c", "gus"]);
}

#[test]
fn a_blackboard_user_name_with_an_underscore_is_read_from_a_receipt_or_gets_a_warning() {
    const WARNING: &str = "but it may be longer";
    let workspace = Workspace::new();
    let attempt = |user| format!("submissions/HW_{user}_attempt_2026-03-01-10-00-00");
    workspace.write(attempt("mina_p") + "_sum.py", "print(3)");
    workspace.run("grade --dry-run").assert_printed(&format!(
        "{}_sum.py was taken to be `p`, {WARNING}",
        attempt("mina_p")
    ));

    // One student's receipt shows where the assignment's name ends for all of them.
    workspace.write(attempt("mina_q") + "_sum.py", "print(3)");
    workspace.write(attempt("mina_q") + ".txt", "Name: Mina Qi (mina_q)\n");
    workspace.run("grade --dry-run").assert_not_printed(WARNING);
    assert_eq!(
        dry_run_lines(&workspace, ""),
        ["Mina Qi sum mina_q", "mina_p sum mina_p"]
    );

    workspace.remove("submissions");
    workspace.write(attempt("wei") + "_sum.py", "print(3)");
    workspace.run("grade --dry-run").assert_not_printed(WARNING);
}
