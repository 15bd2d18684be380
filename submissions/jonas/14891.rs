use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let mut wheels: Vec<Vec<char>> = lines[..4].iter().map(|l| l.chars().collect()).collect();
    for line in &lines[5..] {
        let pair: Vec<i32> = line.split_whitespace().flat_map(str::parse).collect();
        let first = pair[0] as usize - 1;
        let mut moves = [0; 4];
        moves[first] = pair[1];
        for i in first..3 {
            if wheels[i][2] != wheels[i + 1][6] {
                moves[i + 1] = -moves[i];
            }
        }
        for i in (0..first).rev() {
            if wheels[i][2] != wheels[i + 1][6] {
                moves[i] = -moves[i + 1];
            }
        }
        for (wheel, way) in wheels.iter_mut().zip(moves) {
            match way {
                1 => wheel.rotate_right(1),
                -1 => wheel.rotate_left(1),
                _ => {}
            }
        }
    }
    let total: usize = (0..4).filter(|&i| wheels[i][0] == '1').map(|i| i + 1).sum();
    println!("{total}");
}
