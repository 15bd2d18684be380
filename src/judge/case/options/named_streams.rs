//! Runs a program whose problem names files in place of standard input and standard output.

use std::fs::File;
use std::io;

use crate::judge::case::folders::TemporaryFolder;
use crate::judge::case::verdict::Judgement;
use crate::language::{Program, RunOptions};
use crate::model::{Case, NamedFile, Verdict};
use crate::sandbox::{CollectedFile, Input, Run, RunError, Sandbox};

/// Runs `program` on the `input` of `case`, through the standard streams or the files that the case
/// names. An output file that was written takes the place of the run's standard output.
pub fn run(
    sandbox: &Sandbox,
    program: &Program,
    case: &Case,
    options: &RunOptions,
    input: &Input,
) -> Result<Run, RunError> {
    let mut run = match &case.rules.input_file {
        Some(name) => run_on_file(sandbox, program, options, input, name)?,
        None => program.run(sandbox, options, input)?,
    };
    // The output file is the last that is collected.
    let is_found = |file: &mut CollectedFile| matches!(file, CollectedFile::Found(_));
    if case.rules.output_file.is_some()
        && let Some(CollectedFile::Found(output)) = run.collected.pop_if(is_found)
    {
        run.stdout = output;
    }
    Ok(run)
}

/// The judgement on a [`run`] that left no output file to judge. As in testlib, that is PE.
pub fn missing_output(case: &Case, run: &Run) -> Option<Judgement> {
    let name = case.rules.output_file.as_ref()?;
    Some(match run.collected.get(case.expected_files.len())? {
        CollectedFile::Found(_) => return None,
        CollectedFile::Missing => Judgement::new(
            Verdict::PresentationError,
            format!("{name} was not written; this problem requires the output in that file"),
        ),
        CollectedFile::NotAFile => Judgement::new(
            Verdict::PresentationError,
            format!("{name} is not a regular file that can be read"),
        ),
        CollectedFile::TooLarge => Judgement::new(
            Verdict::OutputLimitExceeded,
            format!("{name} is larger than the output limit"),
        ),
    })
}

/// Gives `input` to the program as the file `name`. The sandbox copies it from a temporary folder.
fn run_on_file(
    sandbox: &Sandbox,
    program: &Program,
    options: &RunOptions,
    input: &Input,
    name: &str,
) -> Result<Run, RunError> {
    let folder = TemporaryFolder::new(sandbox).map_err(RunError::work_folder)?;
    let path = folder.0.join("input");
    File::create(&path)
        .and_then(|mut file| io::copy(&mut input.reader(), &mut file))
        .map_err(RunError::work_folder)?;
    let mut options = options.clone();
    let name = name.to_owned();
    options.files.provided.push(NamedFile { name, path });
    program.run(
        sandbox,
        &options,
        &Input::empty().map_err(RunError::work_folder)?,
    )
}
