//! Every form in which results are shown or saved.

mod earlier_runs;
mod exports;
mod github;
mod html;
mod mistakes;
mod pages;
mod terminal;
