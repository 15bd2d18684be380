//! A class never silently becomes one author, and one person's folders never become a class.

use super::discovery::dry_run_lines;
use super::people::{assert_people, authors, warnings, workspace_with};
use crate::support::*;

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
