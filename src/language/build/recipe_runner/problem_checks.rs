//! Decides whether a failed build is the fault of the problem's flags or files, and checks that a
//! submission's functions have the types that the driver declares.

use super::{RecipeRunner, lock};
use crate::cache::Key;
use crate::language::build::assignment::{messages, provided_files};
use crate::language::build::bundle::Bundle;
use crate::language::build::compile::{CompileFailure, CompileOutcome};
use crate::language::error::BuildError;
use crate::language::syntax::Syntax;

impl RecipeRunner<'_> {
    /// Fails if the problem's flags or provided files would let no source build.
    pub(super) fn check_problem_parts(&self, bundle: &Bundle) -> Result<(), BuildError> {
        let provided = match self.recipe.syntax {
            Some(Syntax::C) => provided_files::compiled_alone(bundle),
            _ => None,
        };
        let key = Key::of(&(&bundle.flags, &provided));
        if lock(&self.sound_problem_parts).contains(&key) {
            return Ok(());
        }
        if !bundle.flags.is_empty() {
            self.check_flags(&bundle.flags)?;
        }
        if let Some(provided) = provided {
            let program = self.unbuilt_program(&provided)?;
            if self
                .compile_with_retries(&self.compiler(&program, &provided)?, None)?
                .is_compile_error()
            {
                return Err(messages::broken_provided_files());
            }
        }
        lock(&self.sound_problem_parts).insert(key);
        Ok(())
    }

    /// Fails if the recipe's probe does not build with a problem's `flags`.
    fn check_flags(&self, flags: &[String]) -> Result<(), BuildError> {
        let Some(mut bundle) = self.probe_bundle()? else {
            return Ok(());
        };
        bundle.flags = flags.to_vec();
        let program = self.unbuilt_program(&bundle)?;
        let details = match self
            .compiler(&program, &bundle)?
            .compile(&self.default_options())?
        {
            CompileOutcome::Failed(failure) => failure.summary(),
            CompileOutcome::Built { .. } if self.lacks_output(&program) => {
                "no program is written".into()
            }
            CompileOutcome::Built { .. } => return Ok(()),
        };
        Err(BuildError::Fault(format!(
            "even a tiny {} program does not compile with the flags `{}` ({details}); fix `flags` in problem.toml",
            self.recipe.name,
            flags.join(" ")
        )))
    }

    /// The error of a C or C++ function whose types are not those that the driver calls it with.
    pub(super) fn type_mismatch(
        &self,
        bundle: &Bundle,
    ) -> Result<Option<CompileFailure>, BuildError> {
        let is_linked = bundle.steps.iter().any(|step| step.sources.len() > 1);
        if self.recipe.syntax != Some(Syntax::C) || !bundle.has_driver() || !is_linked {
            return Ok(None);
        }
        let checked = provided_files::with_type_check(bundle);
        let program = self.unbuilt_program(&checked)?;
        Ok(
            match self
                .compiler(&program, &checked)?
                .compile(&self.default_options())?
            {
                CompileOutcome::Failed(failure)
                    if provided_files::reports_type_mismatch(&failure.message) =>
                {
                    Some(failure.up_to_linker_summary())
                }
                _ => None,
            },
        )
    }
}
