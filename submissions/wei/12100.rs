use std::io::{self, BufWriter, Write};

fn push(board: &[Vec<u32>], side: usize) -> Vec<Vec<u32>> {
    let n = board.len();
    let mut next = vec![vec![0; n]; n];
    for i in 0..n {
        let at = |j: usize| [(i, j), (i, n - 1 - j), (j, i), (n - 1 - j, i)][side];
        let mut stack: Vec<u32> = (0..n).rev().map(at).map(|(r, c)| board[r][c]).collect();
        stack.retain(|&tile| tile != 0);
        for (r, c) in (0..n).map(at) {
            next[r][c] = stack.pop().unwrap_or(0);
            if stack.last() == Some(&next[r][c]) {
                next[r][c] += stack.pop().unwrap();
            }
        }
    }
    next
}

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let input = io::read_to_string(io::stdin())?;
    let numbers: Vec<u32> = input.split_whitespace().flat_map(str::parse).collect();
    let start: Vec<Vec<u32>> = numbers[1..]
        .chunks(numbers[0] as usize)
        .map(Vec::from)
        .collect();
    let mut boards = vec![start];
    for _ in 0..5 {
        boards = boards
            .iter()
            .flat_map(|board| (0..4).map(|side| push(board, side)))
            .collect();
    }
    let best = boards.iter().flatten().flatten().max().unwrap();
    // Debug: list the final boards.
    let mut dump = String::new();
    for board in &boards {
        dump += &format!("{board:#?}\n");
        out.write_all(dump.as_bytes())?;
    }
    writeln!(out, "{best}")
}
