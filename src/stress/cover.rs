//! Chooses a small set of counterexamples that catches the same submissions as all of them do.

use std::cmp::Reverse;

/// `failures[submission][input]` says whether that submission fails on that input. Returns the
/// indexes of the chosen inputs, none of which is redundant. Of equally good inputs, the earlier
/// wins.
pub fn small_cover(failures: &[Vec<bool>], input_count: usize) -> Vec<usize> {
    let is_caught = |fails: &[bool], inputs: &[usize]| inputs.iter().any(|&input| fails[input]);
    let mut chosen = Vec::new();
    loop {
        let uncaught = Vec::from_iter(failures.iter().filter(|fails| !is_caught(fails, &chosen)));
        let catch_count = |input: usize| uncaught.iter().filter(|fails| fails[input]).count();
        match (0..input_count).min_by_key(|&input| Reverse(catch_count(input))) {
            Some(best) if catch_count(best) > 0 => chosen.push(best),
            _ => break,
        }
    }
    // Later choices may catch every submission that an earlier choice catches.
    for input in chosen.clone() {
        let others = Vec::from_iter(chosen.iter().copied().filter(|&other| other != input));
        if (failures.iter()).all(|fails| !fails[input] || is_caught(fails, &others)) {
            chosen = others;
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cover(rows: &[&str]) -> Vec<usize> {
        let parse = |row: &&str| row.bytes().map(|cell| cell == b'x').collect();
        small_cover(&Vec::from_iter(rows.iter().map(parse)), rows[0].len())
    }

    #[test]
    fn one_input_that_catches_everyone_is_enough() {
        assert_eq!(cover(&["x.x", ".xx", "..x"]), [2]);
    }

    #[test]
    fn an_input_that_later_ones_make_needless_is_dropped() {
        assert_eq!(cover(&["xx.", "xx.", ".x.", "x.x", "x.x", "..x"]), [1, 2]);
    }

    #[test]
    fn a_submission_that_nothing_catches_is_left_out() {
        assert_eq!(cover(&["..", "xx"]), [0]);
    }
}
