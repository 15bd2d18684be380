//! Shows what `grader doctor` found out about the machine.

use super::table::{self, Cell};
use crate::files::display_name;
use crate::judge::Probe;
use crate::report::text::{BOLD, DIM, GREEN, RED, YELLOW, painted, sanitize};
use crate::sandbox::KernelSupport;

/// What the kernel offers, and which languages work.
pub struct Diagnosis {
    pub kernel: KernelSupport,
    /// Each language's name, with the result of trying a tiny program in it.
    pub probes: Vec<(String, Probe)>,
}

impl Diagnosis {
    /// Whether this machine can grade. One working language is enough, because a missing language
    /// matters only to those who use it.
    pub fn can_grade(&self) -> bool {
        self.kernel.can_confine() && !self.working_languages().is_empty()
    }

    fn working_languages(&self) -> Vec<&str> {
        self.probes
            .iter()
            .filter(|(_, probe)| matches!(probe, Probe::Works(_)))
            .map(|(language, _)| language.as_str())
            .collect()
    }
}

pub fn render(diagnosis: &Diagnosis) -> String {
    let kernel = &diagnosis.kernel;
    let languages: Vec<_> = diagnosis
        .probes
        .iter()
        .map(|(language, probe)| language_row(language, probe))
        .collect();
    format!(
        "{}\n{}\n{}\n{}\n{}\n",
        painted(BOLD, format!("Linux {}", sanitize(&kernel.release))),
        table::render(&[landlock_row(kernel), seccomp_row(kernel)]),
        painted(BOLD, "Languages"),
        table::render(&languages),
        conclusion(diagnosis)
    )
}

fn landlock_row(kernel: &KernelSupport) -> Vec<Cell> {
    let guarded = if kernel.landlock_scopes_signals() {
        "files and signals"
    } else {
        "files; seccomp stands in for signals"
    };
    match &kernel.landlock {
        Ok(version) => working_row("Landlock", &format!("version {version}: guards {guarded}")),
        Err(cause) => failing_row("Landlock", Cell::styled("missing", RED), cause),
    }
}

fn seccomp_row(kernel: &KernelSupport) -> Vec<Cell> {
    match &kernel.seccomp {
        Ok(()) => working_row("seccomp", "guards the network and other calls"),
        Err(cause) => failing_row("seccomp", Cell::styled("missing", RED), cause),
    }
}

fn language_row(language: &str, probe: &Probe) -> Vec<Cell> {
    match probe {
        Probe::Works(tool) => {
            let tool = tool.as_ref().map(display_name).unwrap_or_default();
            working_row(language, &tool)
        }
        Probe::Untried => failing_row(
            language,
            Cell::styled("not tried", YELLOW),
            "give it a `probe` in grader.toml: a source that prints `ok`",
        ),
        Probe::Missing(cause) => failing_row(language, Cell::styled("missing", YELLOW), cause),
        Probe::Broken(cause) => failing_row(language, Cell::styled("broken", RED), cause),
    }
}

/// The empty first cell indents the row, here and in [`failing_row`].
fn working_row(name: &str, note: &str) -> Vec<Cell> {
    vec![
        Cell::empty(),
        Cell::new(name),
        Cell::styled("works", GREEN),
        Cell::styled(note, DIM),
    ]
}

fn failing_row(name: &str, status: Cell, advice: &str) -> Vec<Cell> {
    vec![Cell::empty(), Cell::new(name), status, Cell::new(advice)]
}

fn conclusion(diagnosis: &Diagnosis) -> String {
    let not_ready = painted(RED.bold(), "Not fit:");
    if !diagnosis.kernel.can_confine() {
        return format!(
            "{not_ready} programs cannot be confined. Use Linux 5.13 or later with Landlock on; under \
             WSL2, run `wsl --update`.\nFor code that you trust, --no-sandbox grades under limits alone."
        );
    }
    let languages = diagnosis.working_languages();
    if languages.is_empty() {
        return format!("{not_ready} no language works. Install one, as its line says.");
    }
    let ready = painted(GREEN.bold(), "Ready to grade");
    format!("{ready} {}.", sanitize(&languages.join(", ")))
}
