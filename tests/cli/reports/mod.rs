//! Every form in which results are shown or saved.

mod exports;
mod github;
mod html;
mod pages;
mod terminal;
