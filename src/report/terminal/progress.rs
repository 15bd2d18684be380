//! Shows on standard error that work goes on: a bar on a terminal, and a few plain lines elsewhere.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::report::text::pluralize;

const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    /// Such as "12 submissions".
    total: String,
    done: AtomicUsize,
    last_line: Mutex<Instant>,
}

impl Progress {
    /// The bar fills over `steps`, while the text counts `items`.
    pub fn start(verb: &str, items: usize, noun: &str, steps: u64) -> Self {
        let style = ProgressStyle::with_template("{prefix} {bar:30} {msg} {elapsed}");
        let progress = Self {
            bar: (ProgressBar::new(steps).with_prefix(verb.to_owned()))
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            total: pluralize(items, noun),
            done: AtomicUsize::new(0),
            last_line: Mutex::new(Instant::now()),
        };
        if progress.bar.is_hidden() {
            let _ = writeln!(io::stderr(), "{verb} {}", progress.total);
        } else {
            progress.bar.set_message(progress.tally(0));
            progress.bar.enable_steady_tick(Duration::from_millis(200));
        }
        progress
    }

    pub fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        self.now_and_then();
    }

    pub fn item_done(&self) {
        let tally = self.tally(self.done.fetch_add(1, Relaxed) + 1);
        self.bar.set_message(tally);
    }

    /// Where each item is one step.
    pub fn step(&self) {
        self.item_done();
        self.advance(1);
    }

    /// For work that follows, and has no known end.
    pub fn turn_to(&self, verb: &'static str, state: &str) {
        if self.bar.is_hidden() && self.bar.prefix() != verb {
            let _ = writeln!(io::stderr(), "{verb} {state}");
        }
        self.bar.set_prefix(verb);
        self.bar.set_message(state.to_owned());
    }

    fn now_and_then(&self) {
        if self.bar.is_hidden()
            && let Ok(mut last_line) = self.last_line.lock()
            && last_line.elapsed() >= BETWEEN_LINES
        {
            *last_line = Instant::now();
            let _ = writeln!(io::stderr(), "{} done", self.tally(self.done.load(Relaxed)));
        }
    }

    fn tally(&self, done: usize) -> String {
        format!("{done} of {}", self.total)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
