//! Builds the recipe's tiny probe program, to learn what the toolchain can do and whether it works.

use super::RecipeRunner;
use crate::language::build::bundle::{Bundle, BundleFile};
use crate::language::build::compile::{CompileFailure, CompileOptions, CompileOutcome, Compiler};
use crate::language::error::BuildError;

impl RecipeRunner<'_> {
    /// Fails if the recipe or its toolchain cannot build even a correct source.
    pub(super) fn check_toolchain(&self) -> Result<(), BuildError> {
        let names_program =
            |command: &[String]| command.iter().any(|word| word.contains("{program}"));
        if names_program(&self.recipe.run) && !names_program(&self.recipe.build) {
            let cause = "`build` does not write the {program} that `run` starts";
            return Err(self.recipe.toolchain_fault(cause));
        }
        match self.compile_probe(&self.default_options())? {
            CompileOutcome::Built { .. } => Ok(()),
            CompileOutcome::Failed(failure) => Err(self.probe_fault(&failure)),
        }
    }

    /// The recipe's `lenient` flags if the compiler accepts them, and otherwise none. GCC before
    /// version 14 refuses the flags, and does not need them.
    pub(super) fn lenient_flags(&self) -> Result<&[String], BuildError> {
        let flags = self.recipe.lenient_flags.as_slice();
        let probe = || self.probe_lenient_flags();
        let are_taken = !flags.is_empty() && self.takes_lenient_flags.get_or_init(probe).clone()?;
        Ok(if are_taken { flags } else { &[] })
    }

    fn probe_lenient_flags(&self) -> Result<bool, BuildError> {
        let Some(mut bundle) = self.probe_bundle()? else {
            return Ok(true);
        };
        bundle.flags = vec!["-fsyntax-only".into()];
        let program = self.unbuilt_program(&bundle)?;
        let compiler = Compiler {
            lenient_flags: &self.recipe.lenient_flags,
            ..self.strict_compiler(&program, &bundle)
        };
        match compiler.compile(&self.default_options())? {
            // A wrong guess here would give CE to a right program, and that would be cached.
            CompileOutcome::Failed(failure) if !failure.is_repeatable() => {
                Err(self.probe_fault(&failure))
            }
            outcome => Ok(outcome.is_built()),
        }
    }

    /// Whether the compiler has a standard that a problem or a project asks for.
    pub(super) fn knows_standard(&self, standard: &str) -> bool {
        let standards = self.recipe.standards_to_try(None);
        standards.contains(&standard)
            || !self
                .compile_probe(&CompileOptions::plain(standard))
                .is_ok_and(|outcome| outcome.is_compile_error())
    }

    pub(super) fn probe_links_statically(&self) -> bool {
        let options = CompileOptions {
            is_static: true,
            ..self.default_options()
        };
        self.compile_probe(&options)
            .is_ok_and(|outcome| outcome.is_built())
    }

    /// Compiles the recipe's probe, without the cache. A recipe that has no probe passes.
    fn compile_probe(&self, options: &CompileOptions) -> Result<CompileOutcome, BuildError> {
        let Some(bundle) = self.probe_bundle()? else {
            return Ok(CompileOutcome::Built {
                warnings: String::new(),
            });
        };
        let program = self.unbuilt_program(&bundle)?;
        self.compiler(&program, &bundle)?.compile(options)
    }

    pub(super) fn probe_bundle(&self) -> Result<Option<Bundle>, BuildError> {
        let probe = self.recipe.probe.as_deref();
        probe.map(|text| self.bundle_of_text(text)).transpose()
    }

    /// The bundle of a program whose only source is `text`.
    pub(super) fn bundle_of_text(&self, text: &str) -> Result<Bundle, BuildError> {
        let file = BundleFile {
            name: "probe".into(),
            content: text.into(),
            is_compiled: true,
            is_provided: false,
        };
        Bundle::new(vec![file], self.recipe)
    }

    /// The fault of a toolchain that cannot compile the recipe's probe.
    fn probe_fault(&self, failure: &CompileFailure) -> BuildError {
        let cause = format!(
            "even a tiny program does not compile ({})",
            failure.summary()
        );
        self.recipe.toolchain_fault(&cause)
    }
}
