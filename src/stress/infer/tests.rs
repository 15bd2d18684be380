//! Tests of the shapes that are learned from cases, and of the inputs that are made from them.

use std::collections::HashSet;

use super::call::CallShape;
use super::text::{TextShape, spec_text};
use super::{Example, InferredInputs, Shape};
use crate::stress::generate::distribution::rng_for;
use crate::stress::generate::generate;
use crate::stress::shrink::testing::shrink_while;
use crate::stress::test_specs::{EXAMPLES, is_legal, load_example};

/// The first `sample_count` of `cases` are samples.
fn examples(cases: &[&str], sample_count: usize) -> Vec<Example> {
    let example = |(index, case): (usize, &&str)| Example {
        text: case.to_string(),
        is_hidden: index >= sample_count,
    };
    let mut examples: Vec<_> = cases.iter().enumerate().map(example).collect();
    examples.sort_by_key(|example| example.text.len());
    examples
}

fn inferred(shape: Result<Shape, String>) -> InferredInputs {
    InferredInputs {
        shape,
        case_inputs: HashSet::new(),
    }
}

fn texts_like(cases: &[&str], sample_count: usize) -> InferredInputs {
    let shape = TextShape::learn(&examples(cases, sample_count));
    inferred(shape.map(|shape| Shape::Text(Box::new(shape))))
}

fn calls_like(cases: &[&str], sample_count: usize) -> InferredInputs {
    let shape = CallShape::learn(&examples(cases, sample_count));
    inferred(shape.map(|shape| Shape::Calls(Box::new(shape))))
}

/// The different inputs among the first 130, of which there must be at least ten.
fn drawn(inputs: &InferredInputs) -> HashSet<String> {
    let drawn: HashSet<_> = (0..130)
        .filter_map(|index| inputs.generate(1, index).ok())
        .collect();
    assert!(drawn.len() >= 10, "{drawn:?}");
    drawn
}

fn shrunk(inputs: &InferredInputs, text: &str, fails: fn(&str) -> bool) -> String {
    shrink_while(text, fails, |shrinker, simplest| {
        inputs.shrink(shrinker, text.into(), simplest)
    })
}

fn numbers(text: &str) -> Vec<i64> {
    let runs = text.split(|character: char| !character.is_ascii_digit() && character != '-');
    runs.filter_map(|run| run.parse().ok()).collect()
}

#[test]
fn the_draft_says_what_counts_what() {
    let assert_draft = |cases: &[&str], spec: &str| assert_eq!(spec_text(cases).unwrap(), spec);
    assert_draft(
        &["1\n7\n", "3\n5 -2 5\n", "4\n1 9 3 3\n"],
        "N: 1..4\na[N]: -2..9\n",
    );
    assert_draft(
        &["2 3\n#.#\n..#\n", "1 2\n##\n", "3 2\n..\n..\n#.\n"],
        "N: 1..3, M: 2..3\nrepeat N\n    a: string M of \".#\"\nend\n",
    );
    assert_draft(
        &["5 7 0\n", "9 3 3 4 0\n", "2 0\n"],
        "a[1..4]: 2..9, N: 0\n",
    );
    assert_draft(
        &[
            "3\npush 4\npop\npush 9\n",
            "2\npush 1\npop\n",
            "4\npush 4\npush 4\npop\npop\n",
        ],
        "N: 2..4\nrepeat N\n    a: {\"push\", \"pop\"}, b: 1..9 if a == \"push\"\nend\n",
    );
    assert_draft(
        &["2\n1 5\n", "3 7 2 7\n", "1\n4\n"],
        "ignore line breaks\nN: 1..3\na[N]: 1..7\n",
    );
    assert_draft(
        &["1.5 yes\n", "-0.25 no\n", "3 no\n", "2 yes\n"],
        "a: -0.25..3.00, b: {\"no\", \"yes\"}\n",
    );
}

#[test]
fn the_drafts_for_the_bundled_problems_have_their_sets_and_rows() {
    let draft = |id: &str| {
        let path = format!("{}/problems/{id}/input.spec", env!("CARGO_MANIFEST_DIR"));
        let spec = crate::spec::Spec::load(path.as_ref()).unwrap();
        let cases: Vec<_> = (90..130)
            .map(|index| generate(&spec, 5, index).unwrap())
            .collect();
        let mut cases: Vec<_> = cases.iter().map(String::as_str).collect();
        cases.sort_by_key(|case| case.len());
        spec_text(&cases).unwrap()
    };
    let gears = draft("14891");
    assert!(
        gears.ends_with("repeat N\n    e: 1..4, f: {-1, 1}\nend\n"),
        "{gears}"
    );
    let board = draft("12100");
    assert!(
        board.starts_with("N: 1..20\nrepeat N\n    a[N]: {0, 2, 4, "),
        "{board}"
    );
}

#[test]
fn a_set_stays_a_set_where_an_earlier_number_bounds_it() {
    let cases = [
        "10\n1 10 1 1 10 1 10 10\n",
        "100\n100 1 10 10 1 100 100 1\n",
        "3\n1 1 1 1 1 1 1 1\n",
    ];
    let cases = cases.map(|case| case.replace(" 1 ", " 1 1 1 1 1 "));
    let cases: Vec<_> = cases.iter().map(String::as_str).collect();
    for input in drawn(&texts_like(&cases, 3)) {
        let values = numbers(&input);
        let is_legal = |value: &i64| [1, 10, 100].contains(value) && *value <= values[0];
        assert!(values[1..].iter().all(is_legal), "{input}");
    }
}

/// The validators of the manual's examples share no code with the specs.
#[test]
fn inputs_like_those_of_the_manuals_specs_are_legal() {
    for (name, _) in EXAMPLES {
        let spec = load_example(name);
        let cases = (0..90)
            .step_by(3)
            .map(|index| generate(&spec, 5, index).unwrap());
        let cases: Vec<_> = cases.collect();
        let cases: Vec<_> = cases.iter().map(String::as_str).collect();
        for input in drawn(&texts_like(&cases, cases.len())) {
            assert!(
                is_legal(name, &input),
                "{name}: {input}\n{:?}",
                spec_text(&cases)
            );
        }
    }
}

#[test]
fn any_text_gets_a_draft_that_accepts_it_or_a_reason() {
    const PIECES: [&str; 22] = [
        "0",
        "1",
        "2",
        "3",
        "-1",
        "007",
        "2.50",
        "9223372036854775807",
        "-9223372036854775808",
        "a",
        "é",
        "\"",
        "'",
        "#",
        "-",
        "\\",
        " ",
        " ",
        "\n",
        "\n",
        "\r\n",
        "\t",
    ];
    let mut drafted = 0;
    for round in 0..48 {
        let mut rng = rng_for(3, round);
        let pieces = rng.choose_multiple(PIECES, 2 + round as usize % 8);
        let case =
            |_| String::from_iter((0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]));
        let cases: Vec<_> = (0..1 + round % 4).map(case).collect();
        let cases: Vec<_> = cases.iter().map(String::as_str).collect();
        let calls: Vec<_> = cases
            .iter()
            .map(|case| format!("f([{}], 1)", case.replace(' ', ",")))
            .collect();
        let calls: Vec<_> = calls.iter().map(String::as_str).collect();
        for inputs in [texts_like(&cases, 1), calls_like(&calls, 1)] {
            for input in [0, 50, 101]
                .into_iter()
                .filter_map(|index| inputs.generate(1, index).ok())
            {
                assert!(shrunk(&inputs, &input, |_| true).len() <= 4 * input.len());
            }
        }
        if let Ok(text) = spec_text(&cases) {
            let spec = crate::spec::Spec::parse("input.spec".as_ref(), &text).unwrap();
            assert!(
                cases.iter().all(|case| spec.read(case).is_ok()),
                "{cases:?}\n{text}"
            );
            drafted += 1;
        }
    }
    assert!(drafted > 33, "{drafted}");
}

#[test]
fn a_formula_keeps_its_form() {
    let inputs = texts_like(&["8 + 1\n", "9 - 3 + 2 - 5\n", "10 + 345 + 46 - 12\n"], 3);
    let formula = regex_lite::Regex::new(r"^\d+( [-+] \d+)+\n$").unwrap();
    for input in drawn(&inputs) {
        assert!(formula.is_match(&input), "{input:?}");
    }
    let small = shrunk(&inputs, "10 + 345 + 46 - 12\n", |text| text.contains('-'));
    assert!(formula.is_match(&small) && small.len() <= 8, "{small:?}");
}

#[test]
fn inputs_end_their_lines_as_the_cases_do() {
    for input in drawn(&texts_like(&["1 20", "30 4"], 2)) {
        assert!(!input.ends_with('\n'), "{input:?}");
    }
    for input in drawn(&texts_like(&["1\t20\r\n", "30\t4\r\n"], 2)) {
        assert!(input.contains('\t') && input.ends_with("\r\n"), "{input:?}");
    }
}

#[test]
fn a_hidden_case_that_gives_every_bound_is_not_copied() {
    let cases = ["99 98 97 96\n", "31 41 59 26\n"];
    let start = "70 80 90 60\n";
    assert_eq!(shrunk(&texts_like(&cases, 2), start, |_| true), cases[1]);
    let small = shrunk(&texts_like(&cases, 1), start, |_| true);
    assert!(strsim::levenshtein(&small, cases[1]) >= 3, "{small}");

    let decimals = ["9.25 9.5\n", "1.5 2\n"];
    let respelled = "1.50 2.0\n";
    let smallest = |samples| shrunk(&texts_like(&decimals, samples), "9.25 9.5\n", |_| true);
    assert_eq!(smallest(2), respelled);
    assert_ne!(smallest(1), respelled);

    let calls = ["f([99,98,97], 96)", "f([31,41], 26)"];
    let start = "f([31, 41, 50], 30)";
    let fails = |call: &str| call.contains("31, 41");
    assert_eq!(
        shrunk(&calls_like(&calls, 2), start, fails),
        "f([31, 41], 26)"
    );
    assert_ne!(
        shrunk(&calls_like(&calls, 1), start, fails),
        "f([31, 41], 26)"
    );
}

#[test]
fn no_input_has_a_long_bound_of_the_hidden_cases_or_a_value_next_to_it() {
    let cases = ["5 1\n", "735190462 2\n", "735190462 3\n"];
    let has_bound = |inputs| drawn(&inputs).iter().any(|input| input.contains("7351904"));
    assert!(has_bound(texts_like(&cases, 2)));
    assert!(!has_bound(texts_like(&cases, 1)));
}

#[test]
fn calls_keep_the_rules_that_all_the_cases_follow() {
    let calls = [
        "nth([1, 4, 9, 20], 2)",
        "nth([-3, 0, 7, 8, 15], 4)",
        "nth([2, 5], 0)",
    ];
    let inputs = calls_like(&calls, 3);
    for call in drawn(&inputs) {
        let values = numbers(&call);
        let (index, list) = values.split_last().unwrap();
        assert!(
            call.starts_with("nth([") && (2..=5).contains(&list.len()),
            "{call}"
        );
        assert!(list.is_sorted_by(|left, right| left < right), "{call}");
        assert!((0..list.len() as i64).contains(index), "{call}");
    }
    let has_large_value = |call: &str| numbers(call).iter().any(|&value| value > 10);
    assert_eq!(
        shrunk(&inputs, calls[1], has_large_value),
        "nth([0, 11], 0)"
    );
}

#[test]
fn a_record_in_a_call_keeps_its_fields_apart() {
    let calls = [
        r#"oldest([("M", 23), ("F", 19), ("M", 30)])"#,
        r#"oldest([("F", 18)])"#,
        r#"oldest([("F", 21), ("M", 21)])"#,
    ];
    let form = regex_lite::Regex::new(r#"^oldest\(\[(\("[MF]", (1[89]|2\d|30)\)(, )?){1,3}\]\)$"#)
        .unwrap();
    for call in drawn(&calls_like(&calls, 3)) {
        assert!(form.is_match(&call), "{call}");
    }
}
