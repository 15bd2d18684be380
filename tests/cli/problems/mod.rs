//! Problem formats, checkers, interactors and scoring.

mod blame;
mod case_tables;
mod checkers;
mod formats;
mod kattis;
mod naming;
mod scoring;
