//! Applies a problem to a source: adds the files that the problem provides, such as a driver or a
//! header, and its flags and restrictions.

use std::path::Path;

use super::listing::file_name;
use super::programs::source_text;
use crate::files::{extension, paths_collide};
use crate::language::syntax::{Outline, Syntax};
use crate::language::{CARGO_MANIFEST, Languages};
use crate::model::{Problem, Source, SourceFile};

/// Makes `source` a submission to `problem`, which is held to the problem's restrictions.
pub fn apply_assignment(problem: &Problem, source: &mut Source, languages: &Languages) {
    source.restrictions = problem.assignment.restrictions.clone();
    source.must_pass_sanitizers = problem.assignment.sanitize;
    add_flags_and_files(problem, source, languages);
}

/// Gives `source` the flags and files that a submission gets, but not the problem's restrictions.
pub fn add_flags_and_files(problem: &Problem, source: &mut Source, languages: &Languages) {
    let flags = problem.assignment.flags.get(&source.language);
    source.flags = flags.cloned().unwrap_or_default();
    source.is_in_working_folder = problem.has_kattis_layout;
    let for_language = problem.included.get(&Some(source.language.clone()));
    let Some(included) = for_language.or(problem.included.get(&None)) else {
        return;
    };
    let (data, code): (Vec<_>, Vec<_>) = included.iter().cloned().partition(|file| {
        problem.has_kattis_layout && !is_code_for(&source.language, &file.name, languages)
    });
    let is_included = |name: &str| included.iter().any(|file| paths_collide(&file.name, name));
    source.data_files.retain(|own| !is_included(&own.name));
    source
        .data_files
        .extend(data.into_iter().map(|file| SourceFile {
            provided: true,
            ..file
        }));
    add_files(&code, problem, source, languages);
}

/// Whether a file is neither a source in any language, nor a header.
pub fn is_data(name: &str, languages: &Languages) -> bool {
    languages.by_extension(name).is_none() && !is_header(name)
}

pub fn is_header(name: &str) -> bool {
    ["h", "hh", "hpp", "hxx", "h++"].contains(&extension(name).as_str())
}

/// Whether the file `name` can be built with a program in `language`.
fn is_code_for(language: &str, name: &str, languages: &Languages) -> bool {
    let syntax = languages.syntax_of(language);
    match languages.by_extension(name) {
        Some(recipe) => recipe.name == language || syntax.is_some() && recipe.syntax == syntax,
        None => syntax == Some(Syntax::C) && is_header(name),
    }
}

/// Whether a submission to `problem` needs no `main`, because a driver or a case calls its functions.
pub fn calls_functions(problem: &Problem, languages: &Languages) -> bool {
    let is_any_driver = |file: &SourceFile| {
        let recipe = languages.by_extension(&file.name);
        recipe.is_some_and(|recipe| is_driver(file, recipe.syntax, problem))
    };
    problem.cases.iter().any(|case| case.rules.call.is_some())
        || problem.included.values().flatten().any(is_any_driver)
}

/// Adds the `included` files to `source`, replacing any files of the same names. The one that has a
/// `main` becomes the first file, where the program starts.
fn add_files(
    included: &[SourceFile],
    problem: &Problem,
    source: &mut Source,
    languages: &Languages,
) {
    let problem_id = &file_name(&problem.folder);
    let syntax = languages.syntax_of(&source.language);
    let as_provided = |file: &SourceFile| SourceFile {
        compiled: languages
            .by_extension(&file.name)
            .is_some_and(|recipe| recipe.syntax == syntax),
        provided: true,
        ..file.clone()
    };
    let mut provided: Vec<_> = included.iter().map(as_provided).collect();
    let driver = provided
        .iter()
        .rposition(|file| file.compiled && is_driver(file, syntax, problem))
        .map(|index| provided.remove(index));

    // A file that is named like the driver is a copy of it, unless it is all that the author wrote.
    let is_named_like_driver = |file: &SourceFile| {
        driver
            .as_ref()
            .is_some_and(|driver| driver.name == file.name)
    };
    let is_source = |file: &SourceFile| languages.by_extension(&file.name).is_some();
    let own_files = &mut source.files;
    own_files.retain(|own| provided.iter().all(|file| file.name != own.name));
    if own_files
        .iter()
        .any(|own| is_source(own) && !is_named_like_driver(own))
    {
        own_files.retain(|own| !is_named_like_driver(own));
    }

    if let Some(driver) = driver {
        let is_present = |name: &str| {
            let mut files = own_files.iter().chain(&provided);
            files.any(|file| file.name == name)
        };
        if let Some(name) = missing_import(&driver, syntax, problem_id, is_present)
            && let Some(entry) = own_files.iter().position(is_source)
        {
            rename_entry_file(own_files, entry, name, syntax);
        }
        own_files.insert(0, driver);
    }
    own_files.extend(provided);
    leave_imported_files_uncompiled(own_files, syntax);
}

/// The name under which `driver` imports the submission, if no file has that name yet.
fn missing_import(
    driver: &SourceFile,
    syntax: Option<Syntax>,
    problem_id: &str,
    is_present: impl Fn(&str) -> bool,
) -> Option<String> {
    let is_submission = |name: &&str| {
        let stem = name.rsplit_once('.').map_or(*name, |(stem, _)| stem);
        let is_absent = !is_present(name) && !is_present(&format!("{stem}/mod.rs"));
        // A script also imports the standard library, so only `solution` and the problem's id are
        // taken to mean the submission.
        let is_script = syntax.is_some_and(Syntax::is_script);
        let may_be_library = is_script && stem != "solution" && stem != problem_id;
        extension(name) == extension(&driver.name)
            && !name.contains('/')
            && is_absent
            && !may_be_library
    };
    let imports = outline(driver, syntax).imports;
    let mut names = imports.iter().map(|path| path.trim_start_matches("./"));
    names.find(is_submission).map(String::from)
}

/// Gives the author's file at index `entry` the `name` that the driver imports.
fn rename_entry_file(
    files: &mut Vec<SourceFile>,
    entry: usize,
    name: String,
    syntax: Option<Syntax>,
) {
    let old_name = std::mem::replace(&mut files[entry].name, name.clone());
    if syntax != Some(Syntax::Rust) {
        return;
    }
    // The crate's root becomes a module, whose own modules lie in a folder of its name.
    files.retain(|file| !Path::new(&file.name).ends_with(CARGO_MANIFEST));
    let old_folder = &old_name[..old_name.rfind('/').map_or(0, |slash| slash + 1)];
    for file in files.iter_mut().filter(|file| file.name != name) {
        if let Some(inside) = file.name.strip_prefix(old_folder) {
            file.name = format!("{}/{inside}", name.trim_end_matches(".rs"));
        }
    }
}

/// A file that another one imports must not be passed to the compiler as well. In Rust, that is
/// every file but the first.
fn leave_imported_files_uncompiled(files: &mut [SourceFile], syntax: Option<Syntax>) {
    if !matches!(syntax, Some(Syntax::C | Syntax::Rust)) {
        return;
    }
    let imports: Vec<_> = files
        .iter()
        .flat_map(|file| outline(file, syntax).imports)
        .collect();
    for file in files.iter_mut().skip(1) {
        if syntax == Some(Syntax::Rust) || imports.contains(&file.name) {
            file.compiled = false;
        }
    }
}

/// Whether the program should start in `file`. A script needs no `main` function, so its name
/// decides.
fn is_driver(file: &SourceFile, syntax: Option<Syntax>, problem: &Problem) -> bool {
    if problem.has_kattis_layout
        && let Some(names) = kattis_entry_files(syntax)
    {
        return names.contains(&file.name.as_str());
    }
    match syntax {
        Some(syntax) if syntax.is_script() => file
            .name
            .rsplit_once('.')
            .is_some_and(|(stem, _)| stem.trim_matches('_') == "main"),
        _ => outline(file, syntax).has_main,
    }
}

/// The names of the file in which a program starts, for the languages in which Kattis's format
/// fixes that name.
pub fn kattis_entry_files(syntax: Option<Syntax>) -> Option<&'static [&'static str]> {
    match syntax? {
        Syntax::Python => Some(&["__main__.py"]),
        Syntax::JavaScript => Some(&["main.js"]),
        Syntax::Java => Some(&["Main.java"]),
        // Both give the class `MainKt`.
        Syntax::Kotlin => Some(&["Main.kt", "main.kt"]),
        _ => None,
    }
}

fn outline(file: &SourceFile, syntax: Option<Syntax>) -> Outline {
    match syntax {
        Some(syntax) => Outline::of(&source_text(file), syntax),
        None => Outline::default(),
    }
}
