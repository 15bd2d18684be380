use std::io;

// Each gear is unrolled into a long tape, so that turning never has to wrap around.
const TAPE: usize = 160 << 20;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let tapes: Vec<Vec<u8>> = words[..4]
        .iter()
        .map(|gear| gear.as_bytes().repeat(TAPE / 8))
        .collect();
    let mut top = [TAPE / 2; 4];
    for turn in words[5..].chunks(2) {
        let start = turn[0].parse::<usize>().unwrap() - 1;
        let linked = |i: usize| tapes[i][top[i] + 2] != tapes[i + 1][top[i + 1] + 6];
        let mut step = [0isize; 4];
        step[start] = turn[1].parse().unwrap();
        for i in (start..3).take_while(|&i| linked(i)) {
            step[i + 1] = -step[i];
        }
        for i in (0..start).rev().take_while(|&i| linked(i)) {
            step[i] = -step[i + 1];
        }
        top = [0, 1, 2, 3].map(|i| top[i].wrapping_add_signed(-step[i]));
    }
    let score: u8 = (0..4).map(|i| (tapes[i][top[i]] - b'0') << i).sum();
    println!("{score}");
}
