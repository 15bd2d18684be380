//! Adds to a submission the files that its problem gives to all.

use super::programs::text_of;
use crate::language::Languages;
use crate::language::syntax::{Outline, Syntax};
use crate::model::{Problem, Source, SourceFile};

/// An included file with a `main` is where the program then starts.
pub fn add_included(problem: &Problem, source: &mut Source, languages: &Languages) {
    let own = problem.included.get(&Some(source.language.clone()));
    let Some(included) = own.or(problem.included.get(&None)) else {
        return;
    };
    let syntax = languages.syntax_of(&source.language);
    let outline = |file: &SourceFile| {
        syntax
            .map(|it| Outline::of(&text_of(file), it))
            .unwrap_or_default()
    };
    source
        .files
        .retain(|file| included.iter().all(|it| it.name != file.name));
    for file in included {
        let is_source = languages
            .by_extension(&file.name)
            .is_some_and(|it| it.1 == syntax);
        let is_driver = is_source
            && match syntax {
                Some(Syntax::Python | Syntax::JavaScript) => {
                    file.name.trim_matches('_').starts_with("main")
                }
                _ => outline(file).has_main,
            };
        let at = if is_driver { 0 } else { source.files.len() };
        source.files.insert(
            at,
            SourceFile {
                compiled: is_source,
                ..file.clone()
            },
        );
    }
    // What another file asks for by name is not given to the compiler as well.
    if matches!(syntax, Some(Syntax::C | Syntax::Rust)) {
        let imports: Vec<_> = source
            .files
            .iter()
            .flat_map(|it| outline(it).imports)
            .collect();
        for file in &mut source.files[1..] {
            file.compiled &= syntax == Some(Syntax::C) && !imports.contains(&file.name);
        }
    }
}
