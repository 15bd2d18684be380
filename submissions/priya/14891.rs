use std::io;

#[derive(Clone, Copy)]
struct Gear {
    teeth: [bool; 8],
}

impl Gear {
    fn parse(line: &str) -> Gear {
        Gear {
            teeth: std::array::from_fn(|i| line.as_bytes()[i] == b'1'),
        }
    }

    fn turned(self, direction: i32) -> Gear {
        let back = (8 - direction) as usize;
        Gear {
            teeth: std::array::from_fn(|i| self.teeth[(i + back) % 8]),
        }
    }

    fn drives(self, right: Gear) -> bool {
        self.teeth[2] != right.teeth[6]
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let mut gears: Vec<Gear> = words.by_ref().take(4).map(Gear::parse).collect();
    let numbers: Vec<i32> = words.map(|word| word.parse().unwrap()).collect();
    for turn in numbers[1..].chunks(2) {
        let before = gears.clone();
        let (mut at, mut direction) = (turn[0] as usize - 1, turn[1]);
        // Start from the leftmost gear that moves, then sweep to the right.
        while at > 0 && before[at - 1].drives(before[at]) {
            at -= 1;
            direction = -direction;
        }
        gears[at] = before[at].turned(direction);
        while at < 3 && before[at].drives(before[at + 1]) {
            at += 1;
            direction = -direction;
            gears[at] = before[at].turned(direction);
        }
    }
    let score: u32 = (0..4).map(|i| u32::from(gears[i].teeth[0]) << i).sum();
    println!("{score:2}");
}
