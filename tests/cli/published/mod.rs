//! What is published with the grader: its problems and its manual.

mod bundled;
mod manual;
