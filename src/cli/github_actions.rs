//! Notices GitHub Actions by its environment, and hands it a command's findings.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::console;
use crate::files::display_name;
use crate::report::github::Page;

/// Adds to the step's summary, and returns the lines to print as annotations. Elsewhere, nothing.
pub fn announce(page: impl FnOnce() -> Page) -> String {
    if env::var_os("GITHUB_ACTIONS").is_none_or(|it| it != "true") {
        return String::new();
    }
    let page = page();
    if let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|it| !it.is_empty())
        && let Err(error) = add_summary(path.as_ref(), &page)
    {
        console::warning(&format!(
            "cannot add the step summary to {}: {error}; check GITHUB_STEP_SUMMARY",
            display_name(path)
        ));
    }
    page.annotations(|path| in_repository(path).unwrap_or_else(|| path.to_owned()))
}

/// For a command that has no `Report`. Each is a title, and a text as the terminal shows it.
pub fn announce_errors(errors: impl IntoIterator<Item = (String, String)>) {
    console::print_aside(&announce(|| {
        let mut page = Page::default();
        errors
            .into_iter()
            .for_each(|(title, text)| page.add_error(&title, &text));
        page
    }));
}

/// Other commands of the step write to the same file, and share its limit.
fn add_summary(path: &Path, page: &Page) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    let used = file.metadata()?.len();
    file.write_all(page.summary(used).as_bytes())
}

/// GitHub finds a file from the top of the checkout, wherever the step ran.
fn in_repository(path: &str) -> Option<String> {
    let top = Path::new(&env::var_os("GITHUB_WORKSPACE")?)
        .canonicalize()
        .ok()?;
    // By its spelling, since it may run on through a zip.
    let mut whole = PathBuf::new();
    for part in std::path::absolute(path).ok()?.components() {
        match part {
            Component::ParentDir => _ = whole.pop(),
            other => whole.push(other),
        }
    }
    Some(display_name(whole.strip_prefix(top).ok()?))
}
