use std::collections::VecDeque;
use std::io::Read;

// 이웃을 먼저 돌리고 자신은 마지막에 돌려야 돌기 전의 극끼리 비교된다.
fn turn(gears: &mut [VecDeque<char>], now: usize, from: usize, clockwise: bool) {
    if now > 0 && now - 1 != from && gears[now - 1][2] != gears[now][6] {
        turn(gears, now - 1, now, !clockwise);
    }
    if now < 3 && now + 1 != from && gears[now][2] != gears[now + 1][6] {
        turn(gears, now + 1, now, !clockwise);
    }
    if clockwise {
        gears[now].rotate_right(1);
    } else {
        gears[now].rotate_left(1);
    }
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let mut gears: Vec<VecDeque<char>> = words[..4]
        .iter()
        .map(|word| word.chars().collect())
        .collect();
    for command in words[5..].chunks(2) {
        let start = command[0].parse::<usize>().unwrap() - 1;
        turn(&mut gears, start, start, command[1] == "1");
    }
    let mut score = 0;
    for (gear, points) in gears.iter().zip([1, 2, 4, 8]) {
        if gear[0] == '1' {
            score += points;
        }
    }
    println!("{score}");
}
