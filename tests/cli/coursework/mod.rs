//! Problems that are more than a pair of streams.

mod assignment_rules;
mod case_tables;
mod functions;
mod prompts;
