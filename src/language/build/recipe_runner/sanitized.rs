//! Builds a C or C++ source with the compiler's sanitizers, once they have shown that they work.

use std::time::Duration;

use bstr::ByteSlice;

use super::RecipeRunner;
use crate::language::build::bundle::{Bundle, BundleFile};
use crate::language::build::compile::CompileOutcome;
use crate::language::build::program::{Program, RunOptions};
use crate::language::error::BuildError;
use crate::model::{Limits, MIB};
use crate::sandbox::{Input, RunError};

const SUPPORT_SOURCE: &str = include_str!("sanitizer_support.c");
const SUPPORT_FILE_STEM: &str = "grader-sanitizer-support";

/// A program that the sanitizers must stop. It is valid as C89 and as C++.
const FAULTY_PROBE: &str = "#include <stdlib.h>
int main(int count, char **arguments) {
    volatile char *volatile bytes = (char *)malloc(1);
    bytes[count] = 0;
    return 0;
}
";
const PROBE_FINDING: &str = "heap-buffer-overflow";
const PROBE_LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: 512 * MIB,
    output: MIB,
};

/// A problem's flags that would keep the sanitizers from linking, or from naming a line.
const CONFLICTING_FLAGS: [&str; 3] = ["-static", "-static-pie", "-s"];

impl RecipeRunner<'_> {
    /// Builds `bundle` with the sanitizers. It is a fault if they do not work on this host.
    pub fn build_sanitized(&self, bundle: &Bundle) -> Result<Program, BuildError> {
        // The check is made even for a cached build, which needs the sanitizers' libraries to run.
        self.sanitizer_check
            .get_or_init(|| self.check_sanitizers())
            .clone()?;
        self.build_with(&self.sanitized_bundle(bundle), |compiler| {
            self.compile_with_retries(compiler, None)
        })
    }

    /// The sanitized build of a source that is known to compile. A failure is not its author's fault.
    pub(super) fn build_sanitized_twin(&self, bundle: &Bundle) -> Result<Program, BuildError> {
        self.build_sanitized(bundle).map_err(|error| match error {
            BuildError::Rejected { reason, .. } => BuildError::Fault(format!(
                "the source compiles, but not with the sanitizers ({reason}); raise the limits under [build] in grader.toml, or remove `sanitize` from problem.toml"
            )),
            BuildError::Fault(reason) => {
                BuildError::Fault(format!("this problem has `sanitize = true`, but {reason}"))
            }
            BuildError::Cancelled => BuildError::Cancelled,
        })
    }

    fn sanitized_bundle(&self, bundle: &Bundle) -> Bundle {
        let extension = self.recipe.extensions.first().map_or("c", String::as_str);
        let support_name = format!("{SUPPORT_FILE_STEM}.{extension}");
        let mut sanitized = bundle.clone();
        sanitized.is_sanitized = true;
        sanitized.needs_sanitized_twin = false;
        (sanitized.flags).retain(|flag| !CONFLICTING_FLAGS.contains(&flag.as_str()));
        for step in &mut sanitized.steps {
            step.sources.push(support_name.clone());
        }
        sanitized.files.push(BundleFile {
            name: support_name,
            content: SUPPORT_SOURCE.into(),
            is_compiled: true,
            is_provided: true,
        });
        sanitized
    }

    /// Fails unless the sanitizers find the fault in a tiny confined program. The cache is not used.
    fn check_sanitizers(&self) -> Result<(), BuildError> {
        let name = &self.recipe.name;
        if self.recipe.sanitizer_flags.is_empty() {
            return Err(BuildError::Fault(format!(
                "{name} has no sanitizers; set `sanitize` under [languages.{name}] in grader.toml"
            )));
        }
        let fault = |cause: &str| {
            BuildError::Fault(format!(
                "the compiler's sanitizers do not work here: {cause}; install them (on Debian or Ubuntu they come with gcc; on Fedora: dnf install libasan libubsan), and remove any `ulimit -v`"
            ))
        };
        let bundle = self.sanitized_bundle(&self.bundle_of_text(FAULTY_PROBE)?);
        let program = self.unbuilt_program(&bundle)?;
        let compiler = self.compiler(&program, &bundle)?;
        if let CompileOutcome::Failed(failure) = compiler.compile(&self.default_options())? {
            let details = failure.summary();
            return Err(fault(&format!(
                "a tiny program does not compile ({details})"
            )));
        }
        super::make_executable(&program).map_err(BuildError::work_folder)?;

        let options = RunOptions {
            stack_bytes: Some(8 * MIB),
            ..RunOptions::with_limits(PROBE_LIMITS)
        };
        let input = Input::empty().map_err(BuildError::work_folder)?;
        let stderr = match program.run(self.sandbox, &options, &input) {
            Ok(run) => run.measured.stderr_start,
            Err(RunError::Cancelled) => return Err(BuildError::Cancelled),
            Err(RunError::Host(message)) => return Err(BuildError::Fault(message)),
            Err(error @ RunError::NotExecutable(_)) => return Err(fault(&error.to_string())),
        };
        if stderr.contains_str(PROBE_FINDING) {
            return Ok(());
        }
        // A sanitizer starts its lines with the process's id, as in `==4711==`.
        let stderr = stderr.to_str_lossy();
        let first_line = stderr.lines().next().unwrap_or_default();
        Err(match first_line.rsplit("==").next().unwrap_or_default() {
            "" => fault("they miss a buffer overflow in a tiny program"),
            complaint => fault(&format!("a tiny program does not start ({complaint})")),
        })
    }
}
