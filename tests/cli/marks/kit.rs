//! `grader kit`.

use std::fs;

use super::*;

/// Every file under `kit/problems/ID`, with its text.
fn kit_files(workspace: &Workspace, id: &str) -> BTreeMap<String, String> {
    let folder = workspace.path(format!("kit/problems/{id}"));
    let paths = walkdir::WalkDir::new(&folder)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        Some((
            path.strip_prefix(&folder).ok()?.to_str()?.to_owned(),
            fs::read_to_string(&path).ok()?,
        ))
    };
    paths.filter_map(read).collect()
}

#[test]
fn a_kit_has_what_the_samples_need_and_nothing_else() {
    let workspace = Workspace::new();
    workspace.write_problem_files(&[
        ("problem.toml", "points = 5 # SECRET\nforbid = ['eval']\n[generate]\nSECRET = '1'"),
        ("statement.md", "# Sum <!-- SECRET\n\nSECRET -->\n\n![plot](img/plot.svg) `<!-- kept -->`\n\n[//]: # (SECRET)\n"),
        ("img/plot.svg", "<svg/>"),
        ("img/unused.svg", "SECRET"),
        ("reference.py", "# SECRET"),
        ("generator.py", "# SECRET"),
        ("solutions/accepted/other.py", "# SECRET"),
        ("notes.txt", "SECRET"),
        ("input.spec", "# SECRET\na: 0..10^6, b: 0..10^6"),
        ("include/python/helper.py", "ONE = 1"),
        ("sample/notes.md", "SECRET"),
        ("sample/data/a.txt", "a"),
        ("sample/cases.toml", "# SECRET\n[[case]]\nname = 'file'\nstdin = '2 2'\nstdout = '4'\nfiles = ['data/a.txt']"),
    ]);
    workspace
        .run("kit kit")
        .assert_exit(0)
        .assert_printed("sum  2 samples")
        .assert_printed("can read the provided files");
    let files = kit_files(&workspace, "sum");
    assert_eq!(
        Vec::from_iter(files.keys()),
        [
            "img/plot.svg",
            "include/python/helper.py",
            "problem.toml",
            "sample/01.in",
            "sample/01.out",
            "sample/cases.toml",
            "sample/data/a.txt",
            "statement.md"
        ]
    );
    assert!(
        files.values().all(|text| !text.contains("SECRET")),
        "{files:#?}"
    );
    assert!(files["statement.md"].contains("<!-- kept -->"));

    workspace.submit("right", "py", RIGHT);
    workspace.submit("wrong", "py", WRONG);
    workspace.submit("forbidden", "py", "print(eval(input().replace(' ', '+')))");
    workspace
        .grade("submissions --problems kit --csv grades.csv")
        .assert_verdict("right", "AC", "")
        .assert_verdict("wrong", "WA", "")
        .assert_verdict("forbidden", "CE", "eval")
        .assert_printed("Only samples were run")
        .assert_not_printed("Score");
    assert_eq!(column(&workspace, "grades.csv", "Total"), ["", "", ""]);
    workspace
        .run("kit kit")
        .assert_exit(2)
        .assert_printed("kit already exists");
}

#[test]
fn a_checker_goes_in_with_a_notice_unless_it_would_bring_the_reference() {
    let workspace = Workspace::new();
    workspace.configure("checker = 'testlib'");
    workspace.write_problem_files(&[
        ("reference.c", &c_program(PRINT_SUM)),
        ("checker.c", "#include \"reference.c\""),
    ]);
    workspace
        .run("kit kit")
        .assert_exit(2)
        .assert_printed("which is a solution or a generator");
    assert!(!workspace.path("kit").exists());

    workspace.remove("problems/sum/checker.c");
    workspace.write(
        "problems/sum/checker.py",
        "import sys; sys.exit(int(open(sys.argv[2]).read() != '3\\n'))",
    );
    workspace
        .run("kit kit")
        .assert_exit(0)
        .assert_printed("the samples need the checker");
    workspace.submit("ann", "py", RIGHT);
    workspace
        .grade("submissions --problems kit")
        .assert_verdict("ann", "AC", "");
}

#[test]
fn a_sample_that_cannot_stand_alone_stops_the_kit() {
    let workspace = Workspace::new();
    workspace.write(
        "problems/sum/sample/cases.toml",
        "[[case]]\nname = 'a'\nstdout = '1'\nfiles = ['../hidden/01.out']",
    );
    workspace
        .run("kit kit")
        .assert_exit(2)
        .assert_printed("which is hidden");
    workspace.remove("problems/sum/sample/cases.toml");
    workspace.remove("problems/sum/sample/01.out");
    std::os::unix::fs::symlink(
        "../hidden/01.out",
        workspace.path("problems/sum/sample/01.out"),
    )
    .unwrap();
    workspace
        .run("kit kit")
        .assert_exit(2)
        .assert_printed("which is hidden");
    workspace.remove("problems/sum/sample/01.out");
    workspace
        .run("kit kit")
        .assert_exit(2)
        .assert_printed("grader regen");
    workspace.remove("problems/sum/sample");
    workspace
        .run("kit kit")
        .assert_exit(2)
        .assert_printed("it has no samples");
}

#[test]
fn a_kattis_package_becomes_a_kit_with_its_comparison() {
    let workspace = Workspace::new();
    for (name, text) in [
        (
            "problem.yaml",
            "name: Half\nvalidator_flags: float_tolerance 0.01",
        ),
        (".timelimit", "3"),
        ("data/sample/1.in", "1\n"),
        ("data/sample/1.ans", "Half 0.5\n"),
        ("data/secret/1.in", "SECRET\n"),
        ("data/secret/1.ans", "SECRET\n"),
    ] {
        workspace.write(format!("problems/half/{name}"), text);
    }
    workspace
        .run("kit kit half")
        .assert_exit(0)
        .assert_printed("the problem has no statement");
    assert_eq!(
        Vec::from_iter(kit_files(&workspace, "half").keys()),
        ["problem.toml", "sample/1.in", "sample/1.out"]
    );
    assert!(!workspace.path("kit/problems/sum").exists());
    workspace.write("submissions/ann/half.py", "print('HALF\\n0.501')");
    workspace
        .grade("submissions --problems kit")
        .assert_verdict("ann", "AC", "");
}
