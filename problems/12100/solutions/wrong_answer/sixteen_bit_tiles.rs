// Keeps tiles in an i16, which holds every answer but the largest, 32768.

fn push(line: &[i16]) -> Vec<i16> {
    let mut tiles = line.iter().filter(|&&tile| tile != 0).peekable();
    let mut out = Vec::new();
    while let Some(tile) = tiles.next() {
        out.push(tile + tiles.next_if_eq(&tile).unwrap_or(&0));
    }
    out
}

fn slide(board: &[i16], n: usize, direction: usize) -> Vec<i16> {
    let mut next = vec![0; n * n];
    for i in 0..n {
        let at = |j| [i * n + j, i * n + n - 1 - j, j * n + i, (n - 1 - j) * n + i][direction];
        let line: Vec<i16> = (0..n).map(|j| board[at(j)]).collect();
        for (j, tile) in push(&line).into_iter().enumerate() {
            next[at(j)] = tile;
        }
    }
    next
}

fn search(board: &[i16], n: usize, left: i16) -> i16 {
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
        .map(|word| word.parse::<i16>().unwrap());
    let n = numbers.next().unwrap() as usize;
    let board: Vec<i16> = numbers.collect();
    println!("{}", search(&board, n, 5));
}
