//! Who is who: people stay apart or together by their ids, and a class never silently becomes one
//! author.

use std::collections::BTreeSet;

use super::discovery::dry_run_lines;
use crate::support::*;

/// A workspace with the problems `sum` and `add`, and a program at each of the `paths`. The part
/// of a path after `.zip/` goes into that zip.
fn workspace_with(paths: &[&str]) -> Workspace {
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

fn warnings(workspace: &Workspace, arguments: &str) -> Vec<String> {
    let listed = workspace.run(&format!("grade --dry-run {arguments}"));
    let lines = listed.stderr.lines();
    let warnings = lines.filter(|line| line.starts_with("warning:"));
    warnings.map(String::from).collect()
}

fn authors(workspace: &Workspace, arguments: &str) -> Vec<String> {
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
fn assert_people(files: &[&str], paths: &str, lines: &[&str], warning: &str) {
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

/// Writes `template` for ann and for bob, who stand for its `@`.
fn class_of_two(template: &str) -> Workspace {
    let paths = ["ann", "bob"].map(|name| template.replace('@', name));
    workspace_with(&[&paths[0], &paths[1]])
}

#[test]
fn people_are_found_below_the_folders_of_a_class() {
    for (template, arguments) in [
        ("submissions/@/sum.py", "."),
        ("submissions/sum/@.py", "."),
        ("submissions/week1/@/sum.py", ""),
        ("submissions/week1/@/main.py", "--problem sum"),
        ("submissions/week1/@.py", "--problem sum"),
        ("submissions/week1/sum/@.py", ""),
        ("submissions/sum/Section B/@.py", ""),
        ("submissions/hw1.zip/@/sum.py", ""),
        ("c.zip/2026 spring/cs101/week 1/@/sum.py", "c.zip"),
        ("c/week1/@.zip/sum.py", "c"),
        ("c/smith/notes/@_assignsubmission_file/sum.py", "c"),
    ] {
        let workspace = class_of_two(template);
        assert_eq!(authors(&workspace, arguments), ["ann", "bob"], "{template}");
        assert_eq!(warnings(&workspace, arguments), [""; 0], "{template}");
    }
    assert_people(
        &[
            "c/week1/ann/sum.py",
            "c/week1/bob/sum.py",
            "c/week2/ann/add.py",
        ],
        "c c/week1",
        &["ann add", "ann sum", "bob sum"],
        "",
    );
}

#[test]
fn a_class_that_cannot_be_placed_gets_a_pattern_that_works() {
    for (template, arguments) in [
        ("inbox/@_sum.py", "inbox"),
        ("mail/sum-@.py", "mail"),
        ("mail/@_sum.py", "mail/ann_sum.py mail/bob_sum.py"),
        ("mail/@.py", "mail/ann.py mail/bob.py --problem sum"),
        ("mail/hw1_@_sum.py", "mail"),
        ("c.zip/week1/@_sum.py", "c.zip"),
        ("submissions/@_sum.py", "."),
        ("submissions/smith/@/sum.py", ""),
        ("c/algo/@/main.py", "c --problem sum"),
        ("c/algo/sum/@.py", "c"),
        ("c/src/@/sum.py", "c"),
    ] {
        let workspace = class_of_two(template);
        let warnings = warnings(&workspace, arguments);
        assert_eq!(warnings.len(), 1, "{template}: {warnings:?}");
        let (_, advice) = warnings[0].split_once("--pattern '").expect(template);
        let (pattern, _) = advice.split_once('\'').unwrap();
        let arguments = format!("{arguments} --pattern {pattern}");
        assert_eq!(
            dry_run_lines(&workspace, &arguments),
            ["ann sum", "bob sum"],
            "{template}: {pattern}"
        );
    }
}

#[test]
fn other_signs_of_a_class_are_reported_too() {
    for (files, arguments) in [
        (["mail/ann_2026_1_sum.py", "mail/bob_2026_1_sum.py"], "mail"),
        (["inbox/sum.py", "inbox/sum (1).py"], "inbox"),
        (["mail/student1_sum.py", "mail/student2_sum.py"], "mail"),
        (["mail/20231234_sum.py", "mail/20231235_sum.py"], "mail"),
        (["ann/hw1/sum.py", "bob/hw1/sum.py"], "ann/hw1 bob/hw1"),
        (
            [
                "mail/hw_sum_ann_2026-03-01-10-00-00_a.py",
                "mail/hw_sum_bob_2026-03-01-10-00-00_a.py",
            ],
            "mail",
        ),
    ] {
        let warnings = warnings(&workspace_with(&files), arguments).concat();
        assert!(warnings.contains("taken for one author"), "{files:?}");
    }
}

#[test]
fn one_persons_attempts_raise_no_doubt() {
    let attempts = [
        "submissions/mina/sum.py",
        "submissions/mina/sum_v2.py",
        "submissions/mina/sum (1).py",
        "submissions/mina/sum_zigzag.py",
        "submissions/mina/sum_spiral.py",
        "submissions/mina/brute_force_sum.py",
    ];
    for (files, arguments) in [
        (&attempts[..], ""),
        (&attempts, "."),
        (&attempts, "submissions/mina"),
        (
            &["mina/sum.py", "mina/sum_mitm.py", "mina/sum_kadane.py"],
            "mina",
        ),
        (&["mina/sum_slow.py", "mina/fast_sum.py"], "mina"),
        (&["c/mina/old/sum.py", "c/mina/try2/sum.py"], "c"),
        (
            &[
                "c/mina/laptop/sum.py",
                "c/mina/desktop/sum.py",
                "c/wei/sum.py",
            ],
            "c",
        ),
        (
            &[
                "hub/백준/Gold/sum/sum.py",
                "hub/Python/백준/Silver/sum/sum.py",
            ],
            "hub",
        ),
        (
            &[
                "submission/foo_sum.py",
                "submission/bar_sum.py",
                "results/log",
            ],
            "submission",
        ),
    ] {
        let workspace = workspace_with(files);
        assert!(!authors(&workspace, arguments).is_empty());
        assert_eq!(warnings(&workspace, arguments), [""; 0], "{files:?}");
    }
}

/// A workspace with a program at each path that `template` gives when its `@` is one of `names`.
fn workspace_from(templates: &[(&str, &str)]) -> Workspace {
    let paths: Vec<_> = templates
        .iter()
        .flat_map(|(template, names)| names.split(',').map(|name| template.replace('@', name)))
        .collect();
    workspace_with(&paths.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn a_class_is_doubted_whatever_lies_beside_it() {
    let placed = ("in/@/sum.py", "eve,fay,gus");
    for (templates, subject) in [
        (&[("in/sum@.py", ",_ann,_bob")][..], "`in` was"),
        (&[("in/0@_sum.py", "1,2,3,4")], "`in` was"),
        (&[("in/sum@.py", ", (1), (2), (3)")], "`in` was"),
        (&[placed, ("in/red/@/sum.py", "ann,bob")], "`red` was"),
        (&[placed, ("in/red/@_sum.py", "ann,bob")], "`red` was"),
        (&[placed, ("in/late/sum_@.py", "cy,dee")], "`late` was"),
        (
            &[placed, ("in/@/sum.py", "red/ann,red/bob,blue/cy,blue/dee")],
            "blue and red were",
        ),
    ] {
        let warnings = warnings(&workspace_from(templates), "in").concat();
        assert!(warnings.contains(subject), "{templates:?}: {warnings}");
        // No pattern fits these, or it would drop the people who are placed.
        assert!(warnings.contains("give each person a folder"), "{warnings}");
    }
}

#[test]
fn a_folder_of_people_is_placed_beside_others() {
    let week = ("in/hw1/@/sum.py", "ann,bob");
    for templates in [
        &[week, ("in/recursion/@/sum.py", "ann,bob")][..],
        &[week, ("in/graphs/@/add.py", "ann")],
        &[week, ("in/hw2/@.py", "ann/sum,bob/add")],
        &[("in/@/sum.py", "ann,extension/ann,extension/bob")],
    ] {
        let workspace = workspace_from(templates);
        assert_eq!(authors(&workspace, "in"), ["ann", "bob"], "{templates:?}");
        assert_eq!(warnings(&workspace, "in"), [""; 0], "{templates:?}");
    }
    for names in ["ann,bob", "01,02"] {
        let workspace = workspace_from(&[("submissions/red/@/sum.py", names)]);
        assert_eq!(authors(&workspace, "submissions/red").join(","), names);
    }
}

#[test]
fn one_persons_folders_stay_one_author() {
    let topics = "addition/sum,largest/add";
    let weeks = "week1/sum,week2/add";
    let ann = "submissions/ann";
    for (template, names, arguments, author) in [
        ("ann/hw1/@.py", topics, "ann", "ann"),
        ("submissions/hw1.zip/hw1/@.py", topics, "", "hw1"),
        ("me/chapter1/@.py", topics, "me", "me"),
        ("me/@.py", weeks, "me", "me"),
        ("me/sum@.py", ", (1), (2)", "me", "me"),
        ("submissions/@.py", "tiny_sum,huge_add", "", "submissions"),
        ("submissions/ann/@.py", weeks, ann, "ann"),
        ("submissions/ann/@.py", topics, ann, "ann"),
        ("submissions/ann/@/sum.py", "week1,week2,old", ann, "ann"),
        (
            "submissions/ann/@/main.py",
            "old,new",
            "submissions/ann --problem sum",
            "ann",
        ),
    ] {
        let workspace = workspace_from(&[(template, names)]);
        assert_eq!(
            authors(&workspace, arguments),
            [author],
            "{template} {names}"
        );
        assert_eq!(
            warnings(&workspace, arguments),
            [""; 0],
            "{template} {names}"
        );
    }
    let files = ["ann/hw1/sum.py", "bob/hw1/sum.py"];
    assert_people(&files, "ann bob", &["ann sum", "bob sum"], "");
}

#[test]
fn the_advice_for_one_persons_programs_ends_the_doubt() {
    assert_people(
        &[
            "submissions/ann/attic/sum.py",
            "submissions/ann/cellar/sum.py",
        ],
        "submissions",
        &["ann sum", "ann sum"],
        "in one folder and name them sum_v1, sum_v2",
    );
    for folder in ["submissions", "submissions/ann", "me"] {
        let workspace = workspace_from(&[(&format!("{folder}/sum_v@.py"), "1,2,3,4,5")]);
        assert_eq!(warnings(&workspace, folder), [""; 0], "{folder}");
    }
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
