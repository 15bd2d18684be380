//! The round trip for each platform: its download and its sheet in, and what its importer makes of
//! the files that come out.

use std::fs;

use super::importers::Effect::{Erase, Excuse, Keep, Set};
use super::importers::*;
use super::*;

const UPLOAD_FLAGS: &str =
    "download.zip --roster roster.csv --sheet marked.csv --feedback feedback.zip";

fn feedback_zip(workspace: &Workspace) -> Vec<u8> {
    fs::read(workspace.path("feedback.zip")).unwrap()
}

#[test]
fn moodle_gets_scaled_marks_comments_and_a_page_for_each_student() {
    let workspace = Workspace::new();
    let markup = "print('<script>alert(1)</script>')\n";
    write_moodle_download(
        &workspace,
        &[
            ("Ann Lee_31", RIGHT),
            ("Bob_van Ray_32", WRONG),
            ("Cy Diaz_33", markup),
        ],
    );
    let sheet = worksheet(&[
        (32, "Bob_van Ray", "-"),
        (31, "Ann Lee", "-"),
        (33, "Cy Diaz", "-"),
        (34, "Dee Fox", "-"),
    ]);
    workspace.write("roster.csv", sheet.replacen(",-,\n", ",-,<p>Seen</p>\n", 1));

    workspace
        .run(&format!("grade {UPLOAD_FLAGS}"))
        .assert_exit(1)
        .assert_printed("4 marks for sum in `Grade`, scaled from 100 to 20");
    let imported = moodle_worksheet(&workspace.read("marked.csv"));
    assert_eq!(
        Vec::from_iter(imported.values().map(|(effect, _)| effect)),
        [&Set(20.0), &Set(0.0), &Set(0.0), &Set(0.0)]
    );
    assert_eq!(
        imported[&32].1,
        "<p>Seen</p><p>Automatic marking:<br>sum: 0 of 100 (WA). It fails hidden/01.<br>Scaled, your mark is 0 of 20.</p>"
    );
    assert!(
        imported[&31]
            .1
            .ends_with("100 of 100 (AC).<br>Scaled, your mark is 20 of 20.</p>")
    );
    assert!(imported[&33].1.contains("&lt;script>") && !imported[&33].1.contains("<script"));
    assert!(imported[&34].1.contains("nothing handed in"));

    let pages = moodle_feedback(&feedback_zip(&workspace));
    let names = BTreeMap::from([
        (31, "Ann Lee"),
        (32, "van Ray"),
        (33, "Cy Diaz"),
        (34, "Dee Fox"),
    ]);
    assert!(pages.keys().eq(names.keys()));
    for (owner, page) in &pages {
        for (participant, name) in &names {
            assert_eq!(
                page.contains(name),
                participant == owner,
                "{name} in {owner}"
            );
        }
        assert!(!page.contains("150003"));
    }
}

#[test]
fn merge_fills_the_same_sheet_and_a_second_pass_changes_nothing() {
    let workspace = Workspace::new();
    write_moodle_download(&workspace, &[("Ann Lee_31", RIGHT), ("Bob Ray_32", WRONG)]);
    workspace.write(
        "roster.csv",
        worksheet(&[(31, "Ann Lee", "-"), (32, "Bob Ray", "-")]),
    );
    workspace
        .run(&format!("grade {UPLOAD_FLAGS}"))
        .assert_exit(1);
    for shard in 1..=2 {
        workspace.run(&format!(
            "grade download.zip --shard {shard}/2 --json {shard}.json"
        ));
    }
    workspace
        .run("merge 1.json 2.json --roster roster.csv --sheet merged.csv --feedback feedback.zip")
        .assert_exit(1);
    assert_eq!(workspace.read("merged.csv"), workspace.read("marked.csv"));
    assert_eq!(moodle_feedback(&feedback_zip(&workspace)).len(), 2);

    workspace
        .run("merge 1.json 2.json --roster marked.csv --sheet again.csv")
        .assert_not_printed("replaces marks");
    assert_eq!(workspace.read("again.csv"), workspace.read("marked.csv"));
    workspace
        .run("grade download.zip --shard 1/2 --roster roster.csv")
        .assert_exit(2);
}

#[test]
fn a_moodle_group_shares_its_mark_and_gets_one_page_under_the_groups_number() {
    let workspace = Workspace::new();
    // The group's number is also that of a participant who is in another group. Moodle takes the
    // columns in any order.
    write_moodle_download(&workspace, &[("Red_33", RIGHT)]);
    workspace.write(
        "roster.csv",
        "Full name,Identifier,Group,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments
Ann Lee,Participant 31,Red,,10,-,-,
Bob Ray,Participant 32,Red,,10,-,-,
Cy Diaz,Participant 33,Blue,,10,-,-,
",
    );
    workspace
        .run(&format!("grade {UPLOAD_FLAGS}"))
        .assert_exit(0);
    assert_eq!(column(&workspace, "marked.csv", "Grade"), ["10", "10", "0"]);
    let pages = moodle_feedback(&feedback_zip(&workspace));
    assert_eq!(Vec::from_iter(pages.keys()), [&33]);
    assert!(pages[&33].contains("Feedback for Red") && !pages[&33].contains("Ann Lee"));
}

#[test]
fn a_translated_worksheet_needs_its_column_and_keeps_its_decimal_comma() {
    let workspace = Workspace::new();
    write_moodle_download(&workspace, &[("Ann Lee_31", RIGHT)]);
    let sheet = "ID;Vollständiger Name;E-Mail-Adresse;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\r\nTeilnehmer/in31;Ann Lee;ann@example.edu;;7,50;-;-\r\n";
    workspace.write("roster.csv", sheet);
    workspace
        .run(&format!("grade {UPLOAD_FLAGS}"))
        .assert_exit(2)
        .assert_printed("--column");
    workspace
        .run(&format!("grade {UPLOAD_FLAGS} --column bewertung"))
        .assert_exit(0);
    assert_eq!(workspace.read("marked.csv"), sheet.replace(";;", ";7,5;"));
}

#[test]
fn canvas_keeps_excuses_other_columns_and_marks_that_are_not_final() {
    let workspace = Workspace::new();
    let files = [
        ("leeann_7_901_sum.py", RIGHT),
        ("raybob_LATE_8_902_sum-1.py", WRONG),
        ("diazcy_9_903_sum.py", RIGHT),
        ("foxdee_10_904_sum.rar", "Rar!"),
    ];
    workspace.write("download.zip", zip(files));
    let sheet = "Student,ID,SIS User ID,Section,Quiz (41),Sum (42),Current Score
    Points Possible,,,,5.00,8.00,(read only)
\"Lee, Ann\",7,0071,A,4.00,,80
\"Ray, Bob\",8,0072,A,,3.00,
\"Diaz, Cy\",9,0073,A,1.00,EX,20
\"Fox, Dee\",10,0074,A,,6.50,
\"Gil, Eve\",11,0075,A,,,
\"Student, Test\",99,,A,,,
";
    workspace.write("roster.csv", sheet);
    workspace
        .run(&format!("grade {UPLOAD_FLAGS}"))
        .assert_exit(2)
        .assert_printed("`Quiz (41)`, `Sum (42)`");
    workspace
        .run(&format!("grade {UPLOAD_FLAGS} --column Sum"))
        .assert_exit(1)
        .assert_printed("Ray, Bob (was 3.00)")
        .assert_printed("delete those columns before the upload")
        .assert_printed("not final: Fox, Dee");

    let marked = workspace.read("marked.csv");
    assert_eq!(
        Vec::from_iter(canvas_gradebook(&marked, 42).into_values()),
        [Set(8.0), Set(0.0), Excuse, Set(6.5), Set(0.0), Erase]
    );
    assert_eq!(canvas_gradebook(&marked, 41), canvas_gradebook(sheet, 41));
    assert_eq!(canvas_gradebook(&marked, 41)[&8], Erase);
    let files = canvas_feedback(&feedback_zip(&workspace));
    assert_eq!(
        Vec::from_iter(files.keys().copied()),
        [(7, 901), (8, 902), (9, 903), (10, 904)]
    );
    assert!(
        files[&(8, 902)].starts_with("Feedback for Ray, Bob\n") && files[&(8, 902)].contains("WA")
    );
}

#[test]
fn blackboard_gets_its_sheet_back_in_utf_16() {
    let workspace = Workspace::new();
    let files = [
        ("HW 1_alee_attempt_2026-03-01-10-00-00_sum.py", RIGHT),
        ("HW 1_bray_attempt_2026-03-01-11-00-00_sum.py", WRONG),
        ("HW 1_cdiaz_attempt_2026-03-01-11-00-00_sum.7z", "7z"),
    ];
    workspace.write("download.zip", zip(files));
    let sheet = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 50 Score] |76\"\t\"HW 1 [Total Pts: 1,000 Score] |77\"\t\"Feedback to Learner\"
\"Lee\"\t\"Ann\"\t\"alee\"\t\"\"\t\"Needs Grading\"\t\"\"
\"Ray\"\t\"Bob\"\t\"bray\"\t\"\"\t\"Needs Grading\"\t\"\"
\"Díaz\"\t\"Cy\"\t\"cdiaz\"\t\"\"\t\"Needs Grading\"\t\"\"
";
    workspace.write(
        "roster.xls",
        Vec::from_iter(sheet.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    workspace
        .run("grade download.zip --roster roster.xls --sheet marked.xls --feedback feedback.zip")
        .assert_exit(1)
        .assert_not_printed("replaces marks");

    let imported = blackboard_sheet(&fs::read(workspace.path("marked.xls")).unwrap(), 77);
    assert_eq!(
        Vec::from_iter(imported.values().map(|(effect, _)| effect)),
        [&Set(1000.0), &Set(0.0), &Keep]
    );
    assert!(imported["bray"].1.contains("It fails hidden/01"));
    assert_eq!(
        Vec::from_iter(files_of(&feedback_zip(&workspace)).into_keys()),
        ["Ann Lee.html", "Bob Ray.html", "Cy Díaz.html"]
    );
}

#[test]
fn no_report_replaces_the_roster_or_a_download() {
    let workspace = Workspace::new();
    write_moodle_download(&workspace, &[("Ann Lee_31", RIGHT)]);
    let sheet = worksheet(&[(31, "Ann Lee", "-")]);
    workspace.write("roster.csv", &sheet);
    std::os::unix::fs::symlink("roster.csv", workspace.path("link.csv")).unwrap();
    let download = fs::read(workspace.path("download.zip")).unwrap();
    for flags in [
        "--sheet roster.csv",
        "--sheet link.csv",
        "--csv ./roster.csv",
        "--json roster.csv",
        "--feedback download.zip",
        "--sheet download.zip",
    ] {
        workspace
            .run(&format!("grade download.zip --roster roster.csv {flags}"))
            .assert_exit(2)
            .assert_printed("would write over");
    }
    assert_eq!(workspace.read("roster.csv"), sheet);
    assert_eq!(fs::read(workspace.path("download.zip")).unwrap(), download);
}

#[test]
fn a_run_that_fails_leaves_the_earlier_marks() {
    let workspace = Workspace::new();
    write_moodle_download(&workspace, &[("Ann Lee_31", RIGHT)]);
    workspace.write(
        "roster.csv",
        worksheet(&[(31, "Ann Lee", "-"), (32, "Bob Ray", "-")]),
    );
    workspace
        .run(&format!("grade {UPLOAD_FLAGS}"))
        .assert_exit(0);
    let (marked, feedback) = (workspace.read("marked.csv"), feedback_zip(&workspace));

    workspace
        .run(&format!(
            "grade {}",
            UPLOAD_FLAGS.replace("download", "mistyped")
        ))
        .assert_exit(2);
    assert_eq!(
        (workspace.read("marked.csv"), feedback_zip(&workspace)),
        (marked.clone(), feedback)
    );

    workspace.configure("time_limit = ");
    workspace
        .run(&format!("grade {UPLOAD_FLAGS}"))
        .assert_exit(2)
        .assert_printed("marked.csv is not written");
    assert_eq!(workspace.read("marked.csv"), marked);

    // A checker that crashes gives a judge error, and leaves the highest score known.
    workspace.configure("checker = 'testlib'");
    workspace.write("problems/sum/checker.py", "import os; os.abort()");
    workspace
        .run(&format!("grade {UPLOAD_FLAGS}"))
        .assert_exit(2);
    assert_eq!(column(&workspace, "marked.csv", "Grade"), ["", "0"]);
    assert_eq!(workspace.read("marked.previous.csv"), marked);
}
