//! One person's marks, and whether their total may be given out.

use std::collections::BTreeSet;

use super::mark::{Mark, Work};
use crate::model::{Report, Skipped, Student, SubmissionReport, Verdict};
use crate::report::text::first_few;
use crate::submission::is_archive;

#[derive(Clone)]
pub struct Row<'a> {
    /// The student's name or, without a student, the author's.
    pub name: &'a str,
    /// The author of the row's work. It is `None` for a student who has none, and the same for all
    /// members of a group.
    pub author: Option<&'a str>,
    /// `None` if there is no roster, or if the author is not on it.
    pub student: Option<&'a Student>,
    /// Whether there is a roster, and this work could not be given to anyone on it.
    pub is_unmatched: bool,
    /// The student's id or else the author's ids on the course platform. There can be several,
    /// because Moodle gives a student a new one for each assignment.
    pub ids: BTreeSet<&'a str>,
    /// One mark for each of the gradebook's problems, in the same order.
    pub marks: Vec<Mark<'a>>,
    /// The sum of the marks, or the reason why it must not be given out.
    pub total: Result<f64, Withheld>,
    /// The author's files that were not graded.
    pub skipped: Vec<&'a Skipped>,
}

/// Why a row has no total.
#[derive(Clone, Copy, PartialEq)]
pub enum Withheld {
    /// The problems are those of a students' kit, which has no hidden cases.
    SamplesOnly,
    Excused,
    /// The row is that of a group, whose members do not all get the same mark.
    DiffersByMember,
    /// The run was interrupted, met its deadline, or is one shard of several.
    PartialRun,
    DoubtfulMatch,
    AuthorAssumed,
    JudgeError,
    /// A problem has a fault that gives no JE, such as an expected output that is out of date.
    FaultyProblem,
    /// A problem has no mark, and a skipped file may have been the answer to it.
    SkippedFile,
}

impl Withheld {
    /// The reason, in words that a student may read too.
    pub fn description(self) -> &'static str {
        match self {
            Self::SamplesOnly => "only samples were run",
            Self::Excused => "excused",
            Self::DiffersByMember => "the teacher marks each member of this group separately",
            Self::PartialRun => "part of the run is missing",
            Self::DoubtfulMatch => "it is not certain which work is this student's",
            Self::AuthorAssumed => "this may be the work of several people",
            Self::JudgeError => "some work could not be judged",
            Self::FaultyProblem => "a test case may be faulty",
            Self::SkippedFile => "a file was skipped",
        }
    }

    /// Whether a total is still to come, once the teacher has removed the cause.
    pub fn is_pending(self) -> bool {
        !matches!(
            self,
            Self::SamplesOnly | Self::Excused | Self::DiffersByMember
        )
    }

    /// What a table shows in place of the total.
    pub fn label(self) -> String {
        let prefix = if self.is_pending() { "not final: " } else { "" };
        format!("{prefix}{}", self.description())
    }
}

impl<'a> Row<'a> {
    /// `attempts` has each problem's id, with the author's attempts at it.
    pub(super) fn new<'b>(
        report: &'a Report,
        name: &'a str,
        author: Option<&'a str>,
        student: Option<&'a Student>,
        attempts: impl Iterator<Item = (&'a str, &'b [&'a SubmissionReport])>,
        skipped: Vec<&'a Skipped>,
    ) -> Self
    where
        'a: 'b,
    {
        let mut ids = BTreeSet::new();
        let mut marks = Vec::new();
        let mut is_author_assumed = false;
        for (problem, attempts) in attempts {
            ids.extend(
                attempts
                    .iter()
                    .filter_map(|attempt| attempt.author_id.as_deref()),
            );
            is_author_assumed |= attempts.iter().any(|attempt| attempt.author_assumed);
            let mut overrides = student.iter().flat_map(|student| &student.overrides);
            let is_unfinished =
                (skipped.iter()).any(|file| file.unfinished_problem.as_deref() == Some(problem));
            marks.push(Mark {
                problem,
                work: if is_unfinished {
                    Work::Unfinished
                } else {
                    Work::from_attempts(attempts)
                },
                worth: report.worth_of(problem),
                overridden: overrides.find(|given| given.problem == problem),
            });
        }
        ids.extend(skipped.iter().filter_map(|file| file.author_id.as_deref()));
        if let Some(student) = student {
            ids = BTreeSet::from([&*student.id]);
        }

        // An override settles its problem, whatever was handed in for it.
        let lacks_a_mark = marks.is_empty() || marks.iter().any(Mark::is_blank);
        let is_all_overridden =
            !marks.is_empty() && marks.iter().all(|mark| mark.overridden.is_some());
        // An archive that could not be opened may hold a later or a better attempt.
        let is_beatable = |mark: &Mark| {
            mark.overridden.is_none()
                && mark
                    .submission()
                    .is_some_and(|submission| submission.verdict != Verdict::Accepted)
        };
        let may_hide_attempt = student.is_some()
            && marks.iter().any(is_beatable)
            && skipped.iter().any(|file| is_archive(&file.path));
        let is_doubtful = student.is_some_and(|student| student.doubt.is_some());
        let has_graded_mark =
            |mark: &Mark| mark.overridden.is_none() && mark.submission().is_some();
        let may_rest_on_fault = report.has_roster()
            && !report.problem_faults.is_empty()
            && marks.iter().any(has_graded_mark);
        let sum: Option<f64> = marks.iter().map(Mark::points).sum();
        let total = match sum {
            _ if report.samples_only => Err(Withheld::SamplesOnly),
            _ if student.is_some_and(|student| student.excused) => Err(Withheld::Excused),
            _ if report.is_partial() => Err(Withheld::PartialRun),
            _ if is_doubtful => Err(Withheld::DoubtfulMatch),
            _ if is_author_assumed && !is_all_overridden => Err(Withheld::AuthorAssumed),
            None => Err(Withheld::JudgeError),
            Some(_) if may_rest_on_fault => Err(Withheld::FaultyProblem),
            Some(_) if may_hide_attempt || (lacks_a_mark && !skipped.is_empty()) => {
                Err(Withheld::SkippedFile)
            }
            // An empty sum is -0.0, and adding 0.0 makes it 0.0.
            Some(sum) => Ok(sum + 0.0),
        };
        Self {
            name,
            author,
            student,
            is_unmatched: student.is_none() && report.has_roster(),
            ids,
            marks,
            total,
            skipped,
        }
    }

    /// The row that all members of this student's group may read, which has nothing personal in it.
    /// `members` are the rows of the whole group.
    pub fn for_group(&self, members: &[&Self]) -> Self {
        let mut students = members.iter().filter_map(|member| member.student);
        let has_exception =
            students.any(|student| student.excused || !student.overrides.is_empty());
        let shared = |mark: &Mark<'a>| Mark {
            overridden: None,
            ..*mark
        };
        Self {
            name: self.author.unwrap_or(self.name),
            student: None,
            ids: BTreeSet::new(),
            marks: self.marks.iter().map(shared).collect(),
            total: if has_exception {
                Err(Withheld::DiffersByMember)
            } else {
                self.total
            },
            ..self.clone()
        }
    }

    /// Whether the row is that of a student who certainly handed in nothing.
    pub fn is_absent(&self) -> bool {
        self.author.is_none() && self.total.is_ok()
    }

    /// The points of one of the row's marks. Missing work is a 0 only if the total is final.
    pub fn points_to_show(&self, mark: &Mark) -> Option<f64> {
        let is_unknown =
            self.total == Err(Withheld::SamplesOnly) || (mark.is_blank() && self.total.is_err());
        mark.points().filter(|_| !is_unknown)
    }

    /// The ids, with spaces between them.
    pub fn joined_ids(&self) -> String {
        Vec::from_iter(self.ids.iter().copied()).join(" ")
    }

    /// The names of the first few skipped files, for a cell of a table.
    pub fn skipped_summary(&self) -> String {
        let names: Vec<_> = self.skipped.iter().map(|file| file.file_name()).collect();
        first_few(&names)
    }
}
