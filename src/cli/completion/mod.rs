//! Completes a command line when the user presses Tab.
//!
//! The script of `grader completions` starts the grader with [`VARIABLE`] set to the shell's name,
//! and with what the user has typed. clap_complete's engine then finds the candidates.

mod bash;
mod candidates;
mod quoting;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use clap_complete::env::{Elvish, EnvCompleter, Fish, Shells, Zsh};

pub use self::candidates::Completes;
use self::quoting::TypedWords;

const VARIABLE: &str = "GRADER_COMPLETE";

/// These lines follow clap_complete's script for zsh. They leave a path that starts with `~` or `$`
/// to zsh, which would otherwise quote that character. If the script is a file in `fpath`, zsh runs
/// it as `_grader`, and expects that first call to complete too.
const ZSH_ADDITION: &str = r#"_grader() {
    if [[ $PREFIX == [\~\$]* ]]; then _files; else _clap_dynamic_completer_grader; fi
}
compdef _grader grader
if [[ $funcstack[1] == _grader ]]; then _grader; fi
"#;

/// This line leaves a path that starts with a variable to fish.
const FISH_ADDITION: &str = r#"complete --command grader --force-files --condition 'string match --quiet -- "\$*" (commandline --current-token)'
"#;

/// The script that makes `shell` complete the commands of `definition`.
pub fn script(shell: Shell, mut definition: Command) -> Result<String> {
    let register = |adapter: &dyn EnvCompleter, addition: &str| {
        let mut script = Vec::new();
        adapter.write_registration(VARIABLE, "grader", "grader", "grader", &mut script)?;
        Ok(String::from_utf8(script)? + addition)
    };
    match shell {
        Shell::Bash => Ok(bash::script(VARIABLE)),
        Shell::Zsh => register(&Zsh, ZSH_ADDITION),
        Shell::Fish => register(&Fish, FISH_ADDITION),
        Shell::Elvish => register(&Elvish, ""),
        // PowerShell gets a fixed script, because clap_complete's dynamic script for it would
        // evaluate the typed line, and would insert names without quotes.
        _ => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut definition, "grader", &mut script);
            Ok(String::from_utf8(script)?)
        }
    }
}

/// If a shell started the grader to complete a line, prints the candidates and returns true.
pub fn answer_if_asked(definition: impl FnOnce() -> Command) -> bool {
    let Ok(shell) = env::var(VARIABLE) else {
        return false;
    };
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != "--") {
        return false;
    }
    let typed = Vec::from_iter(arguments.map(|word| word.to_string_lossy().into_owned()));
    let mut stdout = io::stdout().lock();
    // An error message would land in the middle of the line that the user is typing.
    let _ = match &typed[..] {
        [line, replaced] if shell == "bash" => {
            stdout.write_all(bash::complete(definition(), line, replaced).as_bytes())
        }
        _ => complete_with_adapter(&shell, definition(), typed, &mut stdout),
    };
    true
}

fn complete_with_adapter(
    shell: &str,
    definition: Command,
    mut words: Vec<String>,
    output: &mut dyn Write,
) -> io::Result<()> {
    let shells = Shells::builtins();
    let (Some(adapter), Some(last)) = (shells.completer(shell), words.len().checked_sub(1)) else {
        return Ok(());
    };
    // Only zsh also passes the words after the cursor.
    let current =
        env::var("_CLAP_COMPLETE_INDEX").map_or(last, |index| index.parse().unwrap_or(last));
    // zsh passes every word as it was typed, and fish does so for the current word.
    let quoted_words = match shell {
        "zsh" => &mut words[..],
        "fish" => &mut words[last..],
        _ => &mut [],
    };
    for word in quoted_words {
        if let Some(mut typed) = TypedWords::split(word) {
            *word = typed.words.pop().unwrap_or_default();
        }
    }
    let mut definition = candidates::attach(definition, &words, current);
    let words = words.into_iter().map(OsString::from).collect();
    adapter.write_complete(
        &mut definition,
        words,
        env::current_dir().ok().as_deref(),
        output,
    )
}
