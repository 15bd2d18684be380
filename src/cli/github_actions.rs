//! Detects GitHub Actions from the environment, and gives it annotations and a step summary.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::console;
use crate::files::display_name;
use crate::report::github::Page;
use crate::report::text::sanitize;

/// An error of a command that has no `Report`.
pub struct Annotation {
    pub title: String,
    /// The text as the terminal shows it.
    pub text: String,
}

impl Annotation {
    /// Prints the error "`title`: `reason`", and returns its annotation.
    pub fn print_error(title: String, reason: &str) -> Self {
        console::error(&format!("{title}: {reason}"));
        let text = sanitize(reason);
        Self { title, text }
    }
}

/// Adds the page to the step's summary, and returns the lines to print as annotations. Outside
/// GitHub Actions it does nothing, and returns no lines.
pub fn announce(make_page: impl FnOnce() -> Page) -> String {
    if env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return String::new();
    }
    let page = make_page();
    if let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty())
        && let Err(error) = append_summary(path.as_ref(), &page)
    {
        console::warning(&format!(
            "cannot add the step summary to {}: {error}; check GITHUB_STEP_SUMMARY",
            display_name(path)
        ));
    }
    page.annotations(|path| path_in_repository(path).unwrap_or_else(|| path.to_owned()))
}

pub fn announce_errors(errors: &[Annotation]) {
    console::print_to_stderr(&announce(|| {
        let mut page = Page::default();
        for Annotation { title, text } in errors {
            page.add_error(title, text);
        }
        page
    }));
}

/// Other commands of the step write to the same file, and all share its size limit.
fn append_summary(path: &Path, page: &Page) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    let bytes_used = file.metadata()?.len();
    file.write_all(page.summary(bytes_used).as_bytes())
}

/// GitHub looks for a file from the top of the checkout, whichever folder the step ran in.
fn path_in_repository(path: &str) -> Option<String> {
    let checkout = Path::new(&env::var_os("GITHUB_WORKSPACE")?)
        .canonicalize()
        .ok()?;
    // The path may lead into a zip, so `..` is resolved without looking at the disk.
    let mut absolute = PathBuf::new();
    for component in std::path::absolute(path).ok()?.components() {
        match component {
            Component::ParentDir => _ = absolute.pop(),
            other => absolute.push(other),
        }
    }
    Some(display_name(absolute.strip_prefix(checkout).ok()?))
}
