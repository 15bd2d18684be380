//! `grade --watch`.

use std::fs;
use std::time::Duration;

use crate::support::*;

#[test]
fn saving_the_source_its_header_or_its_problem_grades_again() {
    needs!("gcc");
    let workspace = Workspace::new();
    let source = |extra_term| {
        c_program_with(
            "#include \"op.h\"",
            &format!(r#"printf("%d\n", OP(a, b){extra_term});"#),
        )
    };
    workspace.write("me/op.h", "#define OP(a, b) a - b\n");
    workspace.write("me/sum.c", source(""));
    let mut watcher = Watcher::start(&workspace, "me/sum.c");
    watcher.assert_next_round_prints("got -1");
    workspace.save("me/op.h", "#define OP(a, b) a + b\n");
    watcher.assert_next_round_prints("1 AC");
    workspace.save("me/sum.c", &source(" + 1"));
    watcher.assert_next_round_prints("got 4");
    workspace.save("problems/sum/sample/01.out", "4\n");
    watcher.assert_next_round_prints("WA on hidden/01");

    // A file among the cases counts whatever it is called.
    workspace.save("problems/sum/hidden/notes.dat", "");
    watcher.assert_next_round_prints("WA on hidden/01");

    // Watching survives a broken configuration, and a file that is missing for a while.
    workspace.save("grader.toml", "[");
    watcher.assert_next_round_prints("error: grader.toml");
    workspace.remove("grader.toml");
    watcher.assert_next_round_prints("1 WA");
    workspace.remove("me/sum.c");
    watcher.assert_next_round_prints("error: cannot read me/sum.c");
    workspace.save("me/sum.c", &source(""));
    watcher.assert_next_round_prints("got 3");
    assert_eq!(watcher.interrupt(), Some(130));
}

#[test]
fn writing_reports_starts_no_round_and_an_interrupt_cleans_up() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("mina", "c", c_program(PRINT_SUM));
    workspace.configure("time_limit = 60");
    let reports = "--json submissions/r.json --csv submissions/r.csv --junit submissions/r.out";
    let mut watcher = Watcher::start(&workspace, reports);
    watcher.assert_next_round_prints("1 AC");
    assert!(watcher.is_silent_for(Duration::from_secs(1)));

    workspace.save("submissions/mina/sum_v2.c", &c_program("pause();"));
    assert!(watcher.read_until("Grading 2").contains("sum_v2.c changed"));
    assert_eq!(watcher.interrupt(), Some(130));
    watcher.read_until("left unfinished");
    assert_eq!(fs::read_dir(workspace.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_mistyped_path_is_refused_at_once() {
    Workspace::new()
        .run("grade --watch sun.c")
        .assert_exit(2)
        .assert_printed("sun.c");
}
