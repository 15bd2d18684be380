use std::io;

fn move_board(mut board: Vec<Vec<u32>>, dir: usize) -> Vec<Vec<u32>> {
    let n = board.len();
    if dir >= 2 {
        board = (0..n)
            .map(|c| board.iter().map(|row| row[c]).collect())
            .collect();
    }
    for row in &mut board {
        if dir % 2 == 1 {
            row.reverse();
        }
        row.retain(|&x| x != 0);
        for i in 1..row.len() {
            if row[i - 1] == row[i] {
                row[i - 1] *= 2;
                row[i] = 0;
            }
        }
        row.retain(|&x| x != 0);
        row.resize(n, 0);
    }
    board
}

fn solve(board: Vec<Vec<u32>>, count: u32) -> u32 {
    if count == 5 {
        return board.into_iter().flatten().max().unwrap();
    }
    let mut answer = 0;
    for dir in 0..4 {
        answer = answer.max(solve(move_board(board, dir), count + 1));
    }
    answer
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let board = input
        .lines()
        .skip(1)
        .map(|line| line.split(' ').flat_map(str::parse).collect())
        .collect();
    println!("{}", solve(board, 0));
}
