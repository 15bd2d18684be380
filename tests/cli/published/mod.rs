//! What is published with the grader: its problems, its manual, and the promises of past releases.

mod bundled;
mod manual;
mod releases;
