//! Has a problem's checkers judge an output.

use std::fs::File;
use std::io::{self, Read};

use bstr::ByteSlice;
use rayon::prelude::*;

use super::checker_dir::{CheckerDir, save_text};
use super::data::Data;
use super::program::ProblemProgram;
use crate::cache::Key;
use crate::check::protocol;
use crate::check::protocol::Reply;
use crate::files::content;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::language::RunOptions;
use crate::language::crash;
use crate::language::crash::Trace;
use crate::model::{
    Case, CheckerSpec, Content, Credit, Limits, Problem, ProblemKind, Protocol, Verdict,
};
use crate::sandbox::{Exit, Input, Measurement};

const FEEDBACK_BYTES: u64 = 64 << 10;

/// The problem's jury, ready to be built and run.
pub struct Checkers<'a> {
    pub judge: JudgeContext<'a>,
    pub kind: ProblemKind<Checker<'a>>,
    limits: Limits,
}

pub struct Checker<'a> {
    pub helper: ProblemProgram<'a>,
    pub protocol: Protocol,
    /// In C or C++ it cannot: what looks like a report of that is a submission's, quoted.
    can_throw: bool,
    /// The key of problem.toml that declares the protocol. Other formats leave no choice.
    setting: Option<&'static str>,
}

pub struct CheckerResult {
    pub verdict: Verdict,
    pub credit: Option<Credit>,
    /// It may quote hidden data.
    pub message: Vec<u8>,
    /// For JE: what is wrong with the juror.
    pub fault: String,
}

impl<'a> Checkers<'a> {
    pub fn new(judge: JudgeContext<'a>, problem: &'a Problem) -> Result<Self, Abort> {
        let seat = |juror: &'a CheckerSpec, role| {
            let helper = ProblemProgram::new(judge, &juror.source)?;
            Ok::<_, Abort>(Checker {
                helper,
                protocol: juror.protocol,
                can_throw: crash::prints_stack_traces(&juror.source.language),
                setting: problem.is_native.then_some(role),
            })
        };
        Ok(Self {
            judge,
            kind: problem.kind.try_map(seat)?,
            limits: problem.checker_limits,
        })
    }

    pub fn key(&self) -> Key {
        let key = |seat: &Checker| (seat.helper.source_info.run_key, seat.protocol);
        let checkers: Vec<_> = self.kind.checkers().iter().map(key).collect();
        Key::of(&(checkers, self.kind.interactor().map(key), self.limits))
    }

    pub fn build(&self) -> Result<(), Abort> {
        let seats: Vec<_> = self.kind.programs().collect();
        let built: Vec<_> = seats
            .par_iter()
            .map(|it| it.helper.program().map(drop))
            .collect();
        built.into_iter().collect()
    }

    pub fn check(
        &self,
        case: &Case,
        files: [Data; 2],
        output: impl Read,
    ) -> Result<CheckerResult, Abort> {
        let checker_dir = CheckerDir::new(self.judge, case, files)?;
        save_text(output, &checker_dir.output(), case)?;
        self.check_docket(case, &checker_dir, None)
    }

    /// `earlier` is an interactor's acceptance. The first checker that does not accept decides.
    pub fn check_docket(
        &self,
        case: &Case,
        checker_dir: &CheckerDir,
        earlier: Option<CheckerResult>,
    ) -> Result<CheckerResult, Abort> {
        let mut finding = earlier;
        for seat in self.kind.checkers() {
            let mut next = self.ask(
                seat,
                case,
                checker_dir,
                protocol::reads_output_from_stdin(seat.protocol),
            )?;
            next.credit = next.credit.or(finding
                .and_then(|it| it.credit)
                .filter(|_| next.verdict == Verdict::Accepted));
            let goes_on = next.verdict == Verdict::Accepted;
            finding = Some(next);
            if !goes_on {
                break;
            }
        }
        finding.ok_or_else(|| Abort::Fault("the problem has no checker".into()))
    }

    /// Runs one juror on its own, with the docket's output as its input if `is_fed`.
    pub fn ask(
        &self,
        seat: &Checker,
        case: &Case,
        checker_dir: &CheckerDir,
        is_fed: bool,
    ) -> Result<CheckerResult, Abort> {
        let stdin = Input::written_by(|input| match is_fed {
            true => io::copy(&mut File::open(checker_dir.output())?, input).map(drop),
            false => Ok(()),
        });
        let call = self.call(seat, case, checker_dir)?;
        let run = seat
            .helper
            .run(&call, &stdin.map_err(Abort::work_folder)?, &case.name)?;
        let mut stdout = Vec::new();
        (run.stdout
            .reader()
            .take(FEEDBACK_BYTES)
            .read_to_end(&mut stdout))
        .map_err(Abort::work_folder)?;
        seat.finding(case, &call, checker_dir, &run.measured, &stdout)
    }

    pub fn call(
        &self,
        seat: &Checker,
        case: &Case,
        checker_dir: &CheckerDir,
    ) -> Result<RunOptions, Abort> {
        Ok(RunOptions {
            arguments: protocol::arguments(seat.protocol, &checker_dir.paths(), &case.rules),
            readable: Some(checker_dir.folder().to_owned()),
            folder: Some(checker_dir.feedback()),
            ..RunOptions::under(seat.helper.program()?.limits(self.limits, true))
        })
    }
}

impl Checker<'_> {
    pub fn finding(
        &self,
        case: &Case,
        call: &RunOptions,
        checker_dir: &CheckerDir,
        measured: &Measurement,
        stdout: &[u8],
    ) -> Result<CheckerResult, Abort> {
        let feedback = |name: &str| {
            content::read(
                &Content::File(checker_dir.feedback().join(name)),
                FEEDBACK_BYTES,
            )
            .ok()
        };
        let reply = Reply {
            exit_code: if let Exit::Code(code) = measured.exit {
                code
            } else {
                -1
            },
            stdout,
            stderr: &measured.stderr_start,
            feedback: &feedback,
        };
        // Python and Java exit with 1 on an exception, and so does testlib on a wrong answer.
        let was_stopped =
            measured.exceeded.is_some() || measured.cpu > call.limits.time || reply.exit_code < 0;
        let crash = self.helper.failure(measured, call)?;
        let could_throw = self.can_throw && !protocol::is_deliberate(reply.exit_code);
        let has_thrown = could_throw && crash::is_announced(measured);
        let decision = match crash.filter(|_| was_stopped || has_thrown) {
            Some(reason) => Err(reason),
            None => protocol::decision(self.protocol, &reply, &case.rules)
                .map_err(|cause| self.with_likelier_protocol(cause, &reply)),
        };
        let ((verdict, credit), fault) = match decision {
            Ok(decision) => (decision, String::new()),
            Err(cause) => (
                (Verdict::JudgeError, None),
                self.helper.fails(&case.name, &cause).to_string(),
            ),
        };
        let folder = [checker_dir.folder().as_os_str().as_encoded_bytes(), b"/"].concat();
        let trace = || Trace::new(&self.helper.source_info, measured);
        let error = has_thrown
            .then(|| trace().uncaught_error())
            .flatten()
            .map(Vec::from);
        let message = error.unwrap_or_else(|| protocol::message(self.protocol, &reply));
        let message = self
            .helper
            .source_info
            .with_original_file_names(&message.replace(folder, ""));
        Ok(CheckerResult {
            verdict,
            credit,
            message,
            fault,
        })
    }

    fn with_likelier_protocol(&self, cause: String, reply: &Reply) -> String {
        match self.setting.zip(protocol::likelier(self.protocol, reply)) {
            Some((key, name)) => format!(
                "{cause} (if its protocol is {name}, set `{key} = \"{name}\"` in problem.toml)"
            ),
            None => cause,
        }
    }
}
