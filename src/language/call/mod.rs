//! The harnesses, which are scripts that load a submission and evaluate one call in it.
//!
//! A harness is started in place of the program's main file. It is told nothing of what is expected,
//! and it leaves standard output to the submission.

mod modules;
mod outcome;

use std::fs;
use std::io;
use std::path::Path;

use super::syntax::Syntax;
use crate::check::value::{MAX_BYTES, MAX_DEPTH};

pub use modules::Modules;
pub use outcome::Outcome;

/// The file in the working folder to which a harness writes its [`Outcome`].
pub const OUTCOME_FILE: &str = ".grader-outcome";
/// The provided file whose top-level names a Python submission and its calls can use.
pub const SETUP_FILE: &str = "setup.py";

/// This line lets the harness reach the functions that an ES module does not export.
pub(super) const ES_MODULE_EXPORT: &str =
    "\n;export const __graderEvaluate = (__graderCode) => eval(__graderCode);\n";

/// The harness of one family of languages.
#[derive(Clone, Copy, PartialEq)]
pub enum Harness {
    Python,
    JavaScript,
}

/// What a harness is asked to do.
#[derive(Clone)]
pub struct CallRequest {
    pub expression: String,
    /// Whether the program has a provided [`SETUP_FILE`].
    pub has_setup: bool,
    /// Whether to stop after the call is parsed and the set-up code has run, before the submission
    /// is loaded.
    pub is_dry_run: bool,
}

impl Harness {
    pub fn for_syntax(syntax: Option<Syntax>) -> Option<Self> {
        match syntax? {
            Syntax::Python => Some(Self::Python),
            Syntax::JavaScript => Some(Self::JavaScript),
            _ => None,
        }
    }

    pub fn syntax(self) -> Syntax {
        match self {
            Self::Python => Syntax::Python,
            Self::JavaScript => Syntax::JavaScript,
        }
    }

    /// The harness's name in the build folder.
    pub(super) fn file_name(self) -> &'static str {
        match self {
            Self::Python => ".grader-harness.py",
            Self::JavaScript => ".grader-harness.cjs",
        }
    }

    pub(super) fn script(self) -> &'static str {
        match self {
            Self::Python => include_str!("harness.py"),
            Self::JavaScript => include_str!("harness.cjs"),
        }
    }

    /// Adds the harness to a build folder. This must be done only once.
    pub(super) fn install(self, folder: &Path, modules: &Modules) -> io::Result<()> {
        fs::write(folder.join(self.file_name()), self.script())?;
        for name in modules
            .file_names()
            .iter()
            .filter(|name| name.ends_with(".mjs"))
        {
            // The file is replaced in one step, because a case without a call may be reading it.
            let path = folder.join(name);
            let staged = folder.join(".grader-staged");
            let mut source = fs::read(&path)?;
            source.extend(ES_MODULE_EXPORT.as_bytes());
            fs::write(&staged, source)?;
            fs::rename(staged, path)?;
        }
        Ok(())
    }
}

impl CallRequest {
    /// The harness's arguments. A file that is not to be loaded has an empty name.
    pub(super) fn arguments(&self, main_file: &str) -> Vec<String> {
        vec![
            OUTCOME_FILE.into(),
            MAX_DEPTH.to_string(),
            MAX_BYTES.to_string(),
            self.expression.clone(),
            if self.has_setup { SETUP_FILE } else { "" }.into(),
            if self.is_dry_run { "" } else { main_file }.into(),
        ]
    }
}
