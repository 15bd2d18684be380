use std::io;

fn read_line() -> String {
    let mut line = String::new();
    io::stdin().read_line(&mut line).unwrap();
    line.trim().to_string()
}

fn main() {
    let mut gears: Vec<Vec<u8>> = (0..4).map(|_| read_line().into_bytes()).collect();
    let k: usize = read_line().parse().unwrap();
    for _ in 0..k {
        let command: Vec<i32> = read_line().split(' ').map(|x| x.parse().unwrap()).collect();
        let number = command[0] as usize - 1;
        let mut dirs = [0; 4];
        dirs[number] = command[1];
        // 왼쪽으로 전파
        for i in (0..number).rev() {
            if gears[i][2] != gears[i + 1][6] {
                dirs[i] = -dirs[i + 1];
            }
        }
        // 오른쪽으로 전파
        for i in number + 1..=gears.len() {
            if gears[i - 1][2] != gears[i][6] {
                dirs[i] = -dirs[i - 1];
            }
        }
        for (gear, dir) in gears.iter_mut().zip(dirs) {
            if dir == 1 {
                gear.rotate_right(1);
            } else if dir == -1 {
                gear.rotate_left(1);
            }
        }
    }
    let mut answer = 0;
    for (i, gear) in gears.iter().enumerate() {
        if gear[0] == b'1' {
            answer += 1 << i;
        }
    }
    println!("{answer}");
}
