//! The format's table of languages, and the `languages` that a package allows.

use std::path::Path;

use anyhow::Result;

use crate::files::extension;
use crate::language::Languages;
use crate::problem::yaml::YamlMap;

/// The format's codes for languages.
const CODES: &str = "ada algol68 apl bash c cgmp cobol cpp cppgmp crystal csharp d dart elixir erlang forth fortran fsharp gerbil go haskell java javaalgs4 javascript julia kotlin lisp lua modula2 nim objectivec ocaml octave odin pascal perl php prolog python2 python3 python3numpy racket ruby rust scala simula smalltalk snobol swift typescript visualbasic zig";

/// The extensions of those languages, in lower case.
const EXTENSIONS: &str = "4th a68 adb ads apl c c++ cc cl cob cpp cr cs cxx d dart def erl ex f90 forth frt fs fth go hs java jl js kt lisp lua m ml mod nim odin pas php pl pm py py2 py3 rb rkt rs scala sh sim sno ss st swift ts vb zig";

/// The grader's languages that match one of the format's language codes.
pub fn for_code(code: &str) -> Vec<String> {
    let names = match code {
        "python3" | "python3numpy" => vec!["python", "pypy"],
        "cppgmp" => vec!["cpp"],
        "cgmp" => vec!["c"],
        "javaalgs4" => vec!["java"],
        other => vec![other],
    };
    names.into_iter().map(String::from).collect()
}

/// The grader's languages that the package accepts. An empty list accepts all.
pub fn allowed(manifest: &YamlMap, languages: &Languages) -> Result<Vec<String>> {
    let codes = manifest.words("languages");
    if codes.iter().any(|code| code == "all") {
        return Ok(Vec::new());
    }
    let mut names = Vec::new();
    for code in &codes {
        // A misspelt code would give CE to every submission in that language.
        let is_known = CODES.split(' ').any(|known| known == code)
            || languages.source_languages().contains(&code.as_str());
        if !is_known {
            let expected = format!(
                "`all` or a list of codes such as cpp and python3, but `{code}` is not a known code"
            );
            return Err(manifest.invalid_value("languages", &expected));
        }
        names.extend(for_code(code));
    }
    names.sort();
    names.dedup();
    Ok(names)
}

/// Whether the format takes a file for a source, whether or not the grader can run its language.
pub fn is_source(path: &Path) -> bool {
    let extension = extension(path);
    EXTENSIONS.split(' ').any(|known| known == extension)
}
