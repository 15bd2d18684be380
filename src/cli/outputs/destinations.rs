//! The rules for a command that writes to several destinations.

use anyhow::{Result, bail};

use crate::cli::console;
use crate::report::Destination;

/// A destination, with the flag that gave it.
pub type FlaggedDestination<'a> = (&'static str, &'a Destination);

/// Fails if two reports would be written to the same place.
pub fn refuse_clashes(destinations: &[FlaggedDestination]) -> Result<()> {
    for (index, (flag, destination)) in destinations.iter().enumerate() {
        let mut later = destinations[index + 1..].iter();
        if let Some((other_flag, _)) = later.find(|(_, other)| other.clashes_with(destination)) {
            bail!(
                "{flag} and {other_flag} both write to {}; give each a file of its own",
                destination.name()
            );
        }
    }
    Ok(())
}

/// Prints the terminal's report. It goes to standard error if another report has standard output.
pub fn print_beside(destinations: &[FlaggedDestination], text: &str) -> Result<()> {
    let mut destinations = destinations.iter();
    if destinations.any(|(_, destination)| matches!(destination, Destination::StandardOutput)) {
        console::print_to_stderr(text);
        return Ok(());
    }
    console::print(text)
}
