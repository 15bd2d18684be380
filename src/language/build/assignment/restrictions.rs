//! Rejects a source that breaks its problem's `languages` or `forbid`, or that would evade its
//! `sanitize`.

use bstr::ByteSlice;

use crate::files::extension;
use crate::language::build::bundle::Bundle;
use crate::language::config::EXECUTABLE;
use crate::language::error::BuildError;
use crate::language::recipe::Recipe;
use crate::language::syntax::{Syntax, first_forbidden_use};
use crate::model::Source;

pub fn check_language(source: &Source) -> Result<(), BuildError> {
    let accepted = &source.restrictions.languages;
    if accepted.is_empty() || accepted.contains(&source.language) {
        return Ok(());
    }
    let kind = match source.language.as_str() {
        EXECUTABLE => "an executable".to_owned(),
        language => format!("written in {language}"),
    };
    Err(BuildError::rejected(format!(
        "it is {kind}, and this problem accepts only {}",
        accepted.join(" or ")
    )))
}

pub fn check_sanitizable(source: &Source) -> Result<(), BuildError> {
    if source.must_pass_sanitizers && source.language == EXECUTABLE {
        return Err(BuildError::rejected(
            "it is an executable, and this problem needs a source to build with the sanitizers",
        ));
    }
    Ok(())
}

pub fn check_names(source: &Source, bundle: &Bundle, recipe: &Recipe) -> Result<(), BuildError> {
    let names = &source.restrictions.forbidden_names;
    if names.is_empty() {
        return Ok(());
    }
    let Some(syntax) = recipe.syntax else {
        return Err(match recipe.name.as_str() {
            EXECUTABLE => BuildError::rejected(
                "it is an executable, and this problem needs a source to check for forbidden names",
            ),
            language => BuildError::Fault(format!(
                "`forbid` cannot be checked in {language}; set its `syntax` in grader.toml, or leave it out of the problem's `languages`"
            )),
        });
    };
    let mut file_names = Vec::new();
    let mut texts = Vec::new();
    for (original, file) in std::iter::zip(&source.files, &bundle.files) {
        // C can include a file of any name as code.
        let is_code = file.is_compiled
            || syntax == Syntax::C
            || recipe.extensions.contains(&extension(&file.name));
        if is_code && !file.is_provided {
            file_names.push(&original.name);
            texts.push(file.content.to_str_lossy());
        }
    }
    let texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
    let Some(found) = first_forbidden_use(&texts, syntax, names) else {
        return Ok(());
    };
    let place = match file_names[..] {
        [_] => format!("line {}", found.line),
        _ => format!("line {} of {}", found.line, file_names[found.file]),
    };
    Err(BuildError::rejected(format!(
        "it uses `{}` at {place}, which this problem forbids",
        found.name
    )))
}
