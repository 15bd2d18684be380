//! Measures the grader beside a floor in the same run. Use an idle machine.
//!
//! `cargo bench` runs every workload, and `cargo bench -- tiny class` those that are named.

#[path = "../../tests/cli/support/browser.rs"]
mod browser;
mod classes;
mod course;
mod measure;
mod page;
mod peers;
mod runs;
mod stress;

use anyhow::{Result, ensure};

type Workload = fn() -> Result<()>;

const WORKLOADS: [(&str, Workload); 8] = [
    ("tiny", runs::tiny),
    ("output", runs::output),
    ("class", classes::cpp),
    ("java", classes::java),
    ("scale", runs::scale),
    ("load", runs::load),
    ("page", page::open),
    ("stress", stress::known_solutions),
];

fn main() -> Result<()> {
    let mut wanted: Vec<_> = std::env::args().skip(1).collect();
    wanted.retain(|it| !it.starts_with('-'));
    let names = WORKLOADS.map(|it| it.0);
    let are_known = wanted.iter().all(|it| names.contains(&&**it));
    ensure!(are_known, "the workloads are {}", names.join(", "));

    println!(
        "{} cores. Each ratio is a median, with its range.",
        measure::cores()
    );
    for (name, workload) in WORKLOADS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            workload()?;
        }
    }
    Ok(())
}
