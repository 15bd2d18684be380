//! Runs a program against a problem's interactor. The side that failed first decides.

use super::checker_dir::CheckerDir;
use super::checkers::{Checker, CheckerResult, Checkers};
use super::data::{Data, save};
use crate::check::protocol;
use crate::judge::error::Abort;
use crate::language::{Program, RunOptions};
use crate::model::{Case, Verdict};
use crate::sandbox::rerun::needs_rerun;
use crate::sandbox::{Bound, Dialogue, Exchange, Exit, Measurement, RunError};

pub struct Interaction {
    pub measured: Measurement,
    /// None if the program's own failure decides.
    pub finding: Option<CheckerResult>,
    pub needs_rerun: bool,
    /// Whether the program spent much of its wall-clock time waiting for the interactor to think.
    interactor_was_slow: bool,
    pub transcript: Vec<u8>,
    /// Holds what a testlib interactor wrote for the checker.
    pub checker_dir: CheckerDir,
}

pub struct InteractiveRun<'a> {
    pub checkers: &'a Checkers<'a>,
    pub interactor: &'a Checker<'a>,
    pub program: &'a Program,
    pub call: &'a RunOptions,
    pub case: &'a Case,
    pub files: [Data<'a>; 2],
}

impl InteractiveRun<'_> {
    /// The inner error is the program's: it could not be started.
    pub fn interact(&self, is_recorded: bool) -> Result<Result<Interaction, RunError>, Abort> {
        match self.once(is_recorded, None)? {
            Ok(first) if first.needs_rerun && !is_recorded => self.once(false, Some(&first)),
            other => Ok(other),
        }
    }

    /// After a `doubted` run, it runs alone.
    fn once(
        &self,
        is_recorded: bool,
        doubted: Option<&Interaction>,
    ) -> Result<Result<Interaction, RunError>, Abort> {
        let (seat, case, limits) = (self.interactor, self.case, self.call.limits);
        let checker_dir = CheckerDir::new(self.checkers.judge, case, self.files)?;
        save(std::io::empty(), &checker_dir.output())?;
        let partner_call = self.checkers.call(seat, case, &checker_dir)?;
        // Each side also waits for the other.
        let (mut program, mut partner) = (
            self.program.job(self.call),
            seat.helper.program()?.job(&partner_call),
        );
        program.bounds.wall *= 2;
        if doubted.is_some_and(|it| it.interactor_was_slow) {
            program.bounds.wall += partner.bounds.cpu;
        }
        partner.bounds.wall += program.bounds.wall;

        let may_give_credit = |exit| matches!(exit, Exit::Code(code) if protocol::may_give_credit(seat.protocol, code));
        let has_failed = |it: &Measurement| !it.succeeded() || it.cpu > limits.time;
        let dialogue = Dialogue {
            program: &program,
            partner: &partner,
            has_failed: &has_failed,
            is_final: &|it| !may_give_credit(it.exit),
            is_recorded,
        };
        let unable = |error| seat.helper.unable(&case.name, error);
        let Exchange {
            program,
            partner,
            program_failed_first,
            transcript,
        } = (self
            .checkers
            .judge
            .sandbox
            .converse(&dialogue, doubted.is_some()))
        .map_err(unable)?;
        let partner = partner.map_err(unable)?;
        let measured = match program {
            Ok(measured) => self.program.tidied(measured),
            Err(error) => return Ok(Err(error)),
        };

        let finding = seat.finding(case, &partner_call, &checker_dir, &partner, b"")?;
        let was_kept_waiting = measured.exceeded == Some(Bound::Wall);
        let interactor_decides = match program_failed_first {
            true => was_kept_waiting && partner.exceeded.is_some(),
            // It cannot have used all that time while the interactor dealt with its last words.
            false if measured.cpu > limits.time + partner.cpu => {
                finding.verdict == Verdict::JudgeError
            }
            false => (dialogue.is_final)(&partner) || !has_failed(&measured),
        };
        let partner_was_busy =
            partner.cpu + partner.starved.unwrap_or_default() > measured.wall / 50;
        Ok(Ok(Interaction {
            needs_rerun: match interactor_decides {
                true => {
                    finding.verdict == Verdict::JudgeError
                        && needs_rerun(&partner, partner_call.limits)
                }
                false => needs_rerun(&measured, limits) || was_kept_waiting && partner_was_busy,
            },
            interactor_was_slow: was_kept_waiting && partner.cpu > measured.wall / 4,
            finding: interactor_decides.then_some(finding),
            measured,
            transcript,
            checker_dir,
        }))
    }
}
