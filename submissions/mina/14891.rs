use std::io;

// A gear is one byte with its top tooth in the highest bit.
fn tooth(gear: u8, position: u32) -> u8 {
    (gear >> (7 - position)) & 1
}

fn main() {
    let mut lines = io::stdin().lines().map(Result::unwrap);
    let mut gears = [0u8; 4].map(|_| u8::from_str_radix(lines.next().unwrap().trim(), 2).unwrap());
    for line in lines.skip(1) {
        let (gear, direction) = line.trim().split_once(' ').unwrap();
        let driver = gear.parse::<usize>().unwrap() - 1;
        let grips = [0, 1, 2].map(|i| tooth(gears[i], 2) != tooth(gears[i + 1], 6));
        for (i, gear) in gears.iter_mut().enumerate() {
            let between = &grips[i.min(driver)..i.max(driver)];
            if between.contains(&false) {
                continue;
            }
            *gear = if (direction == "1") == (i % 2 == driver % 2) {
                gear.rotate_right(1)
            } else {
                gear.rotate_left(1)
            };
        }
    }
    let score = gears.iter().rfold(0, |sum, &gear| sum * 2 + tooth(gear, 0));
    println!("{score}");
}
