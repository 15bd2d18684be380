//! Tests of how few runs shrinking needs, and of how it leaves a local minimum.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::with_spec::SpecInput;
use super::{Attempt, Shrinker};
use crate::stress::test_specs::parse;

/// Shrinks an input that is one line of numbers. `answer` stands for the reference. Returns the
/// result, and how many runs of the submission it took to get there.
fn shrink(
    spec: &str,
    mut best: Vec<i64>,
    fails: fn(&[i64]) -> bool,
    answer: fn(&[i64]) -> i64,
) -> (Vec<i64>, usize) {
    let spec = parse(spec).unwrap();
    let text = Vec::from_iter(best.iter().map(i64::to_string)).join(" ") + "\n";
    let runs = AtomicUsize::new(0);
    let runs_to_result = AtomicUsize::new(0);
    let find_failure = |text: &str, same_answer_as: Option<&Vec<i64>>| {
        let values = Vec::from_iter(text.split_whitespace().flat_map(str::parse));
        if same_answer_as.is_some_and(|earlier| answer(earlier) != answer(&values)) {
            return Ok(Attempt::AnswerChanged);
        }
        runs.fetch_add(1, Relaxed);
        Ok(if fails(&values) {
            Attempt::Failed(values)
        } else {
            Attempt::Passed
        })
    };
    // On more threads, a few runs would be wasted beyond each failure.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    pool.unwrap().install(|| {
        let shrinker = Shrinker {
            find_failure: &find_failure,
            is_timeout: false,
            deadline: Instant::now() + Duration::from_secs(3600),
            on_step: &|_| runs_to_result.store(runs.load(Relaxed), Relaxed),
        };
        assert!(
            shrinker
                .shrink(SpecInput::new(&spec, text).unwrap(), &mut best)
                .is_ok()
        );
    });
    (best, runs_to_result.into_inner())
}

fn shrink_long_list(fails: fn(&[i64]) -> bool, answer: fn(&[i64]) -> i64) -> (Vec<i64>, usize) {
    shrink("a[1..120]: 1..120", Vec::from_iter(1..=120), fails, answer)
}

#[test]
fn a_walk_leaves_a_minimum_that_no_single_edit_simplifies() {
    let has_exact_sum = |values: &[i64]| values.iter().sum::<i64>() == 32;
    let spec = "a[16]: {0, 2, 4, 8, 16}";
    let (simplest, _) = shrink(spec, vec![2; 16], has_exact_sum, |_| 0);
    let filled = simplest.iter().filter(|&&value| value != 0).count();
    assert!(has_exact_sum(&simplest) && filled <= 10, "{simplest:?}");
}

#[test]
fn one_failing_value_among_many_is_isolated_in_few_runs() {
    let (simplest, runs) = shrink_long_list(|values| values.contains(&77), |_| 0);
    assert_eq!(simplest, [77]);
    assert!(
        runs <= 21,
        "{runs} runs, where halving needs at most three for each of 7 cuts"
    );
}

#[test]
fn the_answer_filter_saves_runs_and_hides_no_simpler_input() {
    fn needed_count(values: &[i64]) -> i64 {
        (1..=8).filter(|step| values.contains(&(step * 14))).count() as i64
    }
    let fails = |values: &[i64]| needed_count(values) == 8;
    let (simplest, unfiltered_runs) = shrink_long_list(fails, |_| 0);
    assert_eq!(simplest, [14, 28, 42, 56, 70, 84, 98, 112]);
    let (filtered, runs) = shrink_long_list(fails, needed_count);
    assert_eq!(filtered, simplest);
    assert!(runs < unfiltered_runs, "{runs} against {unfiltered_runs}");
    // Every edit changes a sum, so the filter lets nothing through until it is dropped.
    let sum = |values: &[i64]| values.iter().sum();
    assert_eq!(shrink_long_list(fails, sum).0, simplest);
}
