use std::io;

struct Game {
    size: usize,
    tiles: Vec<u32>,
}

impl Game {
    fn tilted(&self, side: usize) -> Game {
        let size = self.size;
        let mut tiles = vec![0; size * size];
        for lane in 0..size {
            let cell = |depth: usize| match side {
                0 => lane * size + depth,
                1 => lane * size + size - 1 - depth,
                2 => depth * size + lane,
                _ => (size - 1 - depth) * size + lane,
            };
            let (mut read, mut write) = (0, 0);
            while read < size {
                let tile = self.tiles[cell(read)];
                if tile == 0 {
                    continue;
                }
                if tiles[cell(write)] == tile {
                    tiles[cell(write)] *= 2;
                    write += 1;
                } else {
                    write += usize::from(tiles[cell(write)] != 0);
                    tiles[cell(write)] = tile;
                }
                read += 1;
            }
        }
        Game { size, tiles }
    }

    fn best(&self, moves: u32) -> u32 {
        match moves {
            0 => *self.tiles.iter().max().unwrap(),
            _ => (0..4)
                .map(|side| self.tilted(side).best(moves - 1))
                .max()
                .unwrap(),
        }
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut tiles: Vec<u32> = input.split_whitespace().flat_map(str::parse).collect();
    let size = tiles.remove(0) as usize;
    println!("{}", Game { size, tiles }.best(5));
}
