//! Compiles a source with the flags that save time or give warnings, and again without them if
//! they may be why it failed.

use super::{RecipeRunner, testlib};
use crate::language::build::bundle::Bundle;
use crate::language::build::compile::{CompileOptions, CompileOutcome, Compiler};
use crate::language::build::program::Program;
use crate::language::error::BuildError;

impl RecipeRunner<'_> {
    /// Compiles with static linking, the precompiled header, testlib's flags and warnings, where they
    /// apply.
    ///
    /// None of those may decide a verdict, so a failure is retried with the plain command. The
    /// recipe's other standards are tried after that. If all of them fail, the message is that of
    /// the first standard. It therefore does no harm if the compiler lacks a later one.
    pub(super) fn compile_with_retries(
        &self,
        compiler: &Compiler,
        header: Option<&Program>,
    ) -> Result<CompileOutcome, BuildError> {
        let bundle = compiler.bundle;
        let preferred = bundle.standard.as_deref();
        let preferred = preferred.filter(|standard| self.knows_standard(standard));
        let standards = self.recipe.standards_to_try(preferred);
        let standard = standards[0];
        let is_static = !self.recipe.static_flags.is_empty()
            && !bundle.is_sanitized
            && self.links_statically.get() != Some(&false);
        let asks_for_warnings = self.asks_for_warnings(bundle);
        let time_saving_flags = testlib::time_saving_flags(bundle, self.recipe);

        let mut outcome = compiler.compile(&CompileOptions {
            standard,
            is_static,
            asks_for_warnings,
            time_saving_flags,
            header,
        })?;
        let header_may_be_cause = header.is_some() && !outcome.is_built();
        let linking_may_be_cause =
            (is_static || !time_saving_flags.is_empty()) && outcome.may_be_link_error();
        let warnings_may_be_cause = asks_for_warnings && outcome.may_involve_warnings();
        if header_may_be_cause || linking_may_be_cause || warnings_may_be_cause {
            outcome = compiler.compile(&CompileOptions::plain(standard))?;
            if outcome.is_built() {
                if is_static {
                    self.links_statically
                        .get_or_init(|| self.probe_links_statically());
                }
                return self.with_warnings(outcome, bundle, standard);
            }
        }
        if outcome.is_compile_error() && !bundle.has_fixed_standard() {
            for other_standard in &standards[1..] {
                let other_outcome = compiler.compile(&CompileOptions::plain(other_standard))?;
                if other_outcome.is_built() {
                    return self.with_warnings(other_outcome, bundle, other_standard);
                }
            }
        }
        Ok(outcome)
    }

    fn asks_for_warnings(&self, bundle: &Bundle) -> bool {
        !bundle.is_sanitized && self.recipe.asks_for_warnings(&bundle.flags)
    }

    /// Adds warnings to a build that succeeded only with the plain command. They come from one more
    /// compile, which has a folder of its own because it may fail.
    fn with_warnings(
        &self,
        built: CompileOutcome,
        bundle: &Bundle,
        standard: &str,
    ) -> Result<CompileOutcome, BuildError> {
        if !self.asks_for_warnings(bundle) {
            return Ok(built);
        }
        let options = CompileOptions {
            asks_for_warnings: true,
            ..CompileOptions::plain(standard)
        };
        let program = self.unbuilt_program(bundle)?;
        let warned = self.compiler(&program, bundle)?.compile(&options)?;
        Ok(if warned.is_built() { warned } else { built })
    }
}
