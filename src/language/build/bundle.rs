//! Reads a source, and lays its files out as its compiler wants them.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use bstr::ByteSlice;

use super::cargo;
use crate::files::{content, display_name, extension, shortened, text};
use crate::language::error::BuildError;
use crate::language::recipe::Recipe;
use crate::language::syntax::{JavaFile, Syntax, is_es_module};
use crate::model::{MIB, Source};

pub const MAX_FILES: usize = 500;
pub const MAX_SOURCE_BYTES: u64 = 16 * MIB;
const MAX_EXECUTABLE_BYTES: u64 = 512 * MIB;

/// All of a source that a build depends on. Two that differ only in the name of their first file
/// give equal bundles, since that file is renamed.
#[derive(Hash)]
pub struct Bundle {
    /// In the source's order.
    pub files: Vec<Placed>,
    pub steps: Vec<Step>,
    /// The class that a Java program starts in.
    pub class: String,
    /// The one that its project or its problem asks for, to try before the recipe's.
    pub standard: Option<String>,
    /// What may explain a failed build.
    pub advice: Option<String>,
}

#[derive(Hash)]
pub struct Placed {
    /// In the build folder.
    pub name: String,
    pub content: Vec<u8>,
}

/// One run of the recipe's build command.
#[derive(Hash)]
pub struct Step {
    pub sources: Vec<String>,
    pub output: String,
    pub extra: Vec<String>,
}

impl Step {
    /// The name of a compiler's output, in the build folder.
    pub const PROGRAM: &str = "built-program";

    pub fn compiling(sources: Vec<String>) -> Self {
        Self {
            sources,
            output: Self::PROGRAM.into(),
            extra: Vec::new(),
        }
    }
}

impl Bundle {
    pub fn read(source: &Source, recipe: &Recipe) -> Result<Self, BuildError> {
        let contents = read_within_limits(source, recipe)?;
        let files = source.files.iter().zip(contents);
        let named = files.map(|(file, content)| (file.name.clone(), content, file.compiled));
        let mut bundle = Self::new(named.collect(), recipe)?;
        bundle.standard = bundle.standard.or(source.standard.clone());
        Ok(bundle)
    }

    /// Each file is its name, its content, and whether the compiler is given that name.
    pub fn new(files: Vec<(String, Vec<u8>, bool)>, recipe: &Recipe) -> Result<Self, BuildError> {
        let mut bundle = Self {
            files: Vec::new(),
            steps: Vec::new(),
            class: String::new(),
            standard: None,
            advice: None,
        };
        // A file that another asks for by name has first claim to that name.
        let asked_for = files
            .iter()
            .skip(1)
            .filter(|file| !file.2 || !matches!(recipe.syntax, Some(Syntax::C | Syntax::Java)));
        let mut taken: HashSet<_> = asked_for.map(|file| file.0.clone()).collect();
        let mut compiled = Vec::new();
        for (index, (name, content, is_compiled)) in files.into_iter().enumerate() {
            let content = bundle.as_utf8_if_needed(content, recipe);
            let name = match bundle.better_name(index, &name, &content, recipe) {
                Some(better) if is_compiled => free_name(better, index, &mut taken),
                _ => name,
            };
            compiled.extend(is_compiled.then(|| name.clone()));
            bundle.files.push(Placed { name, content });
        }
        bundle.steps = match recipe.syntax {
            // Node checks one file at a time.
            Some(Syntax::JavaScript) => (compiled.into_iter())
                .map(|name| Step::compiling(vec![name]))
                .collect(),
            _ => vec![Step::compiling(compiled)],
        };
        if recipe.syntax == Some(Syntax::Rust) {
            bundle.follow_cargo_manifest()?;
        }
        Ok(bundle)
    }

    fn follow_cargo_manifest(&mut self) -> Result<(), BuildError> {
        let is_manifest = |file: &&Placed| Path::new(&file.name).ends_with(cargo::MANIFEST);
        let Some(file) = self.files.iter().find(is_manifest) else {
            return Ok(());
        };
        let manifest = cargo::Manifest::parse(&file.content)?;
        self.standard = manifest.edition;
        if let Some(name) = manifest.first_dependency {
            let name = shortened(&name, 60);
            self.advice = Some(format!("outside crates such as `{name}` are not available"));
        }
        let library = [file.name.trim_end_matches(cargo::MANIFEST), cargo::LIBRARY].concat();
        let has_library = self.files.iter().skip(1).any(|it| it.name == library);
        if let Some(name) = manifest.library_name.filter(|_| has_library) {
            let output = format!("lib{name}.rlib");
            for step in &mut self.steps {
                step.extra.push(format!("--extern={name}={output}"));
            }
            let step = Step {
                sources: vec![library],
                output,
                extra: vec!["--crate-type=rlib".into(), format!("--crate-name={name}")],
            };
            self.steps.insert(0, step);
        }
        Ok(())
    }

    /// Old editors save comments in a legacy encoding, which most compilers refuse. C takes any
    /// bytes, and Python those of a file that declares its encoding.
    fn as_utf8_if_needed(&mut self, content: Vec<u8>, recipe: &Recipe) -> Vec<u8> {
        let takes_any = match recipe.syntax {
            None | Some(Syntax::C) => true,
            Some(Syntax::Python) => declares_legacy_encoding(&content),
            _ => false,
        };
        if takes_any || content.is_utf8() {
            return content;
        }
        self.advice = Some("it is not saved as UTF-8".into());
        String::from_utf8_lossy(&content).into_owned().into_bytes()
    }

    fn better_name(
        &mut self,
        index: usize,
        name: &str,
        content: &[u8],
        recipe: &Recipe,
    ) -> Option<String> {
        let own = extension(name);
        let renamed = |file: String| Some(display_name(Path::new(name).with_file_name(file)));
        match (recipe.syntax, recipe.extensions.first()) {
            (Some(Syntax::Java), _) => {
                let java = JavaFile::of(&content.to_str_lossy());
                if index == 0 {
                    self.class = java.main_class();
                }
                Some(format!(
                    "{}.java",
                    java.public_type.as_deref().unwrap_or("Main")
                ))
            }
            (Some(Syntax::C), Some(usual)) if index > 0 => renamed(format!(
                "{}.{usual}",
                display_name(Path::new(name).file_stem()?)
            )),
            _ if index > 0 => None,
            // The extension tells Node which kind of module it is.
            (Some(Syntax::JavaScript), _) if ["mjs", "cjs"].contains(&&*own) => {
                renamed(format!("main.{own}"))
            }
            // Node would find out by itself, but would not check its syntax first.
            (Some(Syntax::JavaScript), _) if is_es_module(&content.to_str_lossy()) => {
                renamed("main.mjs".into())
            }
            (_, Some(usual)) => renamed(format!("main.{usual}")),
            (_, None) => Some("main".into()),
        }
    }

    pub fn write_to(&self, folder: &Path) -> Result<(), BuildError> {
        for file in &self.files {
            let path = folder.join(&file.name);
            let written = fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, &file.content));
            written.map_err(|error| match error.kind() {
                ErrorKind::InvalidFilename
                | ErrorKind::InvalidInput
                | ErrorKind::AlreadyExists
                | ErrorKind::NotADirectory
                | ErrorKind::IsADirectory => {
                    let name = shortened(&file.name, 60);
                    BuildError::rejected(format!("no file can be named {name}: {error}"))
                }
                _ => BuildError::work_folder(error),
            })?;
        }
        Ok(())
    }
}

/// As in `# coding: cp949`, which Python looks for in the first two lines.
fn declares_legacy_encoding(python: &[u8]) -> bool {
    let opening = || python.lines().take(2);
    opening().any(|it| it.starts_with(b"#") && it.contains_str("coding") && it.is_ascii())
        && !opening().any(|it| it.to_ascii_lowercase().contains_str("utf"))
}

fn free_name(mut name: String, index: usize, taken: &mut HashSet<String>) -> String {
    while !taken.insert(name.clone()) {
        name = match name.rsplit_once('.') {
            // A Java file must keep its name, and may lie anywhere.
            Some((_, "java")) => format!("{index}/{name}"),
            Some((stem, extension)) => format!("{stem}_{index}.{extension}"),
            None => format!("{name}_{index}"),
        };
    }
    name
}

fn read_within_limits(source: &Source, recipe: &Recipe) -> Result<Vec<Vec<u8>>, BuildError> {
    if source.files.len() > MAX_FILES {
        let reason = format!("it has more than {MAX_FILES} files, the limit");
        return Err(BuildError::rejected(reason));
    }
    let is_text = recipe.syntax.is_some() || !recipe.extensions.is_empty();
    let limit = match is_text {
        true => MAX_SOURCE_BYTES,
        false => MAX_EXECUTABLE_BYTES,
    };
    let mut room = limit;
    let mut contents = Vec::new();
    for file in &source.files {
        let fault = |error: io::Error| BuildError::Fault(text::unreadable(&file.path, &error));
        let size = content::size(&file.content).map_err(fault)?;
        room = room.checked_sub(size).ok_or_else(|| {
            BuildError::rejected(format!("it is larger than {} MiB, the limit", limit / MIB))
        })?;
        let read = match is_text {
            true => content::read_text(&file.content, limit),
            false => content::read(&file.content, limit),
        };
        contents.push(read.map_err(fault)?);
    }
    Ok(contents)
}
