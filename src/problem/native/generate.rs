//! Reads the `[generate]` table of `problem.toml`, and finds the generators that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::case_table::is_plain_case_name;
use super::manifest::{Manifest, is_setting};
use super::roles::RoleFinder;
use crate::files::toml::{Deferred, Spanned, Words};
use crate::files::unknown_name_message;
use crate::model::{GeneratorCall, SEED_PLACEHOLDER, Source};
use crate::problem::listing::{entries, file_name};

/// The folder of a problem that has more than one generator.
const GENERATORS_FOLDER: &str = "generators";
/// The most cases that the table may describe.
const MAX_CASES: usize = 100_000;

/// The table as it is written: a generator's arguments, by the name of the case.
pub type GenerateTable = BTreeMap<Spanned<String>, Deferred<Words>>;

/// The checked table, with each range expanded into its cases.
#[derive(Default)]
pub struct Generation {
    /// How each input is generated, by the case's name under `hidden/`.
    pub cases: BTreeMap<String, GeneratorCall>,
    /// The distinct ways to call a generator with a new seed.
    seeded_calls: BTreeSet<GeneratorCall>,
    /// The generators that the calls refer to by index.
    generators: Vec<Generator>,
}

#[derive(PartialEq)]
enum Generator {
    /// The program named `generator` at the top of the problem's folder.
    Main,
    InFolder(PathBuf),
}

impl Generation {
    pub fn read(manifest: &Manifest, roles: &RoleFinder) -> Result<Self> {
        let mut generation = Self::default();
        if manifest.generate.is_empty() {
            return Ok(generation);
        }
        let folder = roles.folder.join(GENERATORS_FOLDER);
        let choices = Choices {
            has_main: roles.has_program("generator"),
            in_folder: if folder.is_dir() {
                entries(&folder)?
            } else {
                Vec::new()
            },
            roles,
        };
        for (key, value) in &manifest.generate {
            generation
                .add(key.get_ref(), value, &choices)
                .map_err(|cause| manifest.file.error_at(key.span().start, &cause))?;
        }
        Ok(generation)
    }

    fn add(&mut self, key: &str, value: &Deferred<Words>, choices: &Choices) -> Result<(), String> {
        check_case_name(key)?;
        // TOML reads `01.in = "…"` as a table named `01`.
        if value.written.is_table() {
            return Err("name the case without .in, and quote a name that has a dot".into());
        }
        let Words(mut arguments) = value.read()?;
        let generator = choices.take_generator(&mut arguments)?;
        let call = GeneratorCall {
            generator: self.index_of(generator),
            arguments,
        };
        match (SeedRange::parse(key)?, call.has_seed_placeholder()) {
            (Some(range), true) => {
                for seed in range.first..=range.last {
                    self.add_case(range.name(seed), call.with_seed(seed))?;
                }
                self.seeded_calls.insert(call);
                Ok(())
            }
            (None, false) => {
                if let Some((seed, other_arguments)) = call.arguments.split_first()
                    && seed.parse::<u64>().is_ok()
                {
                    self.seeded_calls.insert(GeneratorCall {
                        generator: call.generator,
                        arguments: other_arguments.to_vec(),
                    });
                }
                self.add_case(key.to_owned(), call)
            }
            (Some(_), false) => Err(format!(
                "these cases would all be the same; put {SEED_PLACEHOLDER} among the arguments"
            )),
            (None, true) => Err(format!(
                "{SEED_PLACEHOLDER} needs a range in the name; write it as in \"random-{{1..10}}\""
            )),
        }
    }

    fn add_case(&mut self, name: String, call: GeneratorCall) -> Result<(), String> {
        if self.cases.contains_key(&name) {
            return Err(format!("another key makes {name} too; rename one of them"));
        }
        if self.cases.len() == MAX_CASES {
            return Err(format!(
                "[generate] may describe at most {MAX_CASES} cases; use a smaller range"
            ));
        }
        self.cases.insert(name, call);
        Ok(())
    }

    fn index_of(&mut self, generator: Generator) -> usize {
        let known = self.generators.iter().position(|known| *known == generator);
        known.unwrap_or_else(|| {
            self.generators.push(generator);
            self.generators.len() - 1
        })
    }

    /// Loads the generators that the table names, or the main one if the table is empty.
    pub fn load_generators(&self, manifest: &Manifest, roles: &RoleFinder) -> Result<Vec<Source>> {
        if self.cases.is_empty() {
            return Ok(Vec::from_iter(roles.program("generator")?));
        }
        let missing = || {
            anyhow!(
                "{} has a [generate] table, but there is no generator; add one, such as {}/generator.rs",
                manifest.file.path().display(),
                roles.folder.display()
            )
        };
        let load = |generator: &Generator| match generator {
            Generator::Main => roles.program("generator")?.ok_or_else(missing),
            Generator::InFolder(path) => roles.programs.load_required(path),
        };
        self.generators.iter().map(load).collect()
    }

    /// The calls that give random inputs, which are those with a range or a leading seed. If the
    /// table is empty, the main generator gets only a seed.
    pub fn seeded_calls(&self) -> Vec<GeneratorCall> {
        if self.cases.is_empty() {
            return vec![GeneratorCall::default()];
        }
        self.seeded_calls.iter().cloned().collect()
    }
}

/// The generators that a line of the table can choose from.
struct Choices<'a> {
    has_main: bool,
    in_folder: Vec<PathBuf>,
    roles: &'a RoleFinder<'a>,
}

impl Choices<'_> {
    /// The generator that gets `arguments`. If the first argument names it, that argument is removed.
    fn take_generator(&self, arguments: &mut Vec<String>) -> Result<Generator, String> {
        let first = arguments.first().map_or("", String::as_str);
        if let Some(path) = self.in_folder.iter().find(|path| file_name(path) == first) {
            arguments.remove(0);
            return Ok(Generator::InFolder(path.clone()));
        }
        let languages = self.roles.programs.languages;
        let is_stem = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == first);
        let names_program =
            languages.by_extension(first).is_some() || self.in_folder.iter().any(is_stem);
        if self.in_folder.is_empty() || self.has_main && !names_program {
            return Ok(Generator::Main);
        }
        let names = Vec::from_iter(self.in_folder.iter().map(|path| file_name(path)));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        Err(unknown_name_message("generator", first, &names))
    }
}

/// A key such as `random-{01..20}`, which stands for a case for each number.
struct SeedRange<'a> {
    prefix: &'a str,
    suffix: &'a str,
    first: u64,
    last: u64,
    /// Names are padded with zeros to as many digits as the first number has.
    width: usize,
}

impl<'a> SeedRange<'a> {
    /// Returns `None` for a key that names one case.
    fn parse(key: &'a str) -> Result<Option<Self>, String> {
        let Some((prefix, rest)) = key.split_once('{') else {
            return Ok(None);
        };
        let Some((range, suffix)) = rest.split_once('}') else {
            return Ok(None);
        };
        let Some((first_text, last_text)) = range.split_once("..") else {
            return Ok(None);
        };
        match (first_text.parse(), last_text.parse()) {
            (Ok(first), Ok(last)) if first <= last && !suffix.contains('{') => Ok(Some(Self {
                prefix,
                suffix,
                first,
                last,
                width: first_text.len(),
            })),
            _ => Err("a name may have one range of whole numbers, with the smaller first; write it as in \"random-{1..10}\"".into()),
        }
    }

    fn name(&self, seed: u64) -> String {
        let digits = seed.to_string();
        let zeros = "0".repeat(self.width.saturating_sub(digits.len()));
        format!("{}{zeros}{digits}{}", self.prefix, self.suffix)
    }
}

fn check_case_name(name: &str) -> Result<(), String> {
    if is_setting(name) {
        Err(format!(
            "`{name}` would name a case here; move it above [generate]"
        ))
    } else if name.ends_with(".in") || name.starts_with("hidden/") {
        Err("name the case without hidden/ and .in".into())
    } else if !is_plain_case_name(name) {
        Err("this cannot be the name of a case in hidden/; use a name such as random-01 or large/01".into())
    } else {
        Ok(())
    }
}
