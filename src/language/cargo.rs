//! Builds a Cargo project with rustc alone. Cargo itself would let a submission choose its own
//! flags and run a build script, so only the edition and the library's name are taken from it.

use std::path::Path;

use bstr::ByteSlice;
use toml::{Table, Value};

use super::bundle::{Bundle, Step};
use super::error::BuildError;

pub const MANIFEST: &str = "Cargo.toml";

pub(super) fn apply(bundle: &mut Bundle) -> Result<(), BuildError> {
    let is_manifest = |name: &str| Path::new(name).ends_with(MANIFEST);
    let Some(file) = bundle.files.iter().find(|it| is_manifest(&it.name)) else {
        return Ok(());
    };
    let manifest: Table =
        (file.content.to_str_lossy().parse()).map_err(|error: toml::de::Error| {
            BuildError::rejected(format!("{MANIFEST} is not valid: {}", error.message()))
        })?;
    let key = |table: &str, key: &str| manifest.get(table)?.get(key);
    let word = |value: &Value| {
        let is_plain = |it: char| it.is_alphanumeric() || "_-".contains(it);
        let text = value.as_str()?;
        (text.len() < 100 && text.chars().all(is_plain)).then(|| text.replace('-', "_"))
    };
    // Cargo's own default. One that is inherited from a workspace is left to the recipe.
    let default = manifest.contains_key("package").then(|| "2015".into());
    bundle.standard = key("package", "edition").map_or(default, word);

    let dependencies = manifest.get("dependencies").and_then(Value::as_table);
    if let Some(name) = dependencies.and_then(|it| it.keys().next()) {
        let name: String = name.chars().take(60).collect();
        bundle.advice = Some(format!("outside crates such as `{name}` are not available"));
    }

    let library = format!("{}src/lib.rs", file.name.trim_end_matches(MANIFEST));
    let name = key("lib", "name").or(key("package", "name")).and_then(word);
    if let Some(name) = name.filter(|_| bundle.files[1..].iter().any(|it| it.name == library)) {
        let output = format!("lib{name}.rlib");
        for step in &mut bundle.steps {
            step.extra.push(format!("--extern={name}={output}"));
        }
        let extra = vec!["--crate-type=rlib".into(), format!("--crate-name={name}")];
        let sources = vec![library];
        bundle.steps.insert(
            0,
            Step {
                sources,
                output,
                extra,
            },
        );
    }
    Ok(())
}
