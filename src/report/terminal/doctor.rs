//! Shows what `grader doctor` found out about the machine.

use super::table::{self, Cell};
use crate::files::display_name;
use crate::judge::Probe;
use crate::model::BackendKind;
use crate::report::text::{BOLD, DIM, GREEN, RED, YELLOW, painted, sanitize};
use crate::sandbox::BackendTrial;

/// Which back ends and which languages work.
pub struct Diagnosis {
    /// The operating system and its version.
    pub system: String,
    /// The back ends that confine, strongest first.
    pub backends: Vec<BackendTrial>,
    /// Each language's name, with the result of trying a tiny program in it.
    pub probes: Vec<(String, Probe)>,
}

impl Diagnosis {
    /// Whether this machine can grade. One working language is enough, because a missing language
    /// matters only to those who use it.
    pub fn can_grade(&self) -> bool {
        self.chosen_backend().is_some() && !self.working_languages().is_empty()
    }

    fn chosen_backend(&self) -> Option<BackendKind> {
        let working = self.backends.iter().find(|trial| trial.result.is_ok())?;
        Some(working.kind)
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
    let backends: Vec<_> = diagnosis.backends.iter().map(backend_row).collect();
    let languages: Vec<_> = diagnosis
        .probes
        .iter()
        .map(|(language, probe)| language_row(language, probe))
        .collect();
    format!(
        "{}\n{}\n{}\n{}\n{}\n",
        painted(BOLD, sanitize(&diagnosis.system)),
        table::render(&backends),
        painted(BOLD, "Languages"),
        table::render(&languages),
        conclusion(diagnosis)
    )
}

fn backend_row(trial: &BackendTrial) -> Vec<Cell> {
    let name = match trial.kind {
        BackendKind::Landlock => "Landlock",
        kind => kind.name(),
    };
    let protection = match &trial.result {
        Ok(protection) => protection,
        Err(cause) => return failing_row(name, Cell::styled("missing", YELLOW), cause),
    };
    match (protection.landlock, trial.kind) {
        (Some(version), _) => working_row(name, &format!("version {version}, with seccomp")),
        (None, BackendKind::UserId) => {
            working_row(name, "with seccomp; hides only the files that are private")
        }
        (None, _) => working_row(name, "with seccomp"),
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
            "give it a `probe` in grader.toml: a program that prints `ok`",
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
    let not_ready = painted(RED.bold(), "Not ready:");
    let Some(backend) = diagnosis.chosen_backend() else {
        return format!(
            "{not_ready} programs cannot be confined. One of the back ends above must work; under \
             WSL2, run `wsl --update`.\nFor code that you trust, --no-sandbox grades with the \
             limits but without confinement."
        );
    };
    let languages = diagnosis.working_languages();
    if languages.is_empty() {
        return format!(
            "{not_ready} no language works. Install one of them, as its line above says."
        );
    }
    let ready = painted(GREEN.bold(), "Ready to grade");
    format!(
        "{ready} {}.\nThe sandbox uses the {} back end.",
        sanitize(&languages.join(", ")),
        backend.name()
    )
}
