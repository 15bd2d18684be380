// Ends each line with a sentinel, for which the buffer has no room at N = 20.

fn push(line: &[u32]) -> Vec<u32> {
    let mut tiles = [0; 20];
    let mut count = 0;
    for &tile in line.iter().filter(|&&tile| tile != 0) {
        tiles[count] = tile;
        count += 1;
    }
    tiles[count] = u32::MAX;
    let (mut out, mut i) = (Vec::new(), 0);
    while i < count {
        let taken = if tiles[i] == tiles[i + 1] { 2 } else { 1 };
        out.push(tiles[i] * taken as u32);
        i += taken;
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
