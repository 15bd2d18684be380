// A tile made in this move may merge again: 2 2 4 4 becomes 8 4.

fn push(line: &[u32]) -> Vec<u32> {
    let mut out = Vec::new();
    for &tile in line.iter().filter(|&&tile| tile != 0) {
        match out.last_mut() {
            Some(last) if *last == tile => *last *= 2,
            _ => out.push(tile),
        }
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
    let board: Vec<u32> = numbers.collect();
    println!("{}", search(&board, n, 5));
}
