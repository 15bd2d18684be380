//! Digests a wrong output, so that reports can group the programs that printed the same output.

use std::io::{self, ErrorKind, Read};

/// A digest of the tokens of `output`. The amount and the kind of white space do not change it.
pub fn of_tokens(mut output: impl Read) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    let mut chunk = [0; 8 << 10];
    let mut tokens = Vec::new();
    let mut is_in_token = false;
    loop {
        let count = match output.read(&mut chunk) {
            Ok(0) => return Ok(hasher.finalize().to_string()),
            Ok(count) => count,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        tokens.clear();
        for &byte in &chunk[..count] {
            let was_in_token = is_in_token;
            is_in_token = !byte.is_ascii_whitespace();
            if is_in_token && !was_in_token {
                tokens.push(b' ');
            }
            if is_in_token {
                tokens.push(byte);
            }
        }
        hasher.update(&tokens);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tokens_count() {
        let digest = |text: &str| of_tokens(text.as_bytes()).unwrap();
        assert_eq!(digest("12 3\n"), digest(" 12\r\n\n3"));
        assert_ne!(digest("12 3"), digest("1 23"));
        assert_ne!(digest("12 3"), digest("123"));
        let in_two_reads = b"1".chain(&b"2 3"[..]);
        assert_eq!(of_tokens(in_two_reads).unwrap(), digest("12 3"));
    }
}
