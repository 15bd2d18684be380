//! What `doctor` found out about the machine.

use super::table;
use super::table::Cell;
use crate::files::display_name;
use crate::judge::Probe;
use crate::report::text::{BOLD, DIM, GREEN, RED, YELLOW, painted, sanitize};
use crate::sandbox::Kernel;

pub struct Checkup {
    pub kernel: Kernel,
    /// By language.
    pub probes: Vec<(String, Probe)>,
}

impl Checkup {
    /// A missing language matters only to those who use it.
    pub fn is_fit(&self) -> bool {
        self.kernel.can_confine() && !self.working().is_empty()
    }

    fn working(&self) -> Vec<&str> {
        let probes = self.probes.iter();
        let working = probes.filter(|it| matches!(it.1, Probe::Works(_)));
        working.map(|it| &*it.0).collect()
    }
}

pub fn render(checkup: &Checkup) -> String {
    let kernel = &checkup.kernel;
    let signals = match kernel.landlock_scopes_signals() {
        true => "files and signals",
        false => "files; seccomp stands in for signals",
    };
    let landlock = (kernel.landlock.as_ref()).map(|it| format!("version {it}: guards {signals}"));
    let seccomp = (kernel.seccomp.as_ref()).map(|()| "guards the network and other calls".into());
    let protections = [("Landlock", landlock), ("seccomp", seccomp)].map(|(name, state)| {
        let (state, note) = match state {
            Ok(note) => (Cell::styled("works", GREEN), Cell::styled(&note, DIM)),
            Err(cause) => (Cell::styled("missing", RED), Cell::new(cause)),
        };
        vec![Cell::new(""), Cell::new(name), state, note]
    });
    let languages = Vec::from_iter(checkup.probes.iter().map(language_row));
    format!(
        "{}\n{}\n{}\n{}\n{}\n",
        painted(BOLD, format!("Linux {}", sanitize(&kernel.release))),
        table::render(&protections),
        painted(BOLD, "Languages"),
        table::render(&languages),
        conclusion(checkup)
    )
}

fn language_row((name, probe): &(String, Probe)) -> Vec<Cell> {
    let (state, note) = match probe {
        Probe::Works(tool) => {
            let tool = tool.as_ref().map(display_name).unwrap_or_default();
            (Cell::styled("works", GREEN), Cell::styled(&tool, DIM))
        }
        Probe::Untried => (
            Cell::styled("not tried", YELLOW),
            Cell::new("give it a `probe` in grader.toml: a source that prints `ok`"),
        ),
        Probe::Missing(fault) => (Cell::styled("missing", YELLOW), Cell::new(fault)),
        Probe::Broken(fault) => (Cell::styled("broken", RED), Cell::new(fault)),
    };
    vec![Cell::new(""), Cell::new(name), state, note]
}

fn conclusion(checkup: &Checkup) -> String {
    let unfit = painted(RED.bold(), "Not fit:");
    match (checkup.kernel.can_confine(), &checkup.working()[..]) {
        (false, _) => format!(
            "{unfit} programs cannot be confined. Use Linux 5.13 or later with Landlock on; under \
             WSL2, run `wsl --update`.\nFor code that you trust, --no-sandbox grades under limits alone."
        ),
        (true, []) => format!("{unfit} no language works. Install one, as its line says."),
        (true, working) => {
            let fit = painted(GREEN.bold(), "Ready to grade");
            format!("{fit} {}.", sanitize(&working.join(", ")))
        }
    }
}
