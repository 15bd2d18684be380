//! Problem 14891, Gears.

#[expect(dead_code, reason = "its main is not called here")]
#[path = "../../problems/14891/generator.rs"]
mod generator;
#[expect(dead_code, reason = "its main is not called here")]
#[path = "../../problems/14891/reference.rs"]
mod reference;

use std::collections::{BTreeSet, VecDeque};

use proptest::collection::vec;
use proptest::prelude::*;

use crate::{check_cases, seeded_config, strict_lines, strict_number};

struct Machine {
    gears: Vec<VecDeque<char>>,
    turns: Vec<Turn>,
}

#[derive(Debug, PartialEq)]
struct Turn {
    /// The index of the gear, from 0.
    gear: usize,
    clockwise: bool,
}

/// Parses an input, or returns `None` if it breaks any rule of the statement.
fn parse(text: &str) -> Option<Machine> {
    let lines = strict_lines(text)?;
    let (head, turns) = lines.split_at_checked(5)?;
    if strict_number(head[4], 1..=100)? != turns.len() {
        return None;
    }
    let gear = |line: &&str| {
        let legal = line.len() == 8 && line.chars().all(|pole| "01".contains(pole));
        legal.then(|| line.chars().collect())
    };
    let turn = |line: &&str| match line.split_once(' ')? {
        (gear, direction @ ("1" | "-1")) => Some(Turn {
            gear: strict_number(gear, 1..=4)? - 1,
            clockwise: direction == "1",
        }),
        _ => None,
    };
    Some(Machine {
        gears: head[..4].iter().map(gear).collect::<Option<_>>()?,
        turns: turns.iter().map(turn).collect::<Option<_>>()?,
    })
}

/// Rotates the teeth, and spreads each turn from gear to gear using a snapshot from before the
/// turn. The reference instead keeps offsets and reasons about parity.
fn naive_answer(text: &str) -> Option<u32> {
    let Machine { mut gears, turns } = parse(text)?;
    for turn in turns {
        let before = gears.clone();
        let mut turned = [false; 4];
        let mut pending = vec![turn];
        while let Some(Turn { gear, clockwise }) = pending.pop() {
            if std::mem::replace(&mut turned[gear], true) {
                continue;
            }
            if clockwise {
                gears[gear].rotate_right(1);
            } else {
                gears[gear].rotate_left(1);
            }
            if gear > 0 && before[gear][6] != before[gear - 1][2] {
                pending.push(Turn {
                    gear: gear - 1,
                    clockwise: !clockwise,
                });
            }
            if gear < 3 && before[gear][2] != before[gear + 1][6] {
                pending.push(Turn {
                    gear: gear + 1,
                    clockwise: !clockwise,
                });
            }
        }
    }
    let points = |(gear, points): (&VecDeque<char>, u32)| if gear[0] == '1' { points } else { 0 };
    Some(gears.iter().zip([1, 2, 4, 8]).map(points).sum())
}

proptest! {
    #![proptest_config(seeded_config(256))]

    // Four bits are often right by chance, so every prefix of the turns is scored.
    #[test]
    fn the_reference_matches_moving_the_teeth(
        gears in any::<[u8; 4]>(),
        turns in vec((1..=4, prop_oneof![Just(1), Just(-1)]), 1..=100),
    ) {
        let teeth = gears.map(|gear| format!("{gear:08b}\n")).concat();
        let mut so_far = String::new();
        for (count, (gear, direction)) in (1..).zip(turns) {
            so_far += &format!("{gear} {direction}\n");
            let input = format!("{teeth}{count}\n{so_far}");
            prop_assert_eq!(Some(reference::solve(&input)), naive_answer(&input), "{}", input);
        }
    }
}

#[test]
fn every_case_is_legal_and_has_the_correct_answer() {
    check_cases("14891", naive_answer, reference::solve);
}

#[test]
fn a_seed_alone_generates_legal_inputs_of_every_length() {
    let lengths: BTreeSet<_> = (0..2000)
        .map(|seed| generator::generate(&[&seed.to_string()]).unwrap())
        .map(|input| parse(&input).expect(&input).turns.len())
        .collect();
    assert_eq!(lengths, (1..=100).collect());
}

#[test]
fn the_generator_refuses_bad_arguments() {
    for line in [
        "",
        "x",
        "-1",
        "1 round",
        "1 spin 0",
        "1 spin 101",
        "1 spin 2 2",
    ] {
        let arguments: Vec<_> = line.split_whitespace().collect();
        assert_eq!(generator::generate(&arguments), None, "{line:?}");
    }
}

#[test]
fn the_legality_check_refuses_near_misses() {
    let legal = "00000000\n00001111\n00110011\n01010101\n1\n3 -1\n";
    assert_eq!(
        parse(legal).unwrap().turns,
        [Turn {
            gear: 2,
            clockwise: false
        }]
    );
    for (from, to) in [
        ("-1\n", "-1"),
        ("-1\n", "-1 \n"),
        ("\n", "\r\n"),
        ("3 ", "3  "),
        ("3 ", "0 "),
        ("3 ", "5 "),
        ("-1", "+1"),
        ("\n1\n", "\n2\n"),
        ("1\n3 -1", "0"),
        ("00000000", "0000000"),
        ("00000000", "00000002"),
    ] {
        let input = legal.replace(from, to);
        assert!(parse(&input).is_none(), "{input:?}");
    }
}
