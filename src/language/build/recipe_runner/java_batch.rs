//! Compiles several Java sources in one JVM, since starting and warming up `javac` takes most of a
//! small compile's time.
//!
//! Each source gets a new compiler and a class path of its own, and none of its code is run. Only
//! successes are kept. The recipe's own command compiles any other source again, and gives its message.

use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::{RecipeRunner, lock};
use crate::language::build::bundle::{Bundle, PROGRAM_FILE};
use crate::language::build::compile::BUILD_FOLDER_BYTES;
use crate::language::build::program::Program;
use crate::language::error::BuildError;
use crate::sandbox::{Bound, ChildProcesses, Input, Scheduling, rerun};

const DRIVER_FILE: &str = "CompileBatch.java";
const DRIVER_SOURCE: &str = include_str!("CompileBatch.java");

/// A batch replaces only this build command. Any other command is run as it is written.
const BUILD: &str = "javac -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m \
    -encoding UTF-8 -proc:none -nowarn -d {program} {source}";
const JVM_FLAGS: [&str; 3] = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xss64m"];
const JAVAC_FLAGS: [&str; 4] = ["-encoding", "UTF-8", "-proc:none", "-nowarn"];

impl RecipeRunner<'_> {
    /// The JVM that can compile this recipe's sources in a batch, which is the one that `javac`
    /// itself runs on. A `javac` outside a JDK may be a script that does anything, so it has none.
    pub fn batch_jvm(&self) -> Option<PathBuf> {
        let recipe = self.recipe;
        let adds_flags = !recipe.static_flags.is_empty() || !recipe.warning_flags.is_empty();
        if !recipe.warm_start || recipe.build.join(" ") != BUILD || adds_flags {
            return None;
        }
        let toolchain = self.find_toolchain().ok()?;
        let javac = toolchain.tools.get("javac")?.canonicalize().ok()?;
        let is_in_jdk = javac.parent()?.parent()?.join("lib/modules").is_file();
        is_in_jdk.then(|| javac.with_file_name("java"))
    }

    /// Compiles `bundles`, which must have no flags, for [`Self::take_batch_classes`].
    pub fn compile_batch(&self, bundles: &[Bundle]) -> Result<(), BuildError> {
        let (Some(jvm), Some(probe)) = (self.batch_jvm(), self.probe_bundle()?) else {
            return Ok(());
        };
        // Any program of this language can make a job for its toolchain.
        let probe = self.unbuilt_program(&probe)?;
        let folder = self.sandbox.new_folder().map_err(BuildError::work_folder)?;
        fs::write(folder.join(DRIVER_FILE), DRIVER_SOURCE).map_err(BuildError::work_folder)?;

        let mut command = vec![jvm.into_os_string()];
        command.extend(JVM_FLAGS.map(OsString::from));
        command.push(DRIVER_FILE.into());
        for (index, bundle) in bundles.iter().enumerate() {
            let own_folder = folder.join(index.to_string());
            bundle.write_to(&own_folder)?;
            command.extend(javac_arguments(bundle, Path::new(&index.to_string())));
        }

        // The whole batch has the limits of one compile. So a source that is too slow or too large to
        // compile alone cannot succeed here either.
        let bounds = rerun::bounds(self.compile_limits(), 1.0, BUILD_FOLDER_BYTES);
        let mut job = probe.job_for_command(command, bounds);
        job.folder = Some(folder.clone());
        job.children = ChildProcesses::Supervised;
        let input = Input::empty().map_err(BuildError::work_folder)?;
        let Ok(run) = self.sandbox.run(&job, &input, Scheduling::Shared) else {
            return Ok(());
        };
        if !matches!(run.measured.exceeded, None | Some(Bound::Cpu | Bound::Wall)) {
            return Ok(());
        }

        let lines = BufReader::new(run.stdout.reader()).lines();
        let lines: Vec<_> = lines.map_while(Result::ok).collect();
        let mut classes = lock(&self.batch_classes);
        for (index, bundle) in bundles.iter().enumerate() {
            if lines.contains(&format!("run {index} compiled")) {
                let own_classes = folder.join(index.to_string()).join(PROGRAM_FILE);
                classes.insert(self.build_key(bundle)?, own_classes);
            }
        }
        Ok(())
    }

    /// If a batch has compiled `bundle`, moves its classes into `program` and returns true.
    pub(super) fn take_batch_classes(&self, bundle: &Bundle, program: &Program) -> bool {
        let mut classes = lock(&self.batch_classes);
        if classes.is_empty() {
            return false;
        }
        let key = self.build_key(bundle).ok();
        key.and_then(|key| classes.remove(&key))
            .is_some_and(|path| fs::rename(path, program.folder.join(PROGRAM_FILE)).is_ok())
    }
}

/// The driver's arguments for a bundle whose files are in `folder`.
fn javac_arguments(bundle: &Bundle, folder: &Path) -> Vec<OsString> {
    let mut arguments = Vec::from(JAVAC_FLAGS.map(OsString::from));
    arguments.extend(["-cp".into(), folder.into()]);
    arguments.extend(["-d".into(), folder.join(PROGRAM_FILE).into()]);
    let sources = bundle.steps.iter().flat_map(|step| &step.sources);
    arguments.extend(sources.map(|name| folder.join(name).into()));
    arguments.push(";".into());
    arguments
}
