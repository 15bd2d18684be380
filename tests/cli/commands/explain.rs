//! How a search uses what the grader already has: the case that failed, the cache, and the
//! counterexamples of other submissions.

use serde_json::Value;

use crate::support::*;

/// A problem that asks for the sum of a list, with `hidden` as the list of its one hidden case.
fn with_list(hidden: &[u32]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write_problem_files(&[
        ("input.spec", "N: 1..300\na[N]: 0..10^6\n"),
        ("reference.c", &list_program("0")),
    ]);
    workspace.write_case("sample/01", "2\n1 2\n", "3\n");
    write_list_case(&workspace, "hidden/01", hidden);
    workspace
}

fn write_list_case(workspace: &Workspace, name: &str, list: &[u32]) {
    let words = Vec::from_iter(list.iter().map(u32::to_string));
    let input = format!("{}\n{}\n", list.len(), words.join(" "));
    workspace.write_case(name, input, format!("{}\n", list.iter().sum::<u32>()));
}

/// A C program that adds up a list, and is wrong if `condition` holds of any value `x` at index `i`.
fn list_program(condition: &str) -> String {
    format!(
        r#"#include <stdio.h>
        int main(void) {{
            int n, x, sum = 0, wrong = 0;
            if (scanf("%d", &n) != 1) return 9;
            for (int i = 0; i < n && scanf("%d", &x) == 1; i++) {{ sum += x; wrong |= {condition}; }}
            printf("%d\n", sum + wrong);
        }}"#
    )
}

fn long_list() -> Vec<u32> {
    (0..200).map(|index| 500_009 + 1_237 * index).collect()
}

fn example_input(graded: &Finished, author: &str) -> Value {
    graded.submission_by(author)["counterexample"]["input"]["text"].clone()
}

#[test]
fn a_fault_too_rare_to_be_drawn_is_found_in_the_hidden_case_that_shows_it() {
    needs!("gcc");
    let mut hidden = long_list();
    hidden[137] = 4_321;
    let workspace = with_list(&hidden);
    workspace.submit("mina", "c", list_program("x == 4321"));
    let graded = workspace.grade("--explain --inputs 1");
    assert_eq!(example_input(&graded, "mina"), "1\n4321\n");
    workspace
        .run("stress submissions/mina/sum.c --inputs 1")
        .assert_exit(1)
        .assert_printed("A hidden case failed, and was shrunk to 7 bytes.");
}

#[test]
fn a_much_smaller_case_that_fails_alike_is_shrunk_instead_of_the_first() {
    needs!("gcc");
    let mut large = long_list();
    large[137] = 4_321;
    let workspace = with_list(&large);
    write_list_case(&workspace, "hidden/02", &[91, 82, 8_765, 73, 64]);
    write_list_case(&workspace, "hidden/03", &[19, 28, 777, 37]);
    // The crash on the smallest case is another fault than the one that is to be explained.
    let condition = "x == 4321 || x == 8765 || (x == 777 && (__builtin_trap(), 0))";
    workspace.submit("mina", "c", list_program(condition));
    let graded = workspace.grade("--explain --inputs 1");
    assert_eq!(example_input(&graded, "mina"), "1\n8765\n");
}

#[test]
fn a_later_case_is_shrunk_if_the_first_cannot_be_shown() {
    needs!("gcc");
    let workspace = with_list(&[4_321]);
    write_list_case(&workspace, "hidden/02", &[91, 82, 8_765, 73, 64]);
    workspace.submit("mina", "c", list_program("x == 4321 || x == 8765"));
    let graded = workspace.grade("--explain --inputs 1");
    assert_eq!(example_input(&graded, "mina"), "1\n8765\n");
}

#[test]
fn where_shrinking_gets_stuck_another_failure_is_shrunk_and_the_smaller_kept() {
    needs!("gcc");
    let workspace = with_list(&[1]);
    write_list_case(&workspace, "sample/02", &[1; 64]);
    write_list_case(&workspace, "sample/03", &[8_765; 64]);
    let condition = "(i == 63 && sum == 64) || x == 8765";
    workspace.submit("mina", "c", list_program(condition));
    let graded = workspace.grade("--explain --inputs 1 --seconds 600");
    assert_eq!(example_input(&graded, "mina"), "1\n8765\n");
}

#[test]
fn a_program_cannot_make_the_search_show_a_hidden_case() {
    needs!("gcc");
    let hidden = long_list();
    let workspace = with_list(&hidden);
    // One fails only while a hidden number is in the input, and the other only while most are.
    let telling = hidden[137].to_string();
    workspace.submit(
        "one",
        "c",
        list_program(&format!("x - 1 == {}", hidden[137] - 1)),
    );
    workspace.submit("most", "c", list_program("sum > 100000000"));
    let graded = workspace.grade("--explain --inputs 20 --seconds 1");
    for author in ["one", "most"] {
        graded.assert_verdict(author, "WA", "");
        assert!(example_input(&graded, author).is_null());
    }
    graded.assert_not_printed(&telling);

    let stress =
        |flags| workspace.run(&format!("stress submissions/one/sum.c --inputs 20 {flags}"));
    stress("")
        .assert_exit(1)
        .assert_printed("--reveal shows one")
        .assert_not_printed(&telling);
    stress("--reveal").assert_printed(&format!("│ {telling}\n"));
}

#[test]
fn a_search_is_repeated_only_after_a_change_to_what_it_depends_on() {
    needs!("gcc");
    let workspace = with_spec();
    // The counterexample keeps standard error, so it shows whether the program was run again.
    let body = r#"struct timespec now; clock_gettime(CLOCK_REALTIME, &now);
        fprintf(stderr, "%ld %ld\n", now.tv_sec, now.tv_nsec); printf("%d\n", a);"#;
    for author in ["first", "same-mistake"] {
        workspace.submit(author, "c", c_program(&format!("{body} /* {author} */")));
    }
    let run_times = |flags: &str| {
        let graded = workspace.grade(&format!("--explain --cache-dir cache {flags}"));
        ["first", "same-mistake"].map(|author| {
            let example = &graded.submission_by(author)["counterexample"];
            example["stderr"]["text"].as_str().unwrap().to_owned()
        })
    };
    let mut seen = vec![run_times("")];
    assert_eq!(run_times("--jobs 1"), seen[0]);
    let mut assert_searched_again = |flags| {
        let times = run_times(flags);
        assert!(
            seen.iter()
                .all(|old| old[0] != times[0] && old[1] != times[1])
        );
        seen.push(times);
    };
    assert_searched_again("--seed 2");
    workspace.write("problems/sum/input.spec", "a: 1..10^6, b: 0..10^6\n");
    assert_searched_again("");
    let reference = c_program(r#"printf("%d\n", b + a);"#);
    workspace.write("problems/sum/reference.c", reference);
    assert_searched_again("");
    workspace.write_case("hidden/02", "1 1\n", "2\n");
    assert_searched_again("");
}

#[test]
fn a_counterexample_is_tried_first_on_those_who_make_the_same_mistake() {
    needs!("gcc");
    let workspace = with_spec();
    for (author, condition) in [
        ("a-first", "a >= 900"),
        ("b-alike", "a >= 500"),
        ("c-passes-it", "b >= 700"),
    ] {
        let body = format!(r#"printf("%d\n", {condition} ? 0 : a + b);"#);
        workspace.submit(author, "c", c_program(&body));
    }
    let graded = workspace.grade("--explain --cache-dir cache");
    assert_eq!(example_input(&graded, "a-first"), "900 0\n");
    assert_eq!(example_input(&graded, "b-alike"), "900 0\n");
    assert_eq!(example_input(&graded, "c-passes-it"), "0 700\n");
    // What an earlier run shared is not in the cache.
    let alone = workspace.grade("submissions/b-alike --explain --cache-dir cache");
    assert_eq!(example_input(&alone, "b-alike"), "500 0\n");
}

#[test]
fn a_reference_that_fails_a_sample_is_one_error_for_the_whole_class() {
    needs!("gcc");
    let workspace = class_with_uncaught_bug();
    workspace.write("problems/sum/reference.c", c_program(r#"puts("4");"#));
    let graded = workspace.grade("--stress");
    graded
        .assert_exit(2)
        .assert_printed("counterexamples to sum stopped");
    assert_eq!(graded.json()["errors"].as_array().unwrap().len(), 1);
}
