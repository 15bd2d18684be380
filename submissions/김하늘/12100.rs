use std::io::Read;

const STEPS: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

fn tilt(board: &mut [[u32; 20]; 20], n: i32, (dr, dc): (i32, i32)) {
    // 벽에 가까운 타일부터 옮긴다.
    let mut cells: Vec<(i32, i32)> = (0..n * n).map(|i| (i / n, i % n)).collect();
    if dr + dc > 0 {
        cells.reverse();
    }
    for (mut r, mut c) in cells {
        let tile = board[r as usize][c as usize];
        while tile != 0 && (0..n).contains(&(r + dr)) && (0..n).contains(&(c + dc)) {
            let ahead = board[(r + dr) as usize][(c + dc) as usize];
            if ahead != 0 && ahead != tile {
                break;
            }
            board[r as usize][c as usize] = 0;
            r += dr;
            c += dc;
            board[r as usize][c as usize] += tile;
            if ahead == tile {
                break;
            }
        }
    }
}

fn dfs(board: [[u32; 20]; 20], n: i32, depth: u32, answer: &mut u32) {
    if depth == 5 {
        *answer = board.into_iter().flatten().fold(*answer, u32::max);
        return;
    }
    for step in STEPS {
        let mut copy = board;
        tilt(&mut copy, n, step);
        dfs(copy, n, depth + 1, answer);
    }
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut words = input.split_whitespace();
    let n: usize = words.next().unwrap().parse().unwrap();
    let mut board = [[0; 20]; 20];
    for (i, word) in words.enumerate() {
        board[i / n][i % n] = word.parse().unwrap();
    }
    let mut answer = 0;
    dfs(board, n as i32, 0, &mut answer);
    println!("{answer}");
}
