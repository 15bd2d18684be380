//! Reads a Cargo project, to be built with rustc alone. Cargo would let a submission choose its own
//! flags and run a build script, so only the edition and the library's name are taken from it.

use bstr::ByteSlice;
use toml::{Table, Value};

use crate::language::error::BuildError;

/// The name of a project's manifest.
pub const MANIFEST: &str = "Cargo.toml";
/// The root of a project's library crate, relative to its manifest.
pub const LIBRARY: &str = "src/lib.rs";

/// The edition that Cargo assumes for a package that states none.
const DEFAULT_EDITION: &str = "2015";

/// What the grader uses of a `Cargo.toml`.
pub struct Manifest {
    /// `None` leaves the edition to the recipe, as when it is inherited from a workspace.
    pub edition: Option<String>,
    pub library_name: Option<String>,
    /// Dependencies are never available. One is named to explain a failed build.
    pub first_dependency: Option<String>,
}

impl Manifest {
    pub fn parse(text: &[u8]) -> Result<Self, BuildError> {
        let manifest = text.to_str_lossy().parse::<Table>().map_err(|error| {
            BuildError::rejected(format!("{MANIFEST} is not valid: {}", error.message()))
        })?;
        let lookup = |table: &str, key: &str| manifest.get(table)?.get(key);
        let edition = match lookup("package", "edition") {
            Some(edition) => safe_identifier(edition),
            None if manifest.contains_key("package") => Some(DEFAULT_EDITION.into()),
            None => None,
        };
        let library_name = lookup("lib", "name").or(lookup("package", "name"));
        let dependencies = manifest.get("dependencies").and_then(Value::as_table);
        Ok(Self {
            edition,
            library_name: library_name.and_then(safe_identifier),
            first_dependency: dependencies.and_then(|table| table.keys().next().cloned()),
        })
    }
}

/// `value` as rustc spells it, with `_` for `-`, if it is a short identifier. Nothing else from a
/// submission's manifest may reach the compiler's command line.
fn safe_identifier(value: &Value) -> Option<String> {
    let is_allowed = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let text = value.as_str()?;
    (text.len() < 100 && text.chars().all(is_allowed)).then(|| text.replace('-', "_"))
}
