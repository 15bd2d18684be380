//! Reads the `constants` of `problem.yaml`, and puts their values in place of `{{name}}`.

use std::collections::HashMap;

use anyhow::Result;
use bstr::ByteSlice;
use serde_json::Value;

use crate::files::content;
use crate::model::{Content, MIB, Source, SourceFile};
use crate::problem::yaml::YamlMap;

/// The longest `name.variant` that is looked for after `{{`.
const MAX_NAME_BYTES: usize = 512;
/// A file that is larger than this is left as it is. Loading or building it is refused anyway.
const MAX_FILE_BYTES: u64 = 64 * MIB;

/// The value of each `name`, and of each `name.variant`.
#[derive(Default)]
pub struct Constants(HashMap<Vec<u8>, String>);

impl Constants {
    pub fn read(manifest: &YamlMap) -> Result<Self> {
        let constants = manifest.submap("constants")?;
        let mut values = HashMap::new();
        for (name, definition) in &constants.entries {
            let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
            let starts_well = name
                .bytes()
                .next()
                .is_some_and(|first| !first.is_ascii_digit());
            if !starts_well || !name.bytes().all(is_word) {
                let expected = "a name of letters, digits and _ that does not start with a digit";
                return Err(constants.invalid_value(name, expected));
            }
            let expected = "a number, a string, or a map of those that has the key `value`";
            let invalid = || constants.invalid_value(name, expected);
            let value = definition.get("value").unwrap_or(definition);
            let value = value.as_str().ok_or_else(invalid)?;
            values.insert(name.clone().into(), value.to_owned());
            values.insert(format!("{name}.value").into(), value.to_owned());
            if let Value::Object(variants) = definition {
                for (variant, value) in variants {
                    let value = value.as_str().ok_or_else(invalid)?;
                    values.insert(format!("{name}.{variant}").into(), value.to_owned());
                }
            }
        }
        Ok(Self(values))
    }

    pub fn fill_in_text(&self, text: &str) -> String {
        self.fill_in(text.as_bytes()).to_str_lossy().into_owned()
    }

    pub fn fill_in_source(&self, source: &mut Source) {
        for file in source.files.iter_mut().chain(&mut source.data_files) {
            self.fill_in_file(file);
        }
    }

    /// A binary file is left as it is, and so is one that cannot be read, which its build will report.
    pub fn fill_in_file(&self, file: &mut SourceFile) {
        if !self.0.is_empty()
            && content::size(&file.content).is_ok_and(|size| size <= MAX_FILE_BYTES)
            && let Ok(bytes) = content::read_shared(&file.content)
            && bytes.contains_str("{{")
            && !bytes.contains(&0)
        {
            file.content = Content::Bytes(self.fill_in(&bytes).into());
        }
    }

    /// Unknown names stay as they are, and a value is not searched for further names.
    fn fill_in(&self, text: &[u8]) -> Vec<u8> {
        let mut filled = Vec::new();
        let mut rest = text;
        while let Some(start) = rest.find("{{") {
            let after_braces = &rest[start + 2..];
            let nearby = &after_braces[..after_braces.len().min(MAX_NAME_BYTES)];
            let name = nearby.split_once_str("}}").map(|(name, _)| name);
            match name.and_then(|name| self.0.get_key_value(name)) {
                Some((name, value)) => {
                    filled.extend(&rest[..start]);
                    filled.extend(value.as_bytes());
                    rest = &after_braces[name.len() + 2..];
                }
                // Only one brace is skipped, since `{{{n}}}` is a constant in a pair of braces.
                None => {
                    filled.extend(&rest[..=start]);
                    rest = &rest[start + 1..];
                }
            }
        }
        filled.extend(rest);
        filled
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn only_defined_names_are_replaced() {
        let manifest = "constants: {n: 010, eps: {value: 1.50e-6, tex: '{{n}}'}}";
        let manifest = YamlMap::parse(manifest, Path::new("problem.yaml")).unwrap();
        let constants = Constants::read(&manifest).unwrap();
        for (text, filled) in [
            ("{{n}} {{n.value}}", "010 010"),
            ("{{eps}} {{eps.value}} {{eps.tex}}", "1.50e-6 1.50e-6 {{n}}"),
            ("int a[] = {{{n}}};", "int a[] = {010};"),
            (
                "{{m}} {{ n }} {{n.tex}} {{n} {{",
                "{{m}} {{ n }} {{n.tex}} {{n} {{",
            ),
        ] {
            assert_eq!(constants.fill_in_text(text), filled);
        }
    }
}
