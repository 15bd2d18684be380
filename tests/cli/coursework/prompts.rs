//! Output with prompts and labels: `ends`, `extract` and `ignore_case`.

use crate::support::*;

const ENDS: &str = "compare = \"ends\"\n";
const EXTRACT: &str = "extract = 'sum is (-?\\d+)'\n";
const ECHO: &str = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\n";
const BARE: &str = "print(sum(map(int, input().split())))\n";
const PROMPTING: &str = "print('Sum:', sum(map(int, input('Enter two: ').split())))\n";

/// Asserts the verdict of each `(answer, output, verdict)` under `settings`.
#[track_caller]
fn assert_outputs(settings: &str, table: &[(&str, &[u8], &str)]) {
    let workspace = Workspace::new();
    workspace.remove("problems/sum");
    workspace.configure(&format!("{settings}raw_input = true\n"));
    for (index, (answer, output, _)) in table.iter().enumerate() {
        workspace.write_case(&format!("hidden/{index:02}"), output, answer);
    }
    workspace.submit("echo", "py", ECHO);
    let submission = workspace
        .grade("--all-cases --reveal")
        .submission_by("echo");
    for (index, (answer, _, verdict)) in table.iter().enumerate() {
        let case = &submission["cases"][index];
        assert_eq!(case["verdict"], *verdict, "{answer:?}: {case:#}");
    }
}

#[test]
fn ends_frees_only_what_comes_before_the_answer() {
    needs!("python3");
    assert_outputs(
        ENDS,
        &[
            ("42\n", b"Enter n: 42", "AC"),
            ("42\n", b"Sum:42\r\n\r\n", "AC"),
            ("\u{feff}42\r\n", b"\xff\xfe Sum=42\n", "AC"),
            ("-42\n", b"Sum:-42\n", "AC"),
            ("12:30\n", b"Time:12:30\n", "AC"),
            ("1 2\n3\n", b"n? 1\n2 3\n", "AC"),
            ("", b"\n", "AC"),
            ("", b"Enter n:", "WA"),
            ("42\n", b"142\n", "WA"),
            ("42\n", b"-42\n", "WA"),
            ("42\n", b"Sum:1.42\n", "WA"),
            ("42\n", b"42 43\n", "WA"),
            ("42\n", b"", "WA"),
            ("possible\n", b"impossible\n", "WA"),
            ("1 2\n", b"1 b=2\n", "WA"),
            ("1 2\n", b"2\n", "WA"),
            ("yes\n", b"YES\n", "WA"),
        ],
    );
}

#[test]
fn captures_must_agree_in_number_and_order() {
    needs!("python3");
    assert_outputs(
        "extract = 'is (-?\\d+)$|(\\d+) it is|none'\n",
        &[
            ("It is 4\r\n", b"\xff Enter 3: the sum is 4", "AC"),
            ("It is 4\n", b"4 it is\n", "AC"),
            ("none\n", b"There is none.\n", "AC"),
            ("", b"Enter n:\n", "AC"),
            ("", b"is 4\n", "WA"),
            ("is 4\n", b"is -4\n", "WA"),
            ("is 4\n", b"is 4\nis 5\n", "WA"),
            ("is 4\nis 5\n", b"is 4\n", "WA"),
            ("is 4\nis 5\n", b"is 5\nis 4\n", "WA"),
            ("is 4\n", b"4\n", "WA"),
            ("4\n", b"4\n", "JE"),
        ],
    );
}

#[test]
fn a_capture_does_not_stop_at_a_byte_that_is_not_utf8() {
    needs!("python3");
    assert_outputs(
        "extract = 'Name: (.*)'\n",
        &[
            ("Name: Jos\n", b"\xe9? Name: Jos\n", "AC"),
            ("Name: Jos\n", b"Name: Jos\xe9\n", "WA"),
        ],
    );
}

#[test]
fn tolerance_and_ignore_case_work_with_each_mode() {
    needs!("python3");
    for mode in ["", ENDS, "extract = 'été (\\S+) (\\S+)'\n"] {
        assert_outputs(
            &format!("{mode}ignore_case = true\nfloat_tolerance = 0.01\n"),
            &[
                ("été Straße 1.5\n", "ÉTÉ STRASSE 1.501\n".as_bytes(), "AC"),
                ("été Straße 1.5\n", "ÉTÉ STRASSE 1.6\n".as_bytes(), "WA"),
                ("été ü 1.5\n", "été U 1.5\n".as_bytes(), "WA"),
            ],
        );
    }
}

#[test]
fn a_diff_shows_what_was_compared_and_hidden_data_stays_hidden() {
    needs!("python3");
    for (settings, subject) in [(ENDS, "ending"), (EXTRACT, "extracted values")] {
        let workspace = Workspace::new();
        workspace.configure(settings);
        if settings == EXTRACT {
            workspace.write_case("sample/01", "1 2\n", "sum is 3\n");
            workspace.write_case("hidden/01", "70001 80002\n", "sum is 150003\n");
        }
        let source = "print('Enter two:\\nsum is', 1 + sum(map(int, input().split())))";
        workspace.submit("off", "py", source);
        let graded = workspace.grade("--all-cases");
        graded
            .assert_verdict("off", "WA", "expected 3, got 4 at line 2, column 8")
            .assert_not_printed("print only the answer")
            .assert_not_printed("15000");
        let detail = &graded.submission_by("off")["cases"][0]["detail"];
        assert_eq!(detail["diff_of"], subject);
        assert_eq!(detail["diff"]["output"]["text"], "4\n");
    }
}

#[test]
fn standard_error_is_compared_whole() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.configure(ENDS);
    let table = "[[case]]\nname = 'error'\nstderr = 'oops'\n";
    workspace.remove("problems/sum/hidden");
    workspace.remove("problems/sum/sample");
    workspace.write("problems/sum/sample/cases.toml", table);
    workspace.submit("label", "py", "import sys\nsys.stderr.write('Error: oops')");
    workspace
        .grade("")
        .assert_verdict("label", "WA", "standard error");
}

#[test]
fn bad_settings_are_refused_with_their_line() {
    for (settings, cause) in [
        ("extract = '(\\d+'", "unclosed group"),
        ("extract = ''", "the pattern is empty"),
        ("extract = 'a'\ncompare = 'exact'", "cannot be used with"),
        ("extract = 'a'\ncompare = 'ends'", "cannot be used with"),
        (
            "ignore_case = true\ncompare = 'exact'",
            "cannot be used with",
        ),
        ("compare = 'ends'\nchecker = 'testlib'", "has no effect"),
        ("extract = 'a'\ninteractor = 'testlib'", "has no effect"),
    ] {
        let workspace = Workspace::new();
        workspace.configure(&format!("title = 'Sum'\n{settings}\n"));
        workspace
            .run("verify")
            .assert_printed("problem.toml:2")
            .assert_printed(cause);
    }
}

#[test]
fn verify_and_regen_name_every_answer_that_extract_does_not_match() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.configure(EXTRACT);
    workspace.write("problems/sum/reference.py", BARE);
    for command in ["verify", "regen"] {
        let finished = workspace.run(command);
        finished
            .assert_printed("matches nothing in the answer to sample/01")
            .assert_printed("matches nothing in the answer to hidden/01");
        assert_ne!(finished.code, 0);
    }
}

#[test]
fn a_reference_may_prompt_under_extract_but_not_under_ends() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.configure(ENDS);
    workspace.write("problems/sum/reference.py", PROMPTING);
    workspace.write("problems/sum/input.spec", "a: 1..9, b: 1..9\n");
    workspace.submit("bare", "py", BARE);
    let fault = "the reference prints a prompt";
    workspace
        .run("stress submissions/bare/sum.py")
        .assert_printed(fault);
    workspace.run("regen").assert_printed(fault);
    workspace.remove("problems/sum/hidden/01.out");
    workspace.grade("").assert_verdict("bare", "JE", fault);

    workspace.configure("extract = '(\\d+)$'\n");
    workspace.grade("").assert_verdict("bare", "AC", "");
}

#[test]
fn only_the_teacher_learns_the_setting_that_would_accept_prompts() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.submit("ann", "py", PROMPTING);
    workspace.submit("bob", "py", PROMPTING.replace("Sum", "Total"));
    workspace.submit("lucky", "py", "print('Sum: 3')");
    workspace.submit("wrong", "py", "print('Sum: 4')");
    workspace.submit("numbers", "py", format!("print(7)\n{BARE}"));
    workspace.submit("crash", "py", format!("{PROMPTING}exit(1)"));
    workspace
        .grade("")
        .assert_printed("3 submissions to sum failed only by")
        .assert_printed("3 of them stopped early");
    let graded = workspace.grade("--all-cases --html class.html --feedback pages");
    graded
        .assert_printed("2 submissions to sum failed only by")
        .assert_printed("`compare = \"ends\"` in problem.toml")
        .assert_not_printed("stopped early");
    assert_eq!(
        graded.submission_by("ann")["cases"][1]["accepted_with"],
        "ends"
    );
    assert!(workspace.read("class.html").contains("failed only by"));
    assert!(!workspace.read("pages/ann.html").contains("failed only by"));

    workspace.configure(ENDS);
    workspace
        .grade("")
        .assert_verdict("ann", "AC", "")
        .assert_not_printed("failed only by");
}

#[test]
fn a_failed_sample_is_shown_as_in_a_terminal_only_if_that_is_true() {
    needs!("gcc");
    needs!("python3");
    let workspace = Workspace::new();
    workspace.configure(ENDS);
    workspace.write_case("sample/01", "1\n2\n", "3\n");
    let c_source = r#"
#include <stdio.h>
int main(void) {
    int a, b;
    printf("A: "); scanf("%d", &a);
    printf("B: "); scanf("%d", &b);
    printf("Sum: %d\n", a - b);
    return 0;
}"#;
    let python = "a = int(input('A: '))\nb = int(input('B: '))\nprint('Sum:', a - b)\n";
    workspace.submit("c", "c", c_source);
    workspace.submit("python", "py", python);
    workspace.submit("late", "py", "input()\ninput()\nprint('A: B: Sum: -1')");
    workspace.submit(
        "varies",
        "py",
        format!("{python}import sys\nprint(sys.stdout.isatty())"),
    );
    let graded = workspace.grade("--all-cases --reveal");
    graded.assert_printed("│ A: ‹1›\n  │ B: ‹2›\n  │ Sum: -1\n");
    for (author, is_shown) in [
        ("c", true),
        ("python", true),
        ("late", false),
        ("varies", false),
    ] {
        let cases = &graded.submission_by(author)["cases"];
        let screen = &cases[0]["detail"]["terminal"];
        assert_eq!(cases[0]["verdict"], "WA");
        assert_eq!(
            screen.as_array().map(Vec::len),
            is_shown.then_some(5),
            "{author}: {screen}"
        );
        assert!(cases[1]["detail"]["terminal"].is_null());
    }
}

mod pages {
    use super::*;
    use crate::support::browser::Browser;

    #[track_caller]
    fn assert_shows(browser: &Browser, selector: &str, text: &str) {
        let shows = format!("document.querySelector({selector:?})?.innerText.includes({text:?})");
        browser.await_value(&shows, true.into());
    }

    #[test]
    fn the_pages_show_the_terminal_and_the_advice() {
        needs!("python3");
        let browser = match Browser::start() {
            Ok(browser) => browser,
            Err(cause) => {
                check_available(&cause, false);
                return;
            }
        };
        let workspace = Workspace::new();
        workspace.submit("ann", "py", PROMPTING.replace("Enter", "<b>Enter"));
        workspace.run("grade --html class.html --feedback pages");
        browser.open(&workspace.path("class.html"));
        assert_shows(&browser, ".notices", "1 submission to sum failed only by");
        browser.open(&workspace.path("pages/ann.html"));
        assert_shows(&browser, "main", "<b>Enter two: 1 2");
        assert_shows(&browser, "kbd", "1 2");
    }
}
