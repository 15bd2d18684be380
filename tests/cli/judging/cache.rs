//! The cache must repeat only the work that changed, and never cause a wrong result.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::support::*;

/// Grades with a cache that lasts for the whole test.
fn grade_cached(workspace: &Workspace, arguments: &str) -> Finished {
    workspace.grade(&format!("--cache-dir cache {arguments}"))
}

/// Lists `AUTHOR CASE` for each case that was run instead of being read from the cache.
fn uncached_runs(graded: &Finished) -> Vec<String> {
    let mut runs = Vec::new();
    for submission in graded.submissions() {
        let author = submission["author"].as_str().unwrap();
        for case in submission["cases"].as_array().unwrap() {
            if case["cached"] == false {
                runs.push(format!("{author} {}", case["name"].as_str().unwrap()));
            }
        }
    }
    runs
}

fn cache_entries(workspace: &Workspace) -> Vec<PathBuf> {
    let listing = fs::read_dir(workspace.path("cache/grader-entries")).unwrap();
    let paths = listing.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_none()).collect()
}

/// Replaces text without changing the file's size or modification time, so that only its content
/// shows the edit.
fn edit_keeping_metadata(workspace: &Workspace, name: &str, from: &str, to: &str) {
    assert_eq!(from.len(), to.len());
    let modified = workspace.path(name).metadata().unwrap().modified().unwrap();
    workspace.write(name, workspace.read(name).replace(from, to));
    File::open(workspace.path(name))
        .unwrap()
        .set_modified(modified)
        .unwrap();
}

/// Adds the language `x`, whose compiler builds a program that prints the time of its build. A
/// change in the output therefore shows that the source was built again.
fn add_timestamp_compiler(workspace: &Workspace) {
    let compiler = "#!/bin/sh\nprintf '#!/bin/sh\\necho %s' \"$(date +%N)\" > \"$1\" # one";
    workspace.write("bin/stamp", compiler);
    fs::set_permissions(
        workspace.path("bin/stamp"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let recipe =
        "[languages.x]\nextensions = 'x'\nrun = '{program}'\nbuild = 'bin/stamp {program}'\n";
    workspace.write("grader.toml", recipe);
}

#[test]
fn a_cached_report_equals_a_fresh_one() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("right", "c", c_program(PRINT_SUM));
    workspace.submit("twin", "c", c_program(PRINT_SUM));
    workspace.submit("wrong", "c", c_program("puts(\"3 4\");"));
    workspace.submit("typo", "c", c_program("oops"));
    let first = grade_cached(&workspace, "");
    let second = grade_cached(&workspace, "");
    assert_eq!(
        (uncached_runs(&first).len(), uncached_runs(&second).len()),
        (5, 0)
    );
    second.assert_printed("(5 of 5 cases cached)");
    for author in ["right", "wrong", "typo"] {
        let as_fresh = second
            .submission_by(author)
            .to_string()
            .replace("\"cached\":true", "\"cached\":false");
        assert_eq!(first.submission_by(author).to_string(), as_fresh);
    }
    assert_eq!(
        uncached_runs(&grade_cached(&workspace, "--no-cache")).len(),
        5
    );
}

#[test]
fn only_what_changed_is_done_again() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("submissions/mina/sum/sign.h", "#define SIGN +");
    let source = c_program_with("#include \"sign.h\"", r#"printf("%d", a SIGN b);"#);
    workspace.write("submissions/mina/sum/main.c", source);
    workspace.submit("wei", "", SUM_SCRIPT);
    grade_cached(&workspace, "").assert_exit(0);

    edit_keeping_metadata(&workspace, "problems/sum/hidden/01.in", "70001", "70002");
    assert_eq!(
        uncached_runs(grade_cached(&workspace, "").assert_verdict("wei", "WA", "")),
        ["mina hidden/01", "wei hidden/01"]
    );
    edit_keeping_metadata(&workspace, "problems/sum/hidden/01.out", "150003", "150004");
    assert_eq!(
        uncached_runs(grade_cached(&workspace, "").assert_exit(0)),
        ["mina hidden/01", "wei hidden/01"]
    );
    edit_keeping_metadata(&workspace, "submissions/mina/sum/sign.h", "+", "-");
    assert_eq!(
        uncached_runs(grade_cached(&workspace, "").assert_verdict("mina", "WA", "")),
        ["mina sample/01"]
    );
    let all = grade_cached(&workspace, "--all-cases");
    assert!(!uncached_runs(&all).contains(&"mina sample/01".into()));
    assert_eq!(all.submission_by("mina")["cases"][1]["verdict"], "WA");

    workspace.remove("submissions/mina");
    for (manifest, flag) in [
        ("time_limit = 3", ""),
        ("memory_limit = 99", ""),
        ("output_limit = 9", ""),
        ("compare = 'tokens'", ""),
        ("float_tolerance = 0.1", ""),
        ("", "--time-factor 2"),
        ("", "--no-sandbox"),
    ] {
        workspace.configure(manifest);
        assert_eq!(
            uncached_runs(&grade_cached(&workspace, flag)).len(),
            2,
            "{manifest}{flag}"
        );
    }
    assert!(uncached_runs(&grade_cached(&workspace, "")).is_empty());
}

#[test]
fn a_source_is_built_once_for_each_toolchain_and_flags() {
    needs!();
    let workspace = Workspace::new();
    add_timestamp_compiler(&workspace);
    workspace.submit("mina", "x", "same");
    workspace.write("submissions/wei/sum_v2.x", "same");
    let mut sample = 0;
    let mut build_timestamp = || {
        // Changing the sample forces the program to run again.
        sample += 1;
        workspace.write_case("sample/01", sample.to_string(), "x");
        let graded = grade_cached(&workspace, "");
        assert_eq!(
            graded
                .assert_verdict("mina", "WA", "got")
                .submission_by("mina")["reason"],
            graded.submission_by("wei")["reason"]
        );
        graded.submission_by("mina")["reason"].clone()
    };
    let first = build_timestamp();
    assert_eq!(build_timestamp(), first);
    edit_keeping_metadata(&workspace, "bin/stamp", "one", "two");
    let second = build_timestamp();
    assert_ne!(second, first);
    workspace.write(
        "grader.toml",
        workspace.read("grader.toml") + "env = { A = 'b' }",
    );
    let third = build_timestamp();
    assert_ne!(third, second);
    workspace.write(
        "grader.toml",
        workspace
            .read("grader.toml")
            .replace("stamp {program}", "stamp {program} -O"),
    );
    assert_ne!(build_timestamp(), third);
}

#[test]
fn hidden_data_does_not_come_out_of_the_cache() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", "#!/bin/sh\necho 3");
    grade_cached(&workspace, "--reveal").assert_printed("150003");
    grade_cached(&workspace, "")
        .assert_not_printed("150003")
        .assert_not_printed("70001");
    assert!(
        uncached_runs(grade_cached(&workspace, "--reveal").assert_printed("150003")).is_empty()
    );
}

#[test]
fn changing_the_reference_invalidates_its_cached_answers() {
    needs!();
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden/01.out");
    workspace.write(
        "problems/sum/reference",
        SUM_SCRIPT.replace("a + b", "a + b + a / 99 * 0"),
    );
    workspace.submit("mina", "", SUM_SCRIPT);
    grade_cached(&workspace, "").assert_exit(0);
    assert!(uncached_runs(grade_cached(&workspace, "").assert_exit(0)).is_empty());
    edit_keeping_metadata(&workspace, "problems/sum/reference", "* 0", "* 1");
    grade_cached(&workspace, "").assert_verdict("mina", "WA", "");
}

#[test]
fn a_clear_timeout_is_cached_but_a_borderline_one_is_not() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("time_limit = 0.2");
    workspace.submit("near", "c", c_program(&format!("burn(0.22); {PRINT_SUM}")));
    workspace.submit("endless", "c", c_program("for (;;);"));
    grade_cached(&workspace, "")
        .assert_verdict("near", "TLE", "")
        .assert_verdict("endless", "TLE", "");
    assert_eq!(
        uncached_runs(&grade_cached(&workspace, "")),
        ["near sample/01"]
    );
}

#[test]
fn a_compiler_that_was_killed_is_tried_again() {
    needs!();
    let workspace = Workspace::new();
    add_timestamp_compiler(&workspace);
    workspace.write(
        "bin/stamp",
        "#!/bin/sh\necho Killed signal terminated program cc1 >&2; exit 1",
    );
    workspace.submit("mina", "x", "");
    grade_cached(&workspace, "").assert_verdict("mina", "CE", "");
    assert!(cache_entries(&workspace).is_empty());
}

#[test]
fn a_damaged_cache_does_not_change_results() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("mina", "c", c_program(PRINT_SUM));
    grade_cached(&workspace, "").assert_exit(0);
    let corruptions: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.truncate(20),
        |bytes| bytes.clear(),
        |bytes| {
            bytes
                .iter_mut()
                .step_by(97)
                .skip(1)
                .for_each(|byte| *byte ^= 1)
        },
        |bytes| *bytes = bstr::ByteSlice::replace(&bytes[..], "\"AC\"", "\"WA\""),
    ];
    for corrupt in corruptions {
        for path in cache_entries(&workspace) {
            let mut bytes = fs::read(&path).unwrap();
            corrupt(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(
            uncached_runs(grade_cached(&workspace, "").assert_exit(0)).len(),
            2
        );
        assert!(uncached_runs(grade_cached(&workspace, "").assert_exit(0)).is_empty());
    }
    workspace.remove("cache");
    workspace.write("cache", "a file in its place");
    grade_cached(&workspace, "")
        .assert_exit(0)
        .assert_printed("warning: cannot write to the cache in cache");
}

#[test]
fn graders_can_share_a_cache_that_no_program_can_reach() {
    needs!();
    let workspace = Workspace::new();
    for number in 0..30 {
        workspace.write_case(
            &format!("hidden/n{number}"),
            format!("{number} 0"),
            number.to_string(),
        );
    }
    let folder = workspace.path("cache/grader-entries").display().to_string();
    let script = format!(
        "{SUM_SCRIPT}set -- '{folder}'/*; [ $# = 1 ] || echo seen; echo x > '{folder}/planted'; exit 0"
    );
    workspace.submit("mina", "", script);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(grade_cached(&workspace, "").code, 0));
        }
    });
    assert!(uncached_runs(grade_cached(&workspace, "").assert_exit(0)).is_empty());
    assert!(!workspace.path("cache/grader-entries/planted").exists());
    grade_cached(&workspace, "--no-sandbox").assert_verdict("mina", "WA", "");
}

#[test]
fn the_cache_stays_within_its_size_and_can_be_cleared() {
    needs!();
    let workspace = Workspace::new();
    workspace
        .write("grader.toml", "[cache]\nsize_limit = 0.02")
        .write("cache/notes.txt", "mine");
    for author in 0..12 {
        workspace.submit(&author.to_string(), "", format!("{SUM_SCRIPT}# {author}"));
    }
    grade_cached(&workspace, "").assert_exit(0);
    assert_eq!(cache_entries(&workspace).len(), 5);
    workspace
        .run("cache --cache-dir cache")
        .assert_exit(0)
        .assert_printed("cache: 5 entries");
    workspace
        .run("cache --cache-dir cache --clear")
        .assert_exit(0)
        .assert_printed("removed 5 entries");
    assert!(cache_entries(&workspace).is_empty() && workspace.read("cache/notes.txt") == "mine");
}

#[test]
fn the_precompiled_header_changes_no_verdict() {
    needs!("g++");
    let workspace = Workspace::new();
    // Precompiling the default header would take most of this suite's time, so use a small one.
    workspace.write("grader.toml", "[languages.cpp]\nprecompile = 'algorithm'");
    let source = |head: &str| format!("{head}\n{}", c_program(PRINT_SUM));
    let table = [
        ("plain", source("#include <algorithm>"), "AC", ""),
        (
            "twice",
            source("#include <algorithm>\n#include <algorithm>"),
            "AC",
            "",
        ),
        (
            "old",
            source("#include <algorithm>\nvoid f(bool b) { b++; }"),
            "AC",
            "",
        ),
        ("typo", source("#include <algorithm>\noops"), "CE", ""),
        (
            "clash",
            source("namespace std {} using namespace std; int sort; int f() { return sort; }"),
            "AC",
            "",
        ),
        (
            "missing",
            source("int f() { return std::max(1, 2); }"),
            "CE",
            "",
        ),
    ];
    let is_header_cached = || {
        let contains_header = |path: &PathBuf| {
            bstr::ByteSlice::contains_str(&fs::read(path).unwrap()[..], "algorithm.gch")
        };
        cache_entries(&workspace).iter().any(contains_header)
    };
    workspace.submit("first", "cpp", source("#include <algorithm> // alone"));
    grade_cached(&workspace, "--jobs 1").assert_exit(0);
    assert!(!is_header_cached());

    for (author, source, ..) in &table {
        workspace.submit(author, "cpp", source);
    }
    let graded = grade_cached(&workspace, "--jobs 1");
    for (author, _, verdict, reason) in table {
        graded.assert_verdict(author, verdict, reason);
    }
    assert!(is_header_cached());
}
