//! Problem 12100, 2048 (Easy).

#[expect(dead_code, reason = "its main is not called here")]
#[path = "../../problems/12100/generator.rs"]
mod generator;
#[expect(dead_code, reason = "its main is not called here")]
#[path = "../../problems/12100/reference.rs"]
mod reference;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::{check_cases, seeded_config, strict_lines, strict_number};
use reference::{Board, Direction};

type Grid = Vec<Vec<u32>>;

/// Each direction with the step, in rows and columns, that a tile takes.
const STEPS: [(Direction, (isize, isize)); 4] = [
    (Direction::Left, (0, -1)),
    (Direction::Right, (0, 1)),
    (Direction::Up, (-1, 0)),
    (Direction::Down, (1, 0)),
];

/// Parses an input, or returns `None` if it breaks any rule of the statement.
fn parse(text: &str) -> Option<Grid> {
    let lines = strict_lines(text)?;
    let size = strict_number(lines[0], 1..=20)?;
    let cell = |word| {
        let value = strict_number(word, 0..=1024)? as u32;
        (value != 1 && value.count_ones() <= 1).then_some(value)
    };
    let grid: Grid = lines[1..]
        .iter()
        .map(|line| line.split(' ').map(cell).collect())
        .collect::<Option<_>>()?;
    let is_square = grid.len() == size && grid.iter().all(|row| row.len() == size);
    (is_square && grid.iter().flatten().any(|&tile| tile != 0)).then_some(grid)
}

fn render(grid: &Grid) -> String {
    let mut text = format!("{}\n", grid.len());
    for row in grid {
        let words: Vec<_> = row.iter().map(u32::to_string).collect();
        text += &(words.join(" ") + "\n");
    }
    text
}

/// Makes one move by walking each tile a cell at a time and flagging merged tiles. This
/// deliberately shares no idea with the reference, which pairs tiles line by line.
fn tilt(grid: &Grid, (down, right): (isize, isize)) -> Grid {
    let size = grid.len();
    let mut grid = grid.clone();
    let mut merged = vec![vec![false; size]; size];
    let mut cells: Vec<usize> = (0..size * size).collect();
    if down + right > 0 {
        cells.reverse();
    }
    for cell in cells {
        let (mut row, mut column) = (cell / size, cell % size);
        let tile = std::mem::take(&mut grid[row][column]);
        while tile != 0 && grid[row][column] == 0 {
            let next_row = row.wrapping_add_signed(down);
            let next_column = column.wrapping_add_signed(right);
            if next_row >= size
                || next_column >= size
                || merged[next_row][next_column]
                || (grid[next_row][next_column] != 0 && grid[next_row][next_column] != tile)
            {
                break;
            }
            (row, column) = (next_row, next_column);
        }
        merged[row][column] = grid[row][column] != 0;
        grid[row][column] += tile;
    }
    grid
}

/// Tries every sequence of moves. The statement says "at most five moves", so the intermediate
/// boards count too.
fn naive_answer(text: &str) -> Option<u32> {
    let mut level = vec![parse(text)?];
    let mut reached = level.clone();
    for _ in 0..5 {
        level = level
            .iter()
            .flat_map(|grid| STEPS.map(|(_, step)| tilt(grid, step)))
            .collect();
        reached.extend_from_slice(&level);
    }
    reached.into_iter().flatten().flatten().max()
}

/// Generates legal boards. Half of them use only a few values, because otherwise hardly any tiles
/// would merge.
fn grids(sizes: RangeInclusive<usize>) -> impl Strategy<Value = Grid> {
    let exponents = prop_oneof![Just(1..=10), (1..=8u32).prop_map(|low| low..=low + 2)];
    (sizes, exponents, 0.1..1.0)
        .prop_flat_map(|(size, exponents, filled)| {
            let cell = proptest::option::weighted(filled, exponents)
                .prop_map(|exponent| exponent.map_or(0, |exponent| 1 << exponent));
            vec(vec(cell, size), size)
        })
        .prop_filter("a board has a tile", |grid| {
            grid.concat().iter().any(|&tile| tile != 0)
        })
}

proptest! {
    #![proptest_config(seeded_config(128))]

    #[test]
    fn a_slide_matches_walking_the_tiles(grid in grids(1..=20)) {
        let board = Board { size: grid.len(), cells: grid.concat() };
        for (direction, step) in STEPS {
            prop_assert_eq!(board.slide(direction).cells, tilt(&grid, step).concat());
        }
    }

    // Small boards keep this quick; the hidden cases cover every larger size.
    #[test]
    fn the_reference_matches_the_naive_search(grid in grids(1..=6)) {
        let input = render(&grid);
        prop_assert_eq!(Some(reference::solve(&input)), naive_answer(&input));
    }
}

#[test]
fn every_case_is_legal_and_has_the_correct_answer() {
    check_cases("12100", naive_answer, reference::solve);
}

#[test]
fn a_seed_alone_generates_legal_boards_of_every_size() {
    let sizes: BTreeSet<_> = (0..500)
        .map(|seed| generator::generate(&[&seed.to_string()]).unwrap())
        .map(|input| parse(&input).expect(&input).len())
        .collect();
    assert_eq!(sizes, (1..=20).collect());
}

#[test]
fn the_generator_refuses_bad_arguments() {
    for line in [
        "",
        "x",
        "-1",
        "1 round",
        "1 dense 0",
        "1 dense 21",
        "1 dense 2 2",
    ] {
        let arguments: Vec<_> = line.split_whitespace().collect();
        assert_eq!(generator::generate(&arguments), None, "{line:?}");
    }
}

#[test]
fn the_legality_check_refuses_near_misses() {
    assert_eq!(parse("2\n2 0\n0 4\n"), Some(vec![vec![2, 0], vec![0, 4]]));
    let bad_layout = [
        "1\n2",
        "1\n2\n\n",
        "1\r\n2\r\n",
        "1\n2 \n",
        "1\n02\n",
        "2\n2  0\n0 4\n",
    ];
    let bad_content = [
        "0\n",
        "1\n0\n",
        "1\n1\n",
        "1\n6\n",
        "1\n2048\n",
        "2\n2 0\n",
        "2\n2\n4\n",
    ];
    for input in bad_layout.into_iter().chain(bad_content) {
        assert_eq!(parse(input), None, "{input:?}");
    }
}
