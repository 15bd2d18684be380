//! Zipped downloads of a class's work, which may contain students' own zips.

use bstr::ByteSlice;

use super::discovery::{course, dry_run_lines};
use crate::support::*;

#[test]
fn a_download_is_graded_through_the_zips_in_it() {
    needs!("python3");
    let workspace = Workspace::new();
    let project = zip([
        ("sum/main.py", "from calc import add\nprint(add(input()))"),
        (
            "sum\\calc.py",
            "def add(text): return sum(map(int, text.split()))",
        ),
        ("__MACOSX/sum/._main.py", "\0\u{5}"),
        ("sum/.DS_Store", ""),
    ]);
    let download = zip([
        ("Mina Park_31_assignsubmission_file/work.zip", &project[..]),
        ("Wei Li_32_assignsubmission_file/sum", b"#!/bin/sh\necho 0"),
    ]);
    workspace
        .write("download.zip", &download)
        .write("submissions/week 1.ZIP", &download);
    workspace.write(
        "submissions/expected.toml",
        "'week 1.ZIP/Wei Li_32_assignsubmission_file/sum' = 'WA'",
    );

    let graded = workspace.grade("download.zip");
    let mina = graded
        .assert_exit(1)
        .assert_verdict("Wei Li", "WA", "")
        .assert_verdict("Mina Park", "AC", "")
        .submission_by("Mina Park");
    assert_eq!(
        mina["path"],
        "download.zip/Mina Park_31_assignsubmission_file/work.zip/sum"
    );
    assert_eq!(mina["author_id"], "31");
    workspace
        .grade("")
        .assert_exit(0)
        .assert_verdict("Mina Park", "AC", "")
        .assert_not_printed("warning:");
}

#[test]
fn a_zip_is_treated_like_the_folder_that_was_zipped() {
    let workspace = course();
    let two_authors_under = |top_folder: &str| {
        zip(["mina", "wei"].map(|author| (format!("{top_folder}{author}/12100.py"), "print()")))
    };
    for top_folder in ["", "Section B/"] {
        workspace.write("class.zip", two_authors_under(top_folder));
        assert_eq!(
            dry_run_lines(&workspace, "class.zip"),
            ["mina 12100", "wei 12100"]
        );
    }
    workspace.write(
        "class.zip",
        zip(["mina", "wei"].map(|author| (format!("hw/{author}.py"), "print()"))),
    );
    assert_eq!(
        dry_run_lines(&workspace, "class.zip --problem 2048"),
        ["mina 2048", "wei 2048"]
    );
    workspace.write("submissions/jonas.zip", zip([("homework/gears.py", "")]));
    assert_eq!(dry_run_lines(&workspace, ""), ["jonas 14891"]);

    // Names in a legacy encoding cannot be read, but must remain distinct.
    let legacy = two_authors_under("")
        .replace("mina/", b"\xc8\xab\xb1\xe6/")
        .replace("wei/", b"\xb1\xe8\xc3/");
    workspace.write("class.zip", legacy);
    let authors = dry_run_lines(&workspace, "class.zip");
    assert!(
        authors.len() == 2 && authors[0] != authors[1],
        "{authors:?}"
    );
}

#[test]
fn an_oversized_or_damaged_zip_is_skipped_and_the_rest_are_graded() {
    needs!();
    let workspace = Workspace::new();
    let blank = vec![b' '; 15 << 20];
    let nested = (0..4).fold(zip([("sum", SUM_SCRIPT)]), |inner, _| {
        zip([("more.zip", inner)])
    });
    let mut understated = zip([("sum.py", &blank)]);
    let size_in_directory = understated.rfind(b"PK\x01\x02").unwrap() + 24;
    understated[size_in_directory..][..4].copy_from_slice(&9_u32.to_le_bytes());
    let escaping = format!("{}/escaped.py", workspace.path("").display());
    let table = [
        (
            "bomb",
            zip((0..9).map(|number| (format!("sum{number}.py"), &blank))),
            "the limit of 128 MiB",
        ),
        (
            "large",
            zip([("sum.py", blank.repeat(2))]),
            "larger than 16 MiB",
        ),
        (
            "many",
            zip((0..20_001).map(|number| (number, ""))),
            "more than 20000 entries",
        ),
        ("nested", nested, "inside 4 other archives"),
        (
            "deep",
            zip([("d/".repeat(40) + "sum", SUM_SCRIPT)]),
            "32 folders deep",
        ),
        (
            "up",
            zip([("../../sum.py", "")]),
            "leads out of its archive",
        ),
        (
            "absolute",
            zip([(escaping, "")]),
            "leads out of its archive",
        ),
        ("empty", zip([("__MACOSX/._a", "")]), "holds no files"),
        (
            "cut",
            zip([("sum", SUM_SCRIPT)])[..40].to_vec(),
            "cannot be unpacked",
        ),
        ("understated", understated, "cannot be unpacked"),
    ];
    let entries = table
        .iter()
        .map(|(name, zip, _)| (format!("{name}.zip"), &zip[..]));
    workspace.write(
        "class.zip",
        zip(entries.chain([("mina/sum".into(), SUM_SCRIPT.as_bytes())])),
    );

    let graded = workspace.grade("class.zip");
    assert_eq!(
        graded
            .assert_exit(1)
            .assert_verdict("mina", "AC", "")
            .submissions()
            .len(),
        1
    );
    let skipped = graded.json()["skipped"].as_array().unwrap().clone();
    assert_eq!(skipped.len(), table.len(), "{skipped:#?}");
    for (name, _, reason) in table {
        let text = |entry: &serde_json::Value, field| entry[field].as_str().unwrap().to_owned();
        let found = skipped
            .iter()
            .find(|entry| text(entry, "path").starts_with(&format!("class.zip/{name}.zip")));
        assert!(
            found.is_some_and(
                |entry| text(entry, "reason").contains(reason) && entry["author"] == name
            ),
            "{name}: {skipped:#?}"
        );
    }
    assert!(!workspace.path("escaped.py").exists());
    assert_eq!(workspace.path("tmp").read_dir().unwrap().count(), 0);

    workspace.write("class.zip", "<html>Please log in</html>");
    workspace
        .run("grade class.zip")
        .assert_exit(2)
        .assert_printed("class.zip cannot be unpacked");
}
