// The remainder of a negative offset is negative, and indexes far outside the gear.

fn tooth(gear: &[u8], top: i32, position: i32) -> u8 {
    gear[((top + position) % 8) as usize]
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let gears: Vec<&[u8]> = words.by_ref().take(4).map(str::as_bytes).collect();
    let numbers: Vec<i32> = words.map(|word| word.parse().unwrap()).collect();
    let mut top = [0; 4];
    for turn in numbers[1..].chunks(2) {
        let grips = |i: usize| tooth(gears[i], top[i], 2) != tooth(gears[i + 1], top[i + 1], 6);
        let start = turn[0] as usize - 1;
        let mut spin = [0; 4];
        spin[start] = turn[1];
        for i in (0..start).rev().take_while(|&i| grips(i)) {
            spin[i] = -spin[i + 1];
        }
        for i in (start..3).take_while(|&i| grips(i)) {
            spin[i + 1] = -spin[i];
        }
        for (top, spin) in top.iter_mut().zip(spin) {
            *top -= spin;
        }
    }
    let score: u8 = (0..4)
        .map(|i| (tooth(gears[i], top[i], 0) - b'0') << i)
        .sum();
    println!("{score}");
}
