//! Reads the keys `languages`, `flags`, `forbid` and `sanitize` of `problem.toml`.

use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::files::toml::{Spanned, TomlFile, Words};
use crate::language::Languages;
use crate::language::syntax::Syntax;
use crate::model::{Assignment, Restrictions};

/// The languages that plain `flags` are for, if the problem lists no `languages`.
const DEFAULT_FLAG_LANGUAGES: [&str; 2] = ["c", "cpp"];

/// With one of these flags a compiler succeeds, and writes something that cannot be run.
const FLAGS_WITHOUT_PROGRAM: [&str; 6] = ["-c", "-S", "-E", "-M", "-r", "-shared"];

/// The keys as they are written. They can be checked only once the languages are known.
pub struct AssignmentKeys {
    pub languages: Option<Spanned<Words>>,
    pub flags: Option<Spanned<Flags>>,
    pub forbid: Option<Spanned<Words>>,
    pub sanitize: Option<Spanned<bool>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this must be text in quotes, a list of quoted strings, or a table with the flags of each language"
)]
pub enum Flags {
    ForAll(Words),
    ByLanguage(BTreeMap<String, Words>),
}

impl AssignmentKeys {
    pub fn check(&self, file: &TomlFile, known: &Languages) -> Result<Assignment> {
        let languages = read_key(&self.languages, file, |words| read_languages(words, known))?;
        let flags = read_key(&self.flags, file, |flags| match flags {
            Flags::ForAll(words) => read_common_flags(words, &languages, known),
            Flags::ByLanguage(table) => read_flags_by_language(table, known),
        })?;
        let forbidden_names = read_key(&self.forbid, file, read_forbidden_names)?;
        let sanitize = read_key(&self.sanitize, file, |&sanitize| {
            read_sanitize(sanitize, &languages, known)
        })?;
        Ok(Assignment {
            restrictions: Restrictions {
                languages,
                forbidden_names,
            },
            flags,
            sanitize,
        })
    }
}

/// Reads a key if it is given, and puts its line into the error.
fn read_key<Written, Checked: Default>(
    key: &Option<Spanned<Written>>,
    file: &TomlFile,
    read: impl FnOnce(&Written) -> Result<Checked, String>,
) -> Result<Checked> {
    match key {
        Some(key) => read(key.get_ref()).map_err(|cause| file.error_at(key.span().start, &cause)),
        None => Ok(Checked::default()),
    }
}

/// The names in a list, or in one string that may have commas between them.
fn names(words: &Words) -> impl Iterator<Item = &str> {
    let parts = words.0.iter().flat_map(|word| word.split(','));
    parts.map(str::trim).filter(|name| !name.is_empty())
}

fn read_languages(words: &Words, known: &Languages) -> Result<Vec<String>, String> {
    let mut languages = Vec::new();
    for name in names(words) {
        let language = known.by_common_name(name)?.name.clone();
        if !languages.contains(&language) {
            languages.push(language);
        }
    }
    if languages.is_empty() {
        return Err("no language would be accepted; name one, or remove `languages`".into());
    }
    Ok(languages)
}

fn read_flags_by_language(
    table: &BTreeMap<String, Words>,
    known: &Languages,
) -> Result<BTreeMap<String, Vec<String>>, String> {
    let mut flags = BTreeMap::new();
    for (name, Words(words)) in table {
        let recipe = known.by_common_name(name)?;
        if !recipe.is_compiled() {
            return Err(format!("{name} is not compiled; remove its flags"));
        }
        check_flags(words)?;
        if flags.insert(recipe.name.clone(), words.clone()).is_some() {
            return Err(format!("{} has flags twice; keep one entry", recipe.name));
        }
    }
    Ok(flags)
}

fn read_common_flags(
    Words(words): &Words,
    accepted: &[String],
    known: &Languages,
) -> Result<BTreeMap<String, Vec<String>>, String> {
    check_flags(words)?;
    let mut flags = BTreeMap::new();
    let languages = match accepted {
        [] => &DEFAULT_FLAG_LANGUAGES.map(String::from),
        _ => accepted,
    };
    for language in languages {
        if known.by_common_name(language)?.is_compiled() {
            flags.insert(language.clone(), words.clone());
        }
    }
    if flags.is_empty() && !words.is_empty() {
        return Err("none of this problem's `languages` is compiled; remove `flags`".into());
    }
    Ok(flags)
}

fn check_flags(words: &[String]) -> Result<(), String> {
    if words
        .iter()
        .any(|word| word.is_empty() || word.contains('\0'))
    {
        return Err("a flag is empty or has a null character; remove it".into());
    }
    let prevents_program = |word: &&String| FLAGS_WITHOUT_PROGRAM.contains(&word.as_str());
    if let Some(flag) = words.iter().find(prevents_program) {
        return Err(format!("with `{flag}` no program is built; remove it"));
    }
    if let Some(flag) = words.iter().find(|word| cannot_start_confined(word)) {
        return Err(format!(
            "a program built with `{flag}` cannot start in the sandbox; remove it, and set `sanitize = true`"
        ));
    }
    Ok(())
}

/// Whether `flag` asks for a sanitizer that needs more than a confined program may do. Every
/// submission would get RE.
fn cannot_start_confined(flag: &str) -> bool {
    let names = flag.strip_prefix("-fsanitize=").unwrap_or_default();
    (names.split(',')).any(|name| ["address", "leak", "memory", "thread"].contains(&name))
}

fn read_sanitize(sanitize: bool, accepted: &[String], known: &Languages) -> Result<bool, String> {
    let is_c_or_cpp = |language: &String| known.syntax_of(language) == Some(Syntax::C);
    if sanitize && !accepted.is_empty() && !accepted.iter().any(is_c_or_cpp) {
        return Err(
            "only C and C++ have sanitizers, and `languages` has neither; remove `sanitize`".into(),
        );
    }
    Ok(sanitize)
}

fn read_forbidden_names(words: &Words) -> Result<Vec<String>, String> {
    let is_in_name = |character: char| character.is_alphanumeric() || "_$.:/+".contains(character);
    let read_name = |name: &str| {
        let is_name = name.chars().all(is_in_name)
            && name.contains(char::is_alphabetic)
            && !name.ends_with(['.', ':']);
        if is_name {
            Ok(name.to_owned())
        } else {
            Err(format!(
                "`{name}` is not a name; write one such as \"sorted\", \"Arrays.sort\" or \"string.h\""
            ))
        }
    };
    names(words).map(read_name).collect()
}
