//! Reads a Cargo project, to be built with rustc alone. Cargo would let a submission choose its own
//! flags and run a build script, so only the edition and the library's name are taken from it.

use bstr::ByteSlice;
use toml::{Table, Value};

use crate::language::error::BuildError;

pub const MANIFEST: &str = "Cargo.toml";
pub const LIBRARY: &str = "src/lib.rs";

pub struct Manifest {
    /// None leaves it to the recipe, as when it is inherited from a workspace.
    pub edition: Option<String>,
    pub library_name: Option<String>,
    pub first_dependency: Option<String>,
}

impl Manifest {
    pub fn parse(text: &[u8]) -> Result<Self, BuildError> {
        let manifest: Table = (text.to_str_lossy().parse()).map_err(|error: toml::de::Error| {
            BuildError::rejected(format!("{MANIFEST} is not valid: {}", error.message()))
        })?;
        let key = |table: &str, key: &str| manifest.get(table)?.get(key);
        let cargos_default = manifest.contains_key("package").then(|| "2015".into());
        let dependencies = manifest.get("dependencies").and_then(Value::as_table);
        Ok(Self {
            edition: key("package", "edition").map_or(cargos_default, plain_word),
            library_name: key("lib", "name")
                .or(key("package", "name"))
                .and_then(plain_word),
            first_dependency: dependencies.and_then(|it| it.keys().next().cloned()),
        })
    }
}

/// Only such a word may reach the compiler's command line.
fn plain_word(value: &Value) -> Option<String> {
    let is_plain = |it: char| it.is_alphanumeric() || "_-".contains(it);
    let text = value.as_str()?;
    (text.len() < 100 && text.chars().all(is_plain)).then(|| text.replace('-', "_"))
}
