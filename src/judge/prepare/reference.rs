//! Gets answers from a problem's reference solution, and compares them with the stored answers.

use std::fs;

use super::generators::GENEROUS_LIMITS;
use crate::check::{Difference, Mismatch};
use crate::judge::case::call;
use crate::judge::case::checkers::{Checker, Checkers};
use crate::judge::case::data::{CaseData, CasePaths, DataFile, OutputDifference};
use crate::judge::case::interact::InteractiveRun;
use crate::judge::case::program::ProblemProgram;
use crate::judge::case::result::CaseError;
use crate::judge::error::Abort;
use crate::model::{Case, Comparison, Layout, Limits, Problem, Verdict};
use crate::sandbox::{CollectedFile, Input, Output};

/// The limits under which the reference must produce an answer. An imported package gets generous
/// ones, because its reference is not the user's to fix.
pub fn limits(problem: &Problem) -> Limits {
    if problem.is_native {
        problem.limits
    } else {
        GENEROUS_LIMITS
    }
}

/// Runs the reference on `case`, and returns its answer and then each file that it must write.
pub fn outputs(
    reference: &ProblemProgram,
    case: &Case,
    limits: Limits,
    stdin: &Input,
) -> Result<Vec<Output>, Abort> {
    let run = reference.run_case(case, limits, stdin)?;
    let mut outputs = vec![run.stdout];
    for collected in run.collected {
        let CollectedFile::Found(file) = collected else {
            return Err(reference.fault(
                &case.name,
                "it does not write every file that `creates` lists",
            ));
        };
        outputs.push(file);
    }
    if case.rules.call.is_some() {
        // The answer is not standard output, but the harness's file, which was collected last.
        outputs.swap_remove(0);
    }
    Ok(outputs)
}

/// The answer to an interactive case, which is what the interactor writes to its output file while
/// it talks to the reference.
pub fn interactive_answer(
    checkers: &Checkers,
    interactor: &Checker,
    reference: &ProblemProgram,
    limits: Limits,
    case: &Case,
    input: DataFile,
) -> Result<Vec<u8>, Abort> {
    let options = reference.run_options(&case.rules.program_arguments, limits)?;
    let empty_answer = DataFile {
        bytes: Some(b""),
        ..input
    };
    let interactive_run = InteractiveRun {
        checkers,
        interactor,
        program: reference.built()?,
        options: &options,
        case,
        data: CaseData::of_streams(input, empty_answer),
    };
    let run = || interactive_run.run();
    let interaction = checkers
        .judge
        .track(reference.source, Some(&case.name), run)
        .map_err(|error| match error {
            CaseError::Run(error) => reference.sandbox_fault(&case.name, error),
            CaseError::Abort(abort) => abort,
        })?;
    if interaction.is_deadlocked {
        let reason = "it and the interactor waited for each other; both must flush their output after every message";
        return Err(reference.fault(&case.name, reason));
    }
    let Some(result) = interaction.interactor_result else {
        let reason = reference.failure_reason(&interaction.measured, &options)?;
        return Err(reference.fault(&case.name, &reason.unwrap_or_default()));
    };
    match result.verdict {
        Verdict::Accepted => fs::read(interaction.dir.output()).map_err(Abort::work_folder),
        Verdict::JudgeError => Err(Abort::Fault(result.fault)),
        _ => Err(reference.fault(&case.name, "the interactor does not accept it")),
    }
}

/// Describes how what the reference produced, at the `generated` paths, differs from what the
/// problem stores for `case`. Returns `None` if they agree, or if there is nothing to compare.
pub fn disagreement(
    checkers: &Checkers,
    case: &Case,
    generated: &CasePaths,
) -> Result<Option<String>, Abort> {
    for (stored, generated) in case.expected_files.iter().zip(&generated.expected_files) {
        if stored.path != generated.path && stored.path.exists() {
            let output = fs::read(&generated.path).map_err(Abort::work_folder)?;
            let answer = DataFile::on_disk(&stored.path);
            let comparison = case.rules.comparison.for_other_outputs();
            if let Some(difference) = answer.compare(|| &output[..], comparison)? {
                return Ok(Some(describe_difference(case, answer, difference)));
            }
        }
    }
    if generated.answer == case.answer || !case.has_answer || case.rules.must_raise() {
        return Ok(None);
    }
    let output = fs::read(&generated.answer).map_err(Abort::work_folder)?;
    let answer = DataFile {
        path: &case.answer,
        bytes: case.inline_answer.as_deref().map(str::as_bytes),
    };
    let path = case.answer.display();
    if !checkers.kind.checkers().is_empty() {
        let input = DataFile::on_disk(&generated.input);
        let result = checkers.check(case, CaseData::of_streams(input, answer), &output[..])?;
        return match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => Err(Abort::Fault(result.fault)),
            _ => Ok(Some(format!(
                "{path}: the checker does not accept its output"
            ))),
        };
    }
    if case.rules.call.is_some() {
        return call::disagreement(case, answer, DataFile::on_disk(&generated.answer));
    }
    text_disagreement(case, answer, &output)
}

fn text_disagreement(
    case: &Case,
    answer: DataFile,
    output: &[u8],
) -> Result<Option<String>, Abort> {
    // `extract_faults` reports an answer that `extract` does not match.
    if answer.extract_fault(case)?.is_some() {
        return Ok(None);
    }
    let difference = match answer.compare_stdout(|| output, case)? {
        None => return Ok(None),
        Some(OutputDifference::Whole(difference)) => difference,
        Some(OutputDifference::Selected(selected)) => Difference {
            in_expected: selected.in_whole_answer,
            ..selected.difference
        },
    };
    Ok(Some(describe_difference(case, answer, difference)))
}

/// Whether the reference's output for `case` shows if it prints prompts under `ends`.
pub fn can_reveal_prompts(case: &Case) -> bool {
    !case.hidden && skips_prompts(case)
}

/// Whether `case` compares standard output with a stated answer under `ends`.
pub fn skips_prompts(case: &Case) -> bool {
    let rules = &case.rules;
    rules.comparison.layout == Layout::Ends
        && case.has_answer
        && !rules.ignores_stdout
        && rules.call.is_none()
}

/// Fails if the reference's `output` passes a sample only because `ends` skips its prompts. They
/// would be part of every answer that it gives, and a right submission would then fail.
pub fn require_no_prompts(case: &Case, answer: DataFile, output: &[u8]) -> Result<(), Abort> {
    let whole = Comparison {
        layout: Layout::Tokens,
        ..case.rules.comparison
    };
    if answer.compare(|| output, whole)?.is_some()
        && answer.compare_stdout(|| output, case)?.is_none()
    {
        return Err(Abort::Fault(format!(
            "the reference prints a prompt or a label before the answer to {}, and compare = \"ends\" would require that of every submission; make the reference print only the answer, or use `extract`",
            case.name
        )));
    }
    Ok(())
}

fn describe_difference(case: &Case, answer: DataFile, difference: Difference) -> String {
    let description = match difference.mismatch {
        Mismatch::NoCapture
        | Mismatch::Token {
            expected: None,
            output: None,
        } => "`extract` matches nothing that the reference prints".into(),
        Mismatch::MissingCapture => "`extract` finds fewer values in the reference's output".into(),
        Mismatch::ExtraCapture => "`extract` finds more values in the reference's output".into(),
        Mismatch::Token { expected, output } => format!(
            "the sample has {}, the reference prints {}",
            expected.as_deref().unwrap_or("nothing"),
            output.as_deref().unwrap_or("nothing")
        ),
        Mismatch::Layout | Mismatch::Bytes => "spaces or line breaks differ".into(),
    };
    let path = answer.path.display();
    match answer.bytes {
        Some(_) => format!("{path}, in {}: {description}", case.name),
        None => format!("{path}:{}: {description}", difference.in_expected.line),
    }
}
