//! Reads a source, and lays its files out as its compiler wants them.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use bstr::ByteSlice;

use super::assignment::{provided_files, working_files};
use super::include_paths::Headers;
use super::mono;
use super::{cargo, encoding, es_modules, file_names};
use crate::files::{content, display_name, text, truncate};
use crate::language::config::SCRIPTS;
use crate::language::error::BuildError;
use crate::language::recipe::{Recipe, names_standard};
use crate::language::syntax::{JavaFile, Syntax, with_relative_requires};
use crate::model::{MIB, Source};

/// The most files that one program may have.
pub const MAX_FILES: usize = 500;
/// The limit on the total size of one program's source files.
pub const MAX_SOURCE_BYTES: u64 = 16 * MIB;
const MAX_EXECUTABLE_BYTES: u64 = 512 * MIB;
/// A name that the author chose is shortened to this length in a message.
const MAX_SHOWN_NAME: usize = 60;

/// The name of the compiler's output in the build folder.
pub const PROGRAM_FILE: &str = "built-program";

/// Everything about a source that its build depends on. Two sources that differ only in the name of
/// their main file give equal bundles, because that file is renamed.
#[derive(Clone, Default, Hash)]
pub struct Bundle {
    /// The files in the source's order, so the program starts in the first.
    pub files: Vec<BundleFile>,
    pub steps: Vec<Step>,
    /// The class that a Java program starts in.
    pub main_class: String,
    /// The standard that the project or the problem asks for, which is tried before the recipe's.
    pub standard: Option<String>,
    /// The flags that the problem adds to each step.
    pub flags: Vec<String>,
    /// A remark to add to the reason if the build fails, because it may explain the failure.
    pub advice: Option<String>,
    /// Whether the problem has every case run on a second build, which has the sanitizers.
    pub needs_sanitized_twin: bool,
    /// Whether this is a build with the sanitizers.
    pub is_sanitized: bool,
}

/// One file of a bundle.
#[derive(Clone, Hash)]
pub struct BundleFile {
    /// The path within the build folder.
    pub name: String,
    pub content: Vec<u8>,
    /// Whether the compiler is given this file's name. Otherwise another file includes it.
    pub is_compiled: bool,
    /// Whether the file is the problem's, and not the author's.
    pub is_provided: bool,
}

/// One run of the recipe's build command.
#[derive(Clone, Hash)]
pub struct Step {
    pub sources: Vec<String>,
    pub output: String,
    pub extra_arguments: Vec<String>,
}

impl Step {
    pub fn building_program(sources: Vec<String>) -> Self {
        Self {
            sources,
            output: PROGRAM_FILE.into(),
            extra_arguments: Vec::new(),
        }
    }
}

impl Bundle {
    pub fn read(source: &Source, recipe: &Recipe) -> Result<Self, BuildError> {
        if source.files.iter().all(|file| file.provided) {
            return Err(BuildError::rejected(
                "the problem provides a file of the same name, which replaces it; rename the submitted file",
            ));
        }
        let mut bundle = Self::new(read_within_limits(source, recipe)?, recipe)?;
        bundle.standard = bundle.standard.or(source.standard.clone());
        bundle.flags.clone_from(&source.flags);
        if let Some(syntax) = recipe.syntax {
            provided_files::give_way_to_driver(&mut bundle, syntax);
        }
        if recipe.syntax == Some(Syntax::C) {
            provided_files::forward_headers(&mut bundle);
            bundle.needs_sanitized_twin = source.must_pass_sanitizers;
        }
        working_files::add_data_files(source, &mut bundle)?;
        Ok(bundle)
    }

    /// Whether the program starts in a file that the problem provides.
    pub fn has_driver(&self) -> bool {
        self.files[0].is_provided
    }

    /// Whether the problem's flags choose the standard, so that no other may be tried.
    pub fn has_fixed_standard(&self) -> bool {
        self.flags.iter().any(|flag| names_standard(flag))
    }

    /// Bundles `files`, which still have their author's names and bytes.
    pub fn new(files: Vec<BundleFile>, recipe: &Recipe) -> Result<Self, BuildError> {
        let mut bundle = Self {
            files,
            ..Self::default()
        };
        bundle.replace_invalid_utf8(recipe);
        if mono::compiles(recipe) {
            bundle.advice = Some(mono::ADVICE.into());
            for file in &mut bundle.files {
                mono::drop_byte_order_mark(&mut file.content);
            }
        }
        if recipe.syntax == Some(Syntax::C) {
            bundle.correct_includes();
        }
        if recipe.syntax == Some(Syntax::Ruby) {
            for file in &mut bundle.files {
                file.content = with_relative_requires(&file.content);
            }
        }
        if recipe.name != SCRIPTS {
            bundle.rename_files(recipe);
        }
        bundle.plan_steps(recipe);
        if recipe.syntax == Some(Syntax::JavaScript) {
            es_modules::add_checks(&mut bundle);
        }
        if recipe.syntax == Some(Syntax::Rust) {
            bundle.apply_cargo_manifest()?;
        }
        Ok(bundle)
    }

    /// Writes the files into the build folder.
    pub fn write_to(&self, folder: &Path) -> Result<(), BuildError> {
        for file in &self.files {
            let path = folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, &file.content))
                .map_err(|error| write_error(&file.name, error))?;
        }
        Ok(())
    }

    fn replace_invalid_utf8(&mut self, recipe: &Recipe) {
        for file in &mut self.files {
            if let Some(replaced) = encoding::replace_invalid_utf8(&file.content, recipe.syntax) {
                file.content = replaced.into_bytes();
                self.advice = Some("it is not saved as UTF-8".into());
            }
        }
    }

    fn correct_includes(&mut self) {
        let mut headers = Headers::default();
        for file in self.files.iter().filter(|file| !file.is_compiled) {
            headers.add(&file.name);
        }
        for file in &mut self.files {
            file.content = headers.correct_includes(&file.name, &file.content);
        }
    }

    /// Gives each compiled file the name that its compiler wants. Naming a Java file takes parsing
    /// it, so this also finds the main class.
    fn rename_files(&mut self, recipe: &Recipe) {
        // A file that another refers to by name keeps that name, so no renamed file may take it.
        let renames_other_files = matches!(recipe.syntax, Some(Syntax::C | Syntax::Java));
        let mut taken: HashSet<_> = self
            .files
            .iter()
            .skip(1)
            .filter(|file| !(file.is_compiled && renames_other_files))
            .map(|file| file.name.clone())
            .collect();

        for (index, file) in self.files.iter_mut().enumerate() {
            let is_main_file = index == 0;
            let new_name = if recipe.syntax == Some(Syntax::Java) {
                let java = JavaFile::parse(&file.content.to_str_lossy());
                let own_stem = display_name(Path::new(&file.name).file_stem().unwrap_or_default());
                if is_main_file {
                    self.main_class = java.main_class(&own_stem);
                }
                Some(format!("{}.java", java.file_stem(&own_stem)))
            } else if is_main_file {
                Some(file_names::main_file_name(
                    &file.name,
                    &file.content,
                    recipe,
                ))
            } else {
                file_names::other_file_name(&file.name, recipe)
            };
            if file.is_compiled
                && let Some(name) = new_name
            {
                file.name = file_names::reserve_unique(name, index, &mut taken);
            }
        }
    }

    fn plan_steps(&mut self, recipe: &Recipe) {
        let compiled_files = self.files.iter().filter(|file| file.is_compiled);
        let sources = compiled_files.map(|file| file.name.clone());
        self.steps = if matches!(recipe.syntax, Some(Syntax::JavaScript | Syntax::Ruby)) {
            // Node and Ruby check one file at a time.
            sources
                .map(|source| Step::building_program(vec![source]))
                .collect()
        } else {
            vec![Step::building_program(sources.collect())]
        };
    }

    /// If the source is a Cargo project, takes its edition and builds its library crate too.
    fn apply_cargo_manifest(&mut self) -> Result<(), BuildError> {
        let is_manifest = |file: &&BundleFile| Path::new(&file.name).ends_with(cargo::MANIFEST);
        let Some(manifest_file) = self.files.iter().find(is_manifest) else {
            return Ok(());
        };
        let manifest = cargo::Manifest::parse(&manifest_file.content)?;
        self.standard = manifest.edition;
        if let Some(name) = manifest.first_dependency {
            let name = truncate(&name, MAX_SHOWN_NAME);
            self.advice = Some(format!("outside crates such as `{name}` are not available"));
        }

        let project_folder = manifest_file.name.trim_end_matches(cargo::MANIFEST);
        let library_source = [project_folder, cargo::LIBRARY].concat();
        let has_library = self
            .files
            .iter()
            .skip(1)
            .any(|file| file.name == library_source);
        if has_library && let Some(crate_name) = manifest.library_name {
            self.add_library_step(&crate_name, library_source);
        }
        Ok(())
    }

    /// Builds a Rust library first, and lets the other steps link it.
    fn add_library_step(&mut self, crate_name: &str, source: String) {
        let output = format!("lib{crate_name}.rlib");
        for step in &mut self.steps {
            step.extra_arguments
                .push(format!("--extern={crate_name}={output}"));
        }
        let library_step = Step {
            sources: vec![source],
            output,
            extra_arguments: vec![
                "--crate-type=rlib".into(),
                format!("--crate-name={crate_name}"),
            ],
        };
        self.steps.insert(0, library_step);
    }
}

/// Blames a failed write on the source if the file's name caused it, and otherwise on the host.
fn write_error(file_name: &str, error: io::Error) -> BuildError {
    match error.kind() {
        ErrorKind::InvalidFilename
        | ErrorKind::InvalidInput
        | ErrorKind::AlreadyExists
        | ErrorKind::NotADirectory
        | ErrorKind::IsADirectory => {
            let name = truncate(file_name, MAX_SHOWN_NAME);
            BuildError::rejected(format!(
                "the file name {name} cannot be used: {error}; rename the file"
            ))
        }
        _ => BuildError::work_folder(error),
    }
}

/// Reads the files of `source`, and rejects it if they are too many or too large.
fn read_within_limits(source: &Source, recipe: &Recipe) -> Result<Vec<BundleFile>, BuildError> {
    if source.files.len() > MAX_FILES {
        let reason = format!("it has more than the limit of {MAX_FILES} files");
        return Err(BuildError::rejected(reason));
    }
    let is_text = recipe.syntax.is_some() || !recipe.extensions.is_empty();
    let limit = if is_text {
        MAX_SOURCE_BYTES
    } else {
        MAX_EXECUTABLE_BYTES
    };
    let mut bytes_left = limit;
    let mut files = Vec::new();
    for file in &source.files {
        let unreadable =
            |error: io::Error| BuildError::Fault(text::unreadable_message(&file.path, &error));
        let size = content::size(&file.content).map_err(unreadable)?;
        if size > bytes_left {
            let reason = format!("it is larger than the limit of {} MiB", limit / MIB);
            return Err(BuildError::rejected(reason));
        }
        bytes_left -= size;
        let content = if is_text {
            content::read_text(&file.content, limit)
        } else {
            content::read(&file.content, limit)
        };
        files.push(BundleFile {
            name: file.name.clone(),
            content: content.map_err(unreadable)?,
            is_compiled: file.compiled,
            is_provided: file.provided,
        });
    }
    Ok(files)
}
