//! What is published with the grader: its problems, manual, schemas and completions, and the
//! promises of past releases.

mod bundled;
mod completions;
mod guides;
mod manual;
mod page;
mod reader;
mod releases;
mod schemas;
