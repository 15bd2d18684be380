//! Prints one input for 2048 (Easy): `generator SEED [SHAPE [N]]`.

use std::env;
use std::process::ExitCode;

const MAX_SIZE: u64 = 20;
const MAX_EXPONENT: u64 = 10;

#[derive(Clone, Copy)]
enum Shape {
    /// Any tile in every cell.
    Dense,
    /// About two tiles a line, which have to travel before they meet.
    Sparse,
    /// Three neighbouring values, so that merges lead to more merges.
    Narrow,
    /// One value among gaps: long runs of odd and even length.
    Equal,
    /// Only 512 and 1024, for answers near the largest.
    Large,
    /// A few large tiles that many small ones keep apart.
    Buried,
}

const SHAPES: [(&str, Shape); 6] = [
    ("dense", Shape::Dense),
    ("sparse", Shape::Sparse),
    ("narrow", Shape::Narrow),
    ("equal", Shape::Equal),
    ("large", Shape::Large),
    ("buried", Shape::Buried),
];

/// SplitMix64. All arithmetic is on `u64`, so every machine draws the same numbers.
struct Random(u64);

impl Random {
    fn between(&mut self, low: u64, high: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (bits ^ (bits >> 31)) % (high - low + 1)
    }

    fn percent(&mut self, chance: u64) -> bool {
        self.between(1, 100) <= chance
    }
}

fn board(random: &mut Random, shape: Shape, size: u64) -> String {
    let base = random.between(1, MAX_EXPONENT - 2);
    let filled = match shape {
        Shape::Dense => 100,
        Shape::Sparse => 200 / (size + 2),
        Shape::Equal => random.between(20, 90),
        Shape::Narrow | Shape::Large | Shape::Buried => random.between(60, 100),
    };
    // The statement promises a tile, so one cell is filled whatever the odds.
    let certain = random.between(0, size * size - 1);
    let mut text = format!("{size}\n");
    for cell in 0..size * size {
        let exponent = match shape {
            Shape::Dense | Shape::Sparse => random.between(1, MAX_EXPONENT),
            Shape::Narrow => random.between(base, base + 2),
            Shape::Equal => base,
            Shape::Large => random.between(MAX_EXPONENT - 1, MAX_EXPONENT),
            Shape::Buried if random.percent(100 / size) => random.between(8, MAX_EXPONENT),
            Shape::Buried => random.between(1, 5),
        };
        let present = random.percent(filled) || cell == certain;
        let tile: u64 = if present { 1 << exponent } else { 0 };
        text += &tile.to_string();
        text.push(if cell % size == size - 1 { '\n' } else { ' ' });
    }
    text
}

/// The input that the arguments describe, or `None` if they are not understood.
pub fn generate(arguments: &[&str]) -> Option<String> {
    if arguments.len() > 3 {
        return None;
    }
    let mut random = Random(arguments.first()?.parse().ok()?);
    let (_, shape) = match arguments.get(1) {
        Some(wanted) => *SHAPES.iter().find(|(name, _)| name == wanted)?,
        None => SHAPES[random.between(0, SHAPES.len() as u64 - 1) as usize],
    };
    let size = match arguments.get(2) {
        Some(word) => word.parse().ok().filter(|n| (1..=MAX_SIZE).contains(n))?,
        // Faults gather at the bounds, so both get more than their share.
        None => match random.between(1, 4) {
            1 => MAX_SIZE,
            2 => random.between(1, 4),
            _ => random.between(1, MAX_SIZE),
        },
    };
    Some(board(&mut random, shape, size))
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let Some(input) = generate(&arguments) else {
        eprintln!("usage: generator SEED [SHAPE [N]]");
        eprintln!("  SEED   a whole number; it chooses whatever is left out");
        eprintln!("  SHAPE  {}", SHAPES.map(|(name, _)| name).join(", "));
        eprintln!("  N      1 to {MAX_SIZE}");
        return ExitCode::from(2);
    };
    print!("{input}");
    ExitCode::SUCCESS
}
