//! Reads the messages of compilers.

/// The first line of a compiler's message that states an error. Indented lines are skipped,
/// because they quote the source, which may be a reference that students must not see.
pub fn first_error(message: &str) -> Option<&str> {
    const ERROR_MARKERS: [&str; 3] = ["error:", "error[", "Error:"];
    message.lines().find(|line| {
        !line.starts_with(' ') && ERROR_MARKERS.iter().any(|marker| line.contains(marker))
    })
}

/// Whether a C or C++ compiler's first error is at a line and column of a source, as in
/// `main.c:3:14: error: …`. The linker never ran in that case.
pub(super) fn points_into_source(message: &str) -> bool {
    let location = first_error(message).and_then(|error| error.split_once(": "));
    location.is_some_and(|(location, _error)| {
        let mut line_and_column = location.rsplit(':').take(2);
        line_and_column.all(|number| number.parse::<u64>().is_ok())
    })
}

/// Whether a C or C++ compiler's `error` says that it could not find `header`.
pub fn is_missing_header(error: &str, header: &str) -> bool {
    error.contains(&format!("{header}: No such file"))
}
