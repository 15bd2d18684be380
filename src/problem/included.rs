//! Adds the files that a problem supplies, such as a driver or a header, to a submission.

use super::programs::source_text;
use crate::language::Languages;
use crate::language::syntax::{Outline, Syntax};
use crate::model::{Problem, Source, SourceFile};

/// Adds the problem's included files to `source`, replacing any files of the same names. An
/// included file that has a `main` becomes the first file, where the program starts.
pub fn add_included(problem: &Problem, source: &mut Source, languages: &Languages) {
    let for_language = problem.included.get(&Some(source.language.clone()));
    let Some(included) = for_language.or(problem.included.get(&None)) else {
        return;
    };
    let syntax = languages.syntax_of(&source.language);
    source
        .files
        .retain(|submitted| included.iter().all(|file| file.name != submitted.name));
    for file in included {
        let is_source = languages
            .by_extension(&file.name)
            .is_some_and(|recipe| recipe.syntax == syntax);
        let file = SourceFile {
            compiled: is_source,
            provided: true,
            ..file.clone()
        };
        if is_source && is_driver(&file, syntax) {
            source.files.insert(0, file);
        } else {
            source.files.push(file);
        }
    }

    // A file that another one imports must not be passed to the compiler as well. In Rust, that is
    // every file but the first.
    if matches!(syntax, Some(Syntax::C | Syntax::Rust)) {
        let imports: Vec<_> = source
            .files
            .iter()
            .flat_map(|file| outline(file, syntax).imports)
            .collect();
        for file in &mut source.files[1..] {
            if syntax == Some(Syntax::Rust) || imports.contains(&file.name) {
                file.compiled = false;
            }
        }
    }
}

/// Whether the program should start in `file`. A script needs no `main` function, so its name
/// decides.
fn is_driver(file: &SourceFile, syntax: Option<Syntax>) -> bool {
    match syntax {
        Some(Syntax::Python | Syntax::JavaScript) => {
            file.name.trim_matches('_').starts_with("main")
        }
        _ => outline(file, syntax).has_main,
    }
}

fn outline(file: &SourceFile, syntax: Option<Syntax>) -> Outline {
    match syntax {
        Some(syntax) => Outline::of(&source_text(file), syntax),
        None => Outline::default(),
    }
}
