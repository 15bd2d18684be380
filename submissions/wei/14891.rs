use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let input = io::read_to_string(io::stdin())?;
    let words: Vec<&str> = input.split_whitespace().collect();
    let mut gears: Vec<Vec<u8>> = words[..4].iter().map(|&word| word.into()).collect();
    let turns: usize = words[4].parse().unwrap();
    let mut done = 0;
    while done < turns {
        let start = words[5 + 2 * done].parse::<usize>().unwrap() - 1;
        let mut way = [0i32; 4];
        way[start] = words[6 + 2 * done].parse().unwrap();
        for i in 1..4 {
            if start + i < 4 && gears[start + i - 1][2] != gears[start + i][6] {
                way[start + i] = -way[start + i - 1];
            }
            if start >= i && gears[start - i][2] != gears[start - i + 1][6] {
                way[start - i] = -way[start - i + 1];
            }
        }
        for (gear, way) in gears.iter_mut().zip(way) {
            gear.rotate_right(way.rem_euclid(8) as usize);
        }
        done += 1;
    }
    let score: u8 = (0..4).map(|i| (gears[i][0] - b'0') << i).sum();
    writeln!(out, "{score}")
}
