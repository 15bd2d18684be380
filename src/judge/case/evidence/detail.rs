//! Cuts out the parts of a failed case's data that a report shows.

use anyhow::Result;
use bstr::ByteSlice;

use super::Evidence;
use crate::check::excerpt;
use crate::files::text;
use crate::language::crash::Trace;
use crate::model::{Case, Detail, Excerpt, FileExcerpt, Verdict};

// The number of lines that a report keeps of each text.
const INPUT_LINES: usize = 15;
const FILE_LINES: usize = 8;
const OUTPUT_LINES: usize = 5;
const MESSAGE_LINES: usize = 8;
const TRANSCRIPT_LINES: usize = 20;

/// The number of a case's provided files that a report shows.
const MAX_FILES: usize = 4;

impl Evidence<'_> {
    pub(super) fn detail(self, verdict: Verdict) -> Result<Detail> {
        let is_about_output = matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError);
        let diff = self.diff.filter(|_| is_about_output);
        let checker_message = self
            .checker_message
            .filter(|_| is_about_output)
            .unwrap_or_default();
        let stdin = self.data.input.to_stdin(&self.case.rules)?;
        // A diff already shows the output, unless only a part of the output was compared.
        let is_partly_compared = self.wrong_output && self.case.rules.allows_prompts();
        let output = match self.output {
            Some(_) if self.terminal.is_some() => None,
            Some(output) if diff.is_none() || is_partly_compared => {
                non_empty(excerpt::first_lines(output.reader(), OUTPUT_LINES)?)
            }
            _ => None,
        };
        let trace = Trace::new(self.source_info, self.measured);
        let rules = &self.case.rules;
        Ok(Detail {
            arguments: rules.program_arguments.clone(),
            call: rules.call.as_ref().map(|call| call.expression.clone()),
            files: provided_file_excerpts(self.case)?,
            diff_of: self.diff_of.filter(|_| diff.is_some()),
            input: excerpt::first_lines(stdin.reader(), INPUT_LINES)?,
            output,
            terminal: self.terminal,
            dialogue: non_empty(excerpt::last_lines(&self.transcript, TRANSCRIPT_LINES)?),
            checker_message: non_empty(excerpt::first_lines(
                checker_message.trim(),
                MESSAGE_LINES,
            )?),
            stderr: non_empty(trace.excerpt(MESSAGE_LINES)?),
            diff,
        })
    }
}

fn provided_file_excerpts(case: &Case) -> Result<Vec<FileExcerpt>> {
    let mut excerpts = Vec::new();
    for file in case.provided_files.iter().take(MAX_FILES) {
        let content = excerpt::first_lines(text::open(&file.path)?, FILE_LINES)?;
        excerpts.push(FileExcerpt {
            name: file.name.clone(),
            content,
        });
    }
    Ok(excerpts)
}

fn non_empty(excerpt: Excerpt) -> Option<Excerpt> {
    (!excerpt.text.is_empty()).then_some(excerpt)
}
