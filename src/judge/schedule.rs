//! Spreads an ordered list of work over the cores, with results as if it were done in order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

/// Runs `work` on each index in `0..count`, in parallel. Returns the results in order, up to and
/// including the first one for which `stops` is true.
///
/// Indices are taken in order, so little work is wasted beyond a stop. Only idle threads join in, so
/// the pool is kept full both by one long list and by many short ones.
pub fn in_order<T: Send>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    stops: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let next_index = AtomicUsize::new(0);
    let end = AtomicUsize::new(count);
    let take_items = |_| {
        let mut done = Vec::new();
        loop {
            let index = next_index.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) {
                return done;
            }
            let result = work(index);
            if stops(&result) {
                end.fetch_min(index + 1, Relaxed);
            }
            done.push((index, result));
        }
    };
    let workers = (0..rayon::current_num_threads().min(count)).into_par_iter();
    let mut results: Vec<_> = workers.with_max_len(1).flat_map_iter(take_items).collect();
    results.sort_unstable_by_key(|(index, _)| *index);
    results.truncate(end.into_inner());
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(work)
    }

    #[test]
    fn the_first_stop_in_order_wins_over_an_earlier_one_in_time() {
        let later_one_done = Barrier::new(2);
        let work = |index| {
            // Item 3 cannot end before item 5 has begun.
            if index == 3 || index == 5 {
                later_one_done.wait();
            }
            index
        };
        let results = on_threads(2, || in_order(100, work, |&index| index == 3 || index == 5));
        assert_eq!(results, [0, 1, 2, 3]);
    }

    #[test]
    fn nothing_starts_after_a_stop() {
        let started = AtomicUsize::new(0);
        let work = |_| started.fetch_add(1, Relaxed);
        on_threads(1, || in_order(100, work, |&index| index == 9));
        assert_eq!(started.into_inner(), 10);
    }
}
