// Counts from 1 but bounds the loops as if from 0, so at N = 20 the last row and column are
// left empty.

const MAX_N: usize = 20;

fn push(line: &[u32]) -> Vec<u32> {
    let mut tiles = line.iter().filter(|&&tile| tile != 0).peekable();
    let mut out = Vec::new();
    while let Some(tile) = tiles.next() {
        out.push(tile + tiles.next_if_eq(&tile).unwrap_or(&0));
    }
    out
}

fn slide(board: &[u32], n: usize, direction: usize) -> Vec<u32> {
    let mut next = vec![0; n * n];
    for i in 0..n {
        let at = |j| [i * n + j, i * n + n - 1 - j, j * n + i, (n - 1 - j) * n + i][direction];
        let line: Vec<u32> = (0..n).map(|j| board[at(j)]).collect();
        for (j, tile) in push(&line).into_iter().enumerate() {
            next[at(j)] = tile;
        }
    }
    next
}

fn search(board: &[u32], n: usize, left: u32) -> u32 {
    let mut best = *board.iter().max().unwrap();
    if left > 0 {
        for direction in 0..4 {
            let next = slide(board, n, direction);
            best = best.max(search(&next, n, left - 1));
        }
    }
    best
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input
        .split_whitespace()
        .map(|word| word.parse::<u32>().unwrap());
    let n = numbers.next().unwrap() as usize;
    let cells: Vec<u32> = numbers.collect();
    let mut board = vec![0; n * n];
    for row in (1..MAX_N).take(n) {
        for column in (1..MAX_N).take(n) {
            let at = (row - 1) * n + column - 1;
            board[at] = cells[at];
        }
    }
    println!("{}", search(&board, n, 5));
}
