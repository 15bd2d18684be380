//! Finds out whose fault it is that a dialogue stalled, by having the problem's right solutions talk
//! to the interactor on the same case.

use super::{Interaction, InteractiveRun};
use crate::judge::case::program::ProblemProgram;
use crate::judge::case::result::CaseError;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::language::RunOptions;
use crate::model::Problem;
use crate::sandbox::RunError;

/// An interactive problem's reference and accepted solutions. They are built only once a dialogue stalls.
pub struct RightSolutions<'a> {
    programs: Vec<ProblemProgram<'a>>,
}

impl<'a> RightSolutions<'a> {
    pub fn new(judge: JudgeContext<'a>, problem: &'a Problem) -> Self {
        let reference_path = problem.reference.as_ref().map(|source| &source.path);
        let accepted = (problem.solutions.iter())
            .filter(|solution| solution.should_pass())
            .flat_map(|solution| &solution.source)
            .filter(|source| Some(&source.path) != reference_path);
        let programs = (problem.reference.iter().chain(accepted))
            .filter(|_| problem.kind.interactor().is_some())
            .flat_map(|source| ProblemProgram::new(judge, source));
        Self {
            programs: programs.collect(),
        }
    }

    /// Fails if the interactor may have caused the stall in which `run` ended.
    pub fn require_sound_interactor(
        &self,
        run: &InteractiveRun,
        stalled: &Interaction,
    ) -> Result<(), Abort> {
        let mut first_stalled = None;
        let mut any_got_through = false;
        for solution in &self.programs {
            match stalls_too(solution, run)? {
                Some(true) => _ = first_stalled.get_or_insert(solution),
                Some(false) => any_got_through = true,
                None => {}
            }
            // A solution that stalls may lack a flush of its own. So one stalled solution settles
            // the matter only if the interactor already seems to lack a flush. Otherwise one solution
            // that gets through clears the interactor.
            match (stalled.may_lack_flush, first_stalled) {
                (true, Some(_)) => break,
                (false, _) if any_got_through => return Ok(()),
                _ => {}
            }
        }
        let interactor = run.interactor.program.source.path.display();
        let case = &run.case.name;
        match first_stalled {
            Some(solution) => Err(Abort::Fault(format!(
                "the dialogue on {case} stalls even with {}; {interactor} must flush its output after every message, and so must that solution",
                solution.source.path.display()
            ))),
            None if stalled.may_lack_flush && !any_got_through => Err(Abort::Fault(format!(
                "the dialogue on {case} stalls, and {interactor} writes more only afterwards; it must flush its output after every message. If it does, add a right solution to the problem, to show that the submission is at fault"
            ))),
            None => Ok(()),
        }
    }
}

/// Whether `solution` stalls in the place of the program of `run`, or `None` if it cannot be run.
fn stalls_too(solution: &ProblemProgram, run: &InteractiveRun) -> Result<Option<bool>, Abort> {
    let talk = || -> Result<bool, CaseError> {
        let options = RunOptions {
            files: run.options.files.clone(),
            ..solution.run_options(&run.options.arguments, run.options.limits)?
        };
        let interaction = InteractiveRun {
            program: solution.built()?,
            options: &options,
            ..*run
        }
        .run()?;
        Ok(interaction.has_stalled(options.limits.time))
    };
    match talk() {
        Ok(has_stalled) => Ok(Some(has_stalled)),
        Err(CaseError::Abort(Abort::Cancelled) | CaseError::Run(RunError::Cancelled)) => {
            Err(Abort::Cancelled)
        }
        Err(_) => Ok(None),
    }
}
