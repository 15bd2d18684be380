//! `grader spec`.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::slice;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::cli::completion::Completes;
use crate::cli::flags::CommonFlags;
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, signals};
use crate::files::display_name;
use crate::judge::{Abort, JudgeContext, Oracle, PreparedProblem, Regenerate};
use crate::model::{Problem, SPEC_NAME};
use crate::report::text::{pluralize, sanitize};
use crate::stress::DraftSpec;

/// Draft an input.spec, which describes a problem's valid inputs, from its test cases
#[derive(Args)]
#[command(after_help = "Examples:
  # Print a draft, in a workspace from `grader init`.
  grader spec 14891
  # Save the draft in a problem that has no input.spec, and then edit it.
  grader spec my-problem --write")]
pub struct Arguments {
    /// The problem, by id or by folder
    #[arg(value_name = "ID", add = Completes::ProblemIdOrPath)]
    id: PathBuf,

    /// Save the draft as the problem's input.spec, unless that file exists
    #[arg(long)]
    write: bool,

    #[command(flatten)]
    pub common: CommonFlags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let workspace = arguments.common.workspace.open()?;
    let catalog = workspace.catalog()?;
    let ids = catalog.select_ids(slice::from_ref(&arguments.id))?;
    let [id] = &ids[..] else {
        bail!("{} is not one problem; give an id", arguments.id.display());
    };
    let problem = catalog.load(id, &workspace.languages)?;
    if let Some(missing) =
        Oracle::unsupported(&problem).or_else(|| Oracle::missing_requirement(&problem))
    {
        bail!(missing);
    }
    let path = problem.folder.join(SPEC_NAME);
    if arguments.write {
        ensure!(
            !workspace.has_bundled_problems() && catalog.path_of(id)?.is_dir(),
            "{id} is a bundled problem or is in a zip, so the grader cannot write to it; leave out --write"
        );
        ensure!(
            problem.spec.is_none(),
            "{} already exists; delete it, or leave out --write",
            path.display()
        );
    }

    let runtime = Runtime::start(&arguments.common.running, &workspace, [&problem], &[])?;
    let text = match runtime.run(|judge| draft(judge, &problem)) {
        Ok(text) => text,
        Err(Abort::Cancelled) => return Ok(signals::status().max(CommandStatus::Incomplete)),
        Err(Abort::Fault(reason)) => bail!(reason),
    };
    if arguments.write {
        File::create_new(&path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| {
                format!(
                    "cannot write {}; check its folder and the disk",
                    path.display()
                )
            })?;
        let path = sanitize(&display_name(&path));
        console::print(&format!("Wrote {path}. Check it against the statement.\n"))?;
    } else {
        console::print(&String::from_iter(
            text.lines().map(|line| sanitize(line) + "\n"),
        ))?;
    }
    Ok(signals::status())
}

fn draft(judge: JudgeContext, problem: &Problem) -> Result<String, Abort> {
    let prepared = PreparedProblem::new(judge, problem, Regenerate::Nothing)?;
    let oracle = Oracle::new(&prepared)?;
    let refusal = |reason: &str| {
        let folder = problem.folder.display();
        Abort::Fault(format!(
            "no input.spec can be drafted for {folder}: {reason}"
        ))
    };
    if oracle.calls_functions() {
        return Err(refusal(
            "its cases call functions, and a spec describes standard input; to rule a call out, have the reference raise an exception on it",
        ));
    }
    let draft = DraftSpec::new(&oracle)?
        .map_err(|reason| refusal(&format!("{reason}; write one by hand")))?;
    let mut header = format!(
        "{}{}. Widen the bounds to the statement's, and add its other rules.\n\
         # Replace any value from a hidden case: counterexamples reach the bounds, and students see them.\n\
         # Searches use this file once you have changed a rule, or deleted these comments.\n",
        DraftSpec::HEADER_START,
        pluralize(draft.case_count, "case")
    );
    if draft.left_out > 0 {
        header += &format!(
            "# It may reject {} too large to learn from, or not UTF-8.\n",
            pluralize(draft.left_out, "other case")
        );
    }
    Ok(header + &draft.text)
}
