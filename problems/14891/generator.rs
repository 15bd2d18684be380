//! Prints one input for Gears: `generator SEED [SHAPE [K]]`.

use std::env;
use std::process::ExitCode;

const MAX_TURNS: u64 = 100;

#[derive(Clone, Copy)]
enum Shape {
    /// Any teeth and any turns.
    Mixed,
    /// Mostly north gears between mostly south ones, so that chains run far.
    Gripping,
    /// Mostly one pole everywhere, so that chains stop early.
    Slipping,
    /// The same gear drives every turn.
    OneGear,
    /// Every turn goes the same way.
    OneWay,
    /// One turn over and over, which winds an offset as far as it can go.
    Spin,
}

const SHAPES: [(&str, Shape); 6] = [
    ("mixed", Shape::Mixed),
    ("gripping", Shape::Gripping),
    ("slipping", Shape::Slipping),
    ("one-gear", Shape::OneGear),
    ("one-way", Shape::OneWay),
    ("spin", Shape::Spin),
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

fn machine(random: &mut Random, shape: Shape, turns: u64) -> String {
    let mut text = String::new();
    let usual_pole = random.between(0, 1);
    for gear in 0..4 {
        for _ in 0..8 {
            let pole = match shape {
                Shape::Gripping if random.percent(60) => (usual_pole + gear) % 2,
                Shape::Slipping if random.percent(60) => usual_pole,
                _ => random.between(0, 1),
            };
            text += &pole.to_string();
        }
        text.push('\n');
    }
    text += &format!("{turns}\n");
    let mut gear = random.between(1, 4);
    let mut clockwise = random.percent(50);
    for _ in 0..turns {
        text += &format!("{gear} {}\n", if clockwise { 1 } else { -1 });
        if !matches!(shape, Shape::OneGear | Shape::Spin) {
            gear = random.between(1, 4);
        }
        if !matches!(shape, Shape::OneWay | Shape::Spin) {
            clockwise = random.percent(50);
        }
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
    let turns = match arguments.get(2) {
        Some(word) => word.parse().ok().filter(|n| (1..=MAX_TURNS).contains(n))?,
        // Faults gather at the bounds, so both get more than their share.
        None => match random.between(1, 4) {
            1 => MAX_TURNS,
            2 => random.between(1, 4),
            _ => random.between(1, MAX_TURNS),
        },
    };
    Some(machine(&mut random, shape, turns))
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let Some(input) = generate(&arguments) else {
        eprintln!("usage: generator SEED [SHAPE [K]]");
        eprintln!("  SEED   a whole number; it chooses whatever is left out");
        eprintln!("  SHAPE  {}", SHAPES.map(|(name, _)| name).join(", "));
        eprintln!("  K      1 to {MAX_TURNS}");
        return ExitCode::from(2);
    };
    print!("{input}");
    ExitCode::SUCCESS
}
