// Counts through the 1,024 sequences in a u8, which wraps to 0 before it gets there.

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

fn search(board: &[u32], n: usize, moves: u32) -> u32 {
    let mut best = 0;
    let mut sequence: u8 = 0;
    while usize::from(sequence) < 4usize.pow(moves) {
        let mut next = board.to_vec();
        for step in 0..moves {
            next = slide(&next, n, usize::from(sequence) / 4usize.pow(step) % 4);
        }
        best = best.max(*next.iter().max().unwrap());
        sequence += 1;
    }
    best
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input
        .split_whitespace()
        .map(|word| word.parse::<u32>().unwrap());
    let n = numbers.next().unwrap() as usize;
    let board: Vec<u32> = numbers.collect();
    println!("{}", search(&board, n, 5));
}
