//! Shows progress on standard error: a bar on a terminal, and a few plain lines elsewhere.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::report::text::pluralize;

/// The least time between two plain lines, where standard error is not a terminal.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// A progress display that threads can share. Dropping it clears the bar.
pub struct Progress {
    bar: ProgressBar,
    /// The number of items with their noun, such as "12 submissions".
    total: String,
    items_done: AtomicUsize,
    last_line_time: Mutex<Instant>,
}

impl Progress {
    /// The bar fills over `steps`, while the text counts `items`.
    pub fn start(verb: &str, items: usize, noun: &str, steps: u64) -> Self {
        let style = ProgressStyle::with_template("{prefix} {bar:30} {msg} {elapsed}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let progress = Self {
            bar: ProgressBar::new(steps)
                .with_prefix(verb.to_owned())
                .with_style(style),
            total: pluralize(items, noun),
            items_done: AtomicUsize::new(0),
            last_line_time: Mutex::new(Instant::now()),
        };
        if progress.bar.is_hidden() {
            let _ = writeln!(io::stderr(), "{verb} {}", progress.total);
        } else {
            progress.bar.set_message(progress.count_text(0));
            progress.bar.enable_steady_tick(Duration::from_millis(200));
        }
        progress
    }

    /// Moves the bar on, without changing the count of items.
    pub fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        self.print_line_if_due();
    }

    /// Counts one more item, without moving the bar.
    pub fn item_done(&self) {
        let items_done = self.items_done.fetch_add(1, Relaxed) + 1;
        self.bar.set_message(self.count_text(items_done));
    }

    /// Counts one more item and moves the bar on, for work in which each item is one step.
    pub fn step(&self) {
        self.item_done();
        self.advance(1);
    }

    /// Switches to a later phase whose length is unknown, and shows `state` instead of a count.
    pub fn start_phase(&self, verb: &'static str, state: &str) {
        if self.bar.is_hidden() && self.bar.prefix() != verb {
            let _ = writeln!(io::stderr(), "{verb} {state}");
        }
        self.bar.set_prefix(verb);
        self.bar.set_message(state.to_owned());
    }

    fn print_line_if_due(&self) {
        if self.bar.is_hidden()
            && let Ok(mut last_line_time) = self.last_line_time.lock()
            && last_line_time.elapsed() >= LINE_INTERVAL
        {
            *last_line_time = Instant::now();
            let _ = writeln!(
                io::stderr(),
                "{} done",
                self.count_text(self.items_done.load(Relaxed))
            );
        }
    }

    fn count_text(&self, items_done: usize) -> String {
        format!("{items_done} of {}", self.total)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
