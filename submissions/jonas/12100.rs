use std::io;

fn shift(cells: &mut [u64], order: &[usize]) {
    let mut tiles: Vec<u64> = order.iter().map(|&i| cells[i]).collect();
    tiles.retain(|&tile| tile != 0);
    let mut i = 0;
    while i + 1 < tiles.len() {
        if tiles[i] == tiles[i + 1] {
            tiles[i] += tiles.remove(i + 1);
        }
        i += 1;
    }
    tiles.resize(order.len(), 0);
    for (&i, tile) in order.iter().zip(tiles) {
        cells[i] = tile;
    }
}

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<u64> = text.split_whitespace().flat_map(str::parse).collect();
    let n = numbers[0] as usize;
    let mut best = 0;
    // Two bits a move: one for the axis, one for the end of it.
    for plan in 0..1 << 10 {
        let mut cells = numbers[1..].to_vec();
        for step in 0..5 {
            let bits = plan >> (2 * step);
            let (along, across) = if bits & 1 == 0 { (1, n) } else { (n, 1) };
            for line in 0..n {
                let mut order: Vec<usize> = (0..n).map(|i| line * across + i * along).collect();
                if bits & 2 != 0 {
                    order.reverse();
                }
                shift(&mut cells, &order);
            }
        }
        best = cells.into_iter().fold(best, u64::max);
    }
    println!("{best}");
}
