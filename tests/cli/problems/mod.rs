//! Problem formats, checkers, interactors and scoring.

mod blame;
mod checkers;
mod formats;
mod kattis;
mod naming;
mod scoring;
mod stalls;
