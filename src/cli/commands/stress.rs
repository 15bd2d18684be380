//! `grader stress`.

use std::path::PathBuf;
use std::slice;

use anyhow::{Result, bail, ensure};
use clap::Args;

use crate::cli::completion::Completes;
use crate::cli::flags::{CommonFlags, SearchFlags};
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, signals};
use crate::files::display_name;
use crate::judge::{Abort, JudgeContext, PreparedProblem, Regenerate};
use crate::model::{Problem, Source, Submission, Visibility};
use crate::pipeline::{self, SubmissionQuery, Workspace};
use crate::problem::{Catalog, apply_assignment};
use crate::report::{Progress, terminal};
use crate::stress::{CounterexampleWriter, SearchError, SearchEvent, Searcher};

/// Find a small input that a submission fails on
#[derive(Args)]
#[command(after_help = "Examples:
  # Search for an input on which a solution differs from the reference solution.
  grader stress 12100.cpp
  # Try other inputs, and write the failing input to the folder `found`.
  grader stress solution.py --problem 14891 --seed 7 --out found")]
pub struct Arguments {
    /// The submission to test: a source file, an executable, or the folder of one program
    #[arg(value_name = "FILE")]
    path: PathBuf,

    /// Test against this problem, if the file's name does not say which problem it solves
    #[arg(long, value_name = "ID", add = Completes::ProblemId)]
    problem: Option<String>,

    #[command(flatten)]
    search: SearchFlags,

    /// Write the failing input and its expected output to this folder, as counterexample.in and counterexample.out
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Add the failing input to the problem's hidden test cases. This implies --reveal
    #[arg(long)]
    save: bool,

    /// Show a failing input even if it gives away the data of a hidden test case
    #[arg(long)]
    reveal: bool,

    #[command(flatten)]
    pub common: CommonFlags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let workspace = arguments
        .common
        .workspace
        .open_for_submissions(slice::from_ref(&arguments.path))?;
    ensure!(
        !(arguments.save && workspace.has_bundled_problems()),
        "--save adds a case to a workspace's problem, and there is no workspace here; make one with `grader init`, or use --out"
    );
    let catalog = workspace.catalog()?;
    let mut submission = find_submission(arguments, &workspace, &catalog)?;
    let problem = catalog.load(&submission.problem, &workspace.languages)?;
    apply_assignment(&problem, &mut submission.source, &workspace.languages);
    if let Some(missing) = Searcher::missing_requirement(&problem) {
        bail!(missing);
    }
    let mut writers = Vec::new();
    if let Some(folder) = &arguments.out {
        writers.push(CounterexampleWriter::in_folder(folder)?);
    }
    if arguments.save {
        writers.push(CounterexampleWriter::among_cases(&problem)?);
    }

    let private_paths = slice::from_ref(&arguments.path);
    let runtime = Runtime::start(
        &arguments.common.running,
        &workspace,
        [&problem],
        private_paths,
    )?;
    let result =
        runtime.run(|judge| search(judge, &problem, &submission.source, arguments, &writers));
    let status = match result {
        Ok(status) => status,
        Err(Abort::Cancelled) => CommandStatus::Incomplete,
        Err(Abort::Fault(reason)) => bail!(reason),
    };
    Ok(status.max(signals::status()))
}

/// Finds the one submission at the given path.
fn find_submission(
    arguments: &Arguments,
    workspace: &Workspace,
    catalog: &Catalog,
) -> Result<Submission> {
    let query = SubmissionQuery {
        problem_ids: None,
        paths: slice::from_ref(&arguments.path),
        problem: arguments.problem.as_deref(),
        pattern: None,
        zip_encoding: None,
    };
    let mut found = pipeline::discover(&query, workspace, catalog)?;
    let Some(submission) = found.submissions.pop() else {
        match found.skipped.first() {
            Some(skipped) => bail!(
                "{}: {}; give --problem, or name another file",
                skipped.path,
                skipped.reason
            ),
            None => bail!("{}", found.errors.join("; ")),
        }
    };
    for warning in &found.warnings {
        console::warning(warning);
    }
    if let Some(error) = found.errors.first() {
        bail!("{error}");
    }
    if !found.submissions.is_empty() {
        let path = arguments.path.display();
        bail!("{path} holds several submissions; name one, or use `grader grade --explain`");
    }
    Ok(submission)
}

/// Searches for a counterexample, saves it with each of `writers`, and prints it.
fn search(
    judge: JudgeContext,
    problem: &Problem,
    source: &Source,
    arguments: &Arguments,
    writers: &[CounterexampleWriter],
) -> Result<CommandStatus, Abort> {
    let budget = arguments.search.budget_for_stress();
    let visibility = Visibility::from_reveal_flag(arguments.reveal || arguments.save);
    let path = display_name(&source.path);
    let progress = Progress::start(
        "Trying",
        budget.inputs as usize,
        "input",
        budget.inputs.into(),
    );
    let prepared =
        PreparedProblem::new(judge, problem, Regenerate::Nothing)?.with_inferred_time_limit()?;
    let searcher = Searcher::new(&prepared, budget, visibility)?;
    let subject = searcher.subject(source);
    let result = subject.first_failed_case().and_then(|failed_case| {
        subject.search(failed_case.as_ref(), &|event| match event {
            SearchEvent::InputTried => progress.step(),
            SearchEvent::Shrinking { bytes } => {
                progress.start_phase("Shrinking", &format!("{bytes} bytes"))
            }
        })
    });
    // The progress bar must be gone before anything is printed.
    drop(progress);
    for warning in &searcher.oracle.warnings {
        console::warning(warning);
    }
    let result = match result {
        Ok(result) => result,
        Err(SearchError::CompileError(error)) => {
            console::print(&terminal::stress::compile_error(&path, &error))?;
            return Ok(CommandStatus::Incomplete);
        }
        Err(SearchError::Setup(abort) | SearchError::Abort(abort)) => return Err(abort),
    };

    if let Some(message) = searcher.nothing_inferred_message(&result) {
        return Err(Abort::Fault(message));
    }

    if result.found.is_some()
        && let Some(message) = searcher.wrong_reference_message()?
    {
        if arguments.save {
            return Err(Abort::Fault(format!("no case was added: {message}")));
        }
        console::warning(&message);
    }

    // The files are written first, so that they do not wait for whoever reads the terminal.
    let mut saves = Vec::new();
    if let Some(found) = &result.found {
        saves.extend(
            writers
                .iter()
                .map(|writer| writer.save(found, &searcher.oracle)),
        );
    }
    console::print(&terminal::stress::render(&path, &result, budget))?;
    let is_inferred = (result.found.as_ref()).is_some_and(|found| found.counterexample.inferred);
    for saved in saves {
        console::print(&terminal::stress::saved(&saved?, is_inferred))?;
    }
    if result.found.is_some() || result.failed_on_hidden_input {
        return Ok(CommandStatus::Findings);
    }
    Ok(CommandStatus::AsExpected)
}
