//! Tests of which specs and inputs are accepted, and of the messages for those that are not.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Spec;

fn parse(text: &str) -> anyhow::Result<Spec> {
    Spec::parse(Path::new("input.spec"), text)
}

const GRID: &str = "N: 1..3\nrepeat N\n  a[N]: {0, 2}\nend\nrequire any(a != 0)";
const TREE: &str = "N: 2..5\nrepeat N - 1 as tree\nu: 1..N, v: 1..N\nend";
const UNTIL_ZERO: &str = "a[0..3]: 1..9, last: 0";
const ANY_LINES: &str = "ignore line breaks\nN: 1..3\na[N]: 1..9";
const DAG: &str = "repeat 3 as directed acyclic graph\nu: 1..3, v: 1..3\nend";

#[test]
fn a_violation_gives_the_line_the_column_and_the_rule() {
    for (spec, input, expected) in [
        (
            GRID,
            "4\n",
            "line 1, column 1: N is `4`, which breaks `N: 1..3` (input.spec:1)",
        ),
        (
            GRID,
            "2\n0 2\n2 3\n",
            "line 3, column 3: a is `3`, which breaks `a[N]: {0, 2}` (input.spec:3)",
        ),
        (
            GRID,
            "2\n0 2\n2\n",
            "line 3, column 2: the line ends after 1 of 2 values",
        ),
        (
            GRID,
            "2\n0 2\n",
            "line 3, column 1: the input ends after 0 of 2 values",
        ),
        (
            GRID,
            "1\n2 2\n",
            "line 2, column 3: the line has the extra value `2`",
        ),
        (
            GRID,
            "1\n2\n\n7\n",
            "line 4, column 1: the input continues after its last expected line",
        ),
        (
            GRID,
            "1\n0\n",
            "do not meet the condition, which breaks `require any(a != 0)` (input.spec:5)",
        ),
        (GRID, "01\n2\n", "N is `01` and not in plain digits"),
        (GRID, "+1\n2\n", "N is `+1` and not in plain digits"),
        (GRID, "1.0\n2\n", "N is `1.0` and not a whole number"),
        (GRID, "", "line 1, column 1: the input ends before N"),
        (
            TREE,
            "3\n1 2\n2 1\n",
            "line 3, column 1: 2 and 1 are already joined",
        ),
        (TREE, "2\n2 2\n", "this edge joins 2 to itself"),
        (
            TREE,
            "4\n1 2\n2 3\n3 1\n",
            "the graph has 2 connected components",
        ),
        (DAG, "1 2\n2 3\n3 1\n", "the edges form a cycle"),
        (
            "N: 1..9, K: 1..N",
            "3 4",
            "column 3: K is `4` and not within 1..3",
        ),
        (
            "p[3]: permutation",
            "3 1 3",
            "column 5: this p is a duplicate",
        ),
        (
            "a[3]: 1..9 sorted",
            "2 2 1",
            "column 5: this a is out of order",
        ),
        (
            "s: string 2..3 of \"가-힣\"",
            "가나a",
            "column 3: s contains 'a'",
        ),
        ("s: string 2..3 of \"a-z\"", "abcd", "s has 4 characters"),
        (
            "x: 0.00..1.00",
            "0.125",
            "x is `0.125` and has too many decimal places (round it to 2,",
        ),
        (
            "N: 1..9, x: 0.0..N",
            "2 0.333333333333333333333333",
            "too many decimal places (round it to 1,",
        ),
        ("x: 0.00..1.00", "1.01", "x is `1.01`, which breaks"),
        (
            "repeat 2 as distinct lines\nx: 1..2, y: 1..2\nend",
            "1 2\n1 2",
            "line 2, column 3: this line is a duplicate",
        ),
        (UNTIL_ZERO, "4 5", "column 3: last is `5`"),
        (
            ANY_LINES,
            "2 1\n2 3",
            "line 2, column 3: the input continues",
        ),
        (ANY_LINES, "2\n1", "ends after 1 of 2 values"),
        ("N: 0..1\nK: 1..5 / N", "0\n1", "a formula divides by zero"),
    ] {
        let message = parse(spec)
            .unwrap()
            .read(input)
            .err()
            .map(|error| error.to_string());
        assert!(
            message.as_ref().is_some_and(|text| text.contains(expected)),
            "{input:?}: {message:?}"
        );
    }
}

#[test]
fn a_legal_input_is_read_and_written_back() {
    for (spec, input, normalized) in [
        (GRID, "2 \r\n0  2\r\n2\t0\r\n\r\n", "2\n0 2\n2 0\n"),
        (UNTIL_ZERO, "4 5 0", "4 5 0\n"),
        (UNTIL_ZERO, "0", "0\n"),
        (ANY_LINES, "3 1\n\n2\n3", "3\n1 2 3\n"),
        (DAG, "1 2\n2 3\n1 3", "1 2\n2 3\n1 3\n"),
        ("N: 0..2\na[N]: 1..2", "0\n", "0\n\n"),
        ("x: -1.00..1", "-0.5", "-0.50\n"),
        ("s: string 1..20 of \"a-z \"", "two words", "two words\n"),
        ("s: string 3 of \"a-z \"", " a b ", "a b\n"),
        ("N: 1..2\nblank\nM: 1..2", "1\n\n2\n", "1\n\n2\n"),
        (
            "repeat 1..9\na: 1..9, b: 1..9\nend\nc: {0}, d: {0}",
            "1 2\n3 4\n0 0",
            "1 2\n3 4\n0 0\n",
        ),
        (
            "end: 1..9, repeat: end..9\nrequire 2 ≤ end < repeat",
            "2 3",
            "2 3\n",
        ),
        (
            "개수: 1..2e5\rw: {“push”, “pop”}",
            "200000\npop",
            "200000\npop\n",
        ),
    ] {
        assert_eq!(parse(spec).unwrap().read(input).unwrap().text(), normalized);
    }
}

#[test]
fn a_parse_error_gives_its_position_and_a_remedy() {
    let deep = format!("N: 1..{}1{}", "(".repeat(40), ")".repeat(40));
    let long = format!("N: 1..1{}", " + 1".repeat(600));
    for (spec, expected) in [
        (
            "",
            "input.spec:1:1: this spec describes no input; start with",
        ),
        (
            "a[1..3]: 1..9, b[2]: 1..9",
            "1:16: nothing shows where the array before this value ends",
        ),
        (
            "ignore line breaks\na[1..3]: 1..9",
            "2:1: only a line break shows where this list or string ends",
        ),
        ("N 1..9", "1:1: a line starts with"),
        ("N: 1-9", "1:4: write a range with two dots"),
        ("N: 1~9", "1:5: write a range with two dots"),
        ("N: int", "1:4: a value needs no type"),
        (
            "N: 1..100,000",
            "1:11: a number cannot start with 0 or hold a comma",
        ),
        (
            "r[2]: 1..9\nrequire r[1] < r[2]",
            "2:9: a formula cannot pick a value of `r` by its position; give",
        ),
        (
            "op: 1..2\nif op == 1\nx: 1..9\nend",
            "2:1: there are no `if` blocks; put the condition after",
        ),
        (
            "N: 1..9\nfor i in 1..N",
            "2:1: there is no `for`; write `repeat N`",
        ),
        (
            "N: 1..10^100",
            "1:7: this formula gives too large a number; describe a very long number as a string of digits",
        ),
        ("N: 9..1", "1:4: "),
        ("N: 1..9 M: 1..9", "1:9: put a comma between"),
        (
            "size: 1..9\na[sise]: 1..9",
            "2:3: unknown name `sise`; did you mean `size`?",
        ),
        ("N: 1..9\nN: 1..9", "2:1: "),
        (
            "N: 1..9\na[N][N]: 1..9",
            "2:5: an array has only one dimension; for a grid, write",
        ),
        (
            "N: 1..9\nrepeat N\na: 1..9",
            "2:1: this repeat has no `end`",
        ),
        (
            "N: 1..9\nrepaet N",
            "2:1: unknown word `repaet`; did you mean `repeat`?",
        ),
        ("N: 1..9\nend", "2:1: there is no repeat to end"),
        (
            "a[3]: 1..9\nrequire a != 0",
            "2:9: `a` has many values here",
        ),
        ("a[3]: 1..9 unique", "1:12: unknown word `unique`"),
        ("s: string 5 of \"ab", "1:16: this quote is never closed"),
        (
            "repeat 2 as tree\nu: 1..3\nend",
            "1:1: an edge must start with its two endpoints",
        ),
        (
            &"repeat 2\n".repeat(5),
            "5:1: repeats may be nested at most 4 levels deep",
        ),
        (&deep, "a formula may be nested at most 32 levels deep"),
        (&long, "a line may have at most 1000 words and symbols"),
        (
            &"# padding\n".repeat(7000),
            "a spec may be at most 64 KiB long",
        ),
    ] {
        let message = parse(spec).err().map(|error| error.to_string());
        assert!(
            message.as_ref().is_some_and(|text| text.contains(expected)),
            "{spec:.80}: {message:?}"
        );
    }
}

#[test]
fn the_longest_formulas_fit_the_stack_of_a_worker() {
    let spec = parse(&format!("N: 1..9\nrequire N{} > 0", " + N".repeat(490))).unwrap();
    assert!(spec.read("1").is_ok());
}

/// A regular expression for one token, from which random lines of a spec are put together.
const TOKEN_PATTERN: &str = "(N|a|s|index|repeat|end|require|blank|as|tree|graph|string|of|permutation|sorted|distinct|if|not|and\
    |min|sum|len|all|abs|[0-9]{1,20}|0\\.5|9e37|\"a-z\"|\"\"|\\.\\.|[-+*/%^<=(),:{}\\[\\]\n#é])";

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_parser_never_panics(
        start in "(|x: |x: 1\\.\\.|x\\[|require |repeat |x: string )",
        tokens in prop::collection::vec(TOKEN_PATTERN, 0..10),
        noise in "\\PC{0,20}",
        input in "[0-9a \n.-]{0,20}",
    ) {
        for line in [tokens.join(" "), noise] {
            match parse(&format!("N: 0..9\na[N]: -9..9\ns: string 0..3 of \"a\"\n{start}{line}")) {
                Ok(spec) => drop((spec.read(&input), spec.read(&format!("2\n0 -1\na\n{input}")))),
                Err(error) => prop_assert!(error.to_string().starts_with("input.spec:"), "{error}"),
            }
        }
    }
}
