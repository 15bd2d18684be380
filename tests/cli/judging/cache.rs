//! The cache: only what changed is done again, and no result is ever wrong because of it.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::*;

fn grade(workspace: &Workspace, arguments: &str) -> Finished {
    workspace.grade(&format!("--cache-dir cache {arguments}"))
}

/// "AUTHOR CASE" for each case that was really run.
fn fresh(graded: &Finished) -> Vec<String> {
    let of = |submission: Value| {
        let cases = submission["cases"].as_array().unwrap().iter();
        let name =
            |case: &Value| format!("{} {}", submission["author"], case["name"]).replace('"', "");
        cases
            .filter(|case| case["cached"] == false)
            .map(name)
            .collect::<Vec<_>>()
    };
    graded.submissions().into_iter().flat_map(of).collect()
}

fn entries(workspace: &Workspace) -> Vec<PathBuf> {
    let listing = fs::read_dir(workspace.path("cache/grader-entries")).unwrap();
    let paths = listing.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_none()).collect()
}

/// Keeps the file's size and time.
fn edit_unseen(workspace: &Workspace, name: &str, from: &str, to: &str) {
    assert_eq!(from.len(), to.len());
    let saved = workspace.path(name).metadata().unwrap().modified().unwrap();
    workspace.write(name, workspace.read(name).replace(from, to));
    File::open(workspace.path(name))
        .unwrap()
        .set_modified(saved)
        .unwrap();
}

/// A language whose every build gives a program that prints another number.
fn with_stamping_compiler(workspace: &Workspace) {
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
fn a_cached_report_reads_like_a_fresh_one() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("right", "c", c(ANSWER));
    workspace.submit("twin", "c", c(ANSWER));
    workspace.submit("wrong", "c", c("puts(\"3 4\");"));
    workspace.submit("typo", "c", c("oops"));
    let [first, second] = [(); 2].map(|()| grade(&workspace, ""));
    assert_eq!((fresh(&first).len(), fresh(&second).len()), (5, 0));
    second.said("(5 of 5 cases cached)");
    for author in ["right", "wrong", "typo"] {
        let as_fresh = second
            .by(author)
            .to_string()
            .replace("\"cached\":true", "\"cached\":false");
        assert_eq!(first.by(author).to_string(), as_fresh);
    }
    assert_eq!(fresh(&grade(&workspace, "--no-cache")).len(), 5);
}

#[test]
fn only_what_changed_is_done_again() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("submissions/mina/sum/sign.h", "#define SIGN +");
    let source = c_with("#include \"sign.h\"", r#"printf("%d", a SIGN b);"#);
    workspace.write("submissions/mina/sum/main.c", source);
    workspace.submit("wei", "", SCRIPT);
    grade(&workspace, "").exited(0);

    edit_unseen(&workspace, "problems/sum/hidden/01.in", "70001", "70002");
    assert_eq!(
        fresh(grade(&workspace, "").gave("wei", "WA", "")),
        ["mina hidden/01", "wei hidden/01"]
    );
    edit_unseen(&workspace, "problems/sum/hidden/01.out", "150003", "150004");
    assert_eq!(
        fresh(grade(&workspace, "").exited(0)),
        ["mina hidden/01", "wei hidden/01"]
    );
    edit_unseen(&workspace, "submissions/mina/sum/sign.h", "+", "-");
    assert_eq!(
        fresh(grade(&workspace, "").gave("mina", "WA", "")),
        ["mina sample/01"]
    );
    let all = grade(&workspace, "--all-cases");
    assert!(!fresh(&all).contains(&"mina sample/01".into()));
    assert_eq!(all.by("mina")["cases"][1]["verdict"], "WA");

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
        assert_eq!(fresh(&grade(&workspace, flag)).len(), 2, "{manifest}{flag}");
    }
    assert!(fresh(&grade(&workspace, "")).is_empty());
}

#[test]
fn a_source_is_built_once_for_each_toolchain_and_flags() {
    needs!();
    let workspace = Workspace::new();
    with_stamping_compiler(&workspace);
    workspace.submit("mina", "x", "same");
    workspace.write("submissions/wei/sum_v2.x", "same");
    let mut sample = 0;
    let mut stamp = || {
        // A new sample, so that the program has to run.
        sample += 1;
        workspace.case("sample/01", sample.to_string(), "x");
        let graded = grade(&workspace, "");
        assert_eq!(
            graded.gave("mina", "WA", "got").by("mina")["reason"],
            graded.by("wei")["reason"]
        );
        graded.by("mina")["reason"].clone()
    };
    let first = stamp();
    assert_eq!(stamp(), first);
    edit_unseen(&workspace, "bin/stamp", "one", "two");
    let second = stamp();
    assert_ne!(second, first);
    workspace.write(
        "grader.toml",
        workspace.read("grader.toml") + "env = { A = 'b' }",
    );
    let third = stamp();
    assert_ne!(third, second);
    workspace.write(
        "grader.toml",
        workspace
            .read("grader.toml")
            .replace("stamp {program}", "stamp {program} -O"),
    );
    assert_ne!(stamp(), third);
}

#[test]
fn hidden_data_does_not_come_out_of_the_cache() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", "#!/bin/sh\necho 3");
    grade(&workspace, "--reveal").said("150003");
    grade(&workspace, "")
        .never_said("150003")
        .never_said("70001");
    assert!(fresh(grade(&workspace, "--reveal").said("150003")).is_empty());
}

#[test]
fn answers_from_a_reference_follow_that_reference() {
    needs!();
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden/01.out");
    workspace.write(
        "problems/sum/reference",
        SCRIPT.replace("a + b", "a + b + a / 99 * 0"),
    );
    workspace.submit("mina", "", SCRIPT);
    grade(&workspace, "").exited(0);
    assert!(fresh(grade(&workspace, "").exited(0)).is_empty());
    edit_unseen(&workspace, "problems/sum/reference", "* 0", "* 1");
    grade(&workspace, "").gave("mina", "WA", "");
}

#[test]
fn a_doubtful_time_out_is_not_kept_and_a_clear_one_is() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("time_limit = 0.2");
    workspace.submit("near", "c", c(&format!("burn(0.22); {ANSWER}")));
    workspace.submit("endless", "c", c("for (;;);"));
    grade(&workspace, "")
        .gave("near", "TLE", "")
        .gave("endless", "TLE", "");
    assert_eq!(fresh(&grade(&workspace, "")), ["near sample/01"]);
}

#[test]
fn a_compiler_that_was_killed_is_tried_again() {
    needs!();
    let workspace = Workspace::new();
    with_stamping_compiler(&workspace);
    workspace.write(
        "bin/stamp",
        "#!/bin/sh\necho Killed signal terminated program cc1 >&2; exit 1",
    );
    workspace.submit("mina", "x", "");
    grade(&workspace, "").gave("mina", "CE", "");
    assert!(entries(&workspace).is_empty());
}

#[test]
fn damage_costs_only_time() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("mina", "c", c(ANSWER));
    grade(&workspace, "").exited(0);
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.truncate(20),
        |bytes| bytes.clear(),
        |bytes| bytes.iter_mut().step_by(97).skip(1).for_each(|it| *it ^= 1),
        |bytes| *bytes = bstr::ByteSlice::replace(&bytes[..], "\"AC\"", "\"WA\""),
    ];
    for damage in damages {
        for path in entries(&workspace) {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(fresh(grade(&workspace, "").exited(0)).len(), 2);
        assert!(fresh(grade(&workspace, "").exited(0)).is_empty());
    }
    workspace.remove("cache");
    workspace.write("cache", "a file in its place");
    grade(&workspace, "")
        .exited(0)
        .said("warning: cannot write to the cache in cache");
}

#[test]
fn graders_can_share_a_cache_that_no_program_can_reach() {
    needs!();
    let workspace = Workspace::new();
    (0..30)
        .for_each(|it| workspace.case(&format!("hidden/n{it}"), format!("{it} 0"), it.to_string()));
    let folder = workspace.path("cache/grader-entries").display().to_string();
    let script = format!(
        "{SCRIPT}set -- '{folder}'/*; [ $# = 1 ] || echo seen; echo x > '{folder}/planted'; exit 0"
    );
    workspace.submit("mina", "", script);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(grade(&workspace, "").code, 0));
        }
    });
    assert!(fresh(grade(&workspace, "").exited(0)).is_empty());
    assert!(!workspace.path("cache/grader-entries/planted").exists());
    grade(&workspace, "--no-sandbox").gave("mina", "WA", "");
}

#[test]
fn the_cache_stays_within_its_size_and_can_be_cleared() {
    needs!();
    let workspace = Workspace::new();
    workspace
        .write("grader.toml", "[cache]\nsize_limit = 0.02")
        .write("cache/notes.txt", "mine");
    (0..12).for_each(|it| workspace.submit(&it.to_string(), "", format!("{SCRIPT}# {it}")));
    grade(&workspace, "").exited(0);
    assert_eq!(entries(&workspace).len(), 5);
    workspace
        .run("cache --cache-dir cache")
        .exited(0)
        .said("cache: 5 entries");
    workspace
        .run("cache --cache-dir cache --clear")
        .exited(0)
        .said("removed 5 entries");
    assert!(entries(&workspace).is_empty() && workspace.read("cache/notes.txt") == "mine");
}

#[test]
fn the_precompiled_header_changes_no_verdict() {
    needs!("g++");
    let workspace = Workspace::new();
    // A smaller header than the default one, which would take most of this suite's time.
    workspace.write("grader.toml", "[languages.cpp]\nprecompile = 'algorithm'");
    let source = |head: &str| format!("{head}\n{}", c(ANSWER));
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
    let has_header = || {
        let holds_it = |path: &PathBuf| {
            bstr::ByteSlice::contains_str(&fs::read(path).unwrap()[..], "algorithm.gch")
        };
        entries(&workspace).iter().any(holds_it)
    };
    workspace.submit("first", "cpp", source("#include <algorithm> // alone"));
    grade(&workspace, "--jobs 1").exited(0);
    assert!(!has_header());

    for (author, source, ..) in &table {
        workspace.submit(author, "cpp", source);
    }
    let graded = grade(&workspace, "--jobs 1");
    for (author, _, verdict, reason) in table {
        graded.gave(author, verdict, reason);
    }
    assert!(has_header());
}
