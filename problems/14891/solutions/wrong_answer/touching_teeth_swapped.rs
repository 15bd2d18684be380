// Takes tooth 6 for the right side of a gear and tooth 2 for the left.

fn rotate(gear: &mut [u8], direction: i32) {
    gear.rotate_right(direction.rem_euclid(8) as usize);
}

fn drive(gears: &mut [Vec<u8>], start: usize, direction: i32) {
    let mut spin = [0; 4];
    spin[start] = direction;
    for i in (0..start).rev() {
        if gears[i][6] != gears[i + 1][2] {
            spin[i] = -spin[i + 1];
        }
    }
    for i in start + 1..4 {
        if gears[i - 1][6] != gears[i][2] {
            spin[i] = -spin[i - 1];
        }
    }
    for (gear, spin) in gears.iter_mut().zip(spin) {
        rotate(gear, spin);
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let mut gears: Vec<Vec<u8>> = words.by_ref().take(4).map(Vec::from).collect();
    let numbers: Vec<i32> = words.map(|word| word.parse().unwrap()).collect();
    for turn in numbers[1..].chunks(2) {
        drive(&mut gears, turn[0] as usize - 1, turn[1]);
    }
    let score: u8 = (0..4).map(|i| (gears[i][0] - b'0') << i).sum();
    println!("{score}");
}
