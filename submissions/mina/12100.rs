use std::io::{self, BufRead};

type Grid = Vec<Vec<u32>>;

fn rotated(grid: &Grid) -> Grid {
    (0..grid.len())
        .map(|column| grid.iter().rev().map(|row| row[column]).collect())
        .collect()
}

fn pushed_left(row: &[u32]) -> Vec<u32> {
    let mut result = Vec::new();
    let mut waiting = None;
    for &tile in row.iter().filter(|&&tile| tile > 0) {
        if waiting == Some(tile) {
            result.push(2 * tile);
            waiting = None;
        } else {
            result.extend(waiting.replace(tile));
        }
    }
    result.extend(waiting);
    result.resize(row.len(), 0);
    result
}

// Rotating never changes the largest tile, so the grid need not be turned back.
fn best(mut grid: Grid, moves: u32) -> u32 {
    if moves == 0 {
        return grid.into_iter().flatten().max().unwrap();
    }
    let mut answer = 0;
    for _ in 0..4 {
        let next = grid.iter().map(|row| pushed_left(row)).collect();
        answer = answer.max(best(next, moves - 1));
        grid = rotated(&grid);
    }
    answer
}

fn main() {
    let mut grid = Grid::new();
    for line in io::stdin().lock().lines().skip(1) {
        grid.push(
            line.unwrap()
                .split_whitespace()
                .map(|word| word.parse().unwrap())
                .collect(),
        );
    }
    println!("{}", best(grid, 5));
}
