//! Problem formats, checkers, interactors and scoring.

mod checkers;
mod formats;
mod kattis;
mod scoring;
