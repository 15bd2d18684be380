//! Copies a problem's statements into a kit, with the pictures that they show.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use pulldown_cmark::{Event, Parser, Tag};
use regex_lite::Regex;

use super::folder::{KitFolder, is_inside};
use crate::files::extension;
use crate::files::text::constant_regex;
use crate::model::Problem;
use crate::problem::{self, HIDDEN_FOLDER};

/// Statements that are not Markdown. They cannot hold hidden comments, so they are copied
/// unchanged.
const OTHER_STATEMENTS: [&str; 2] = ["statement.pdf", "statement.txt"];
const PICTURE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "svg", "webp"];

/// An HTML comment, or Markdown's idiom for one: the definition of a link to nowhere, as in `[//]: # (note)`.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    constant_regex(r"(?s:<!--.*?(?:-->|$))|(?m:^\[[^\]\n]*\]: *(?:#|<>)(?: .*)?$)")
});
static HTML_PICTURE: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r#"<img\s[^>]*src=["']([^"']+)"#));

pub fn write(problem: &Problem, folder: &KitFolder, notices: &mut Vec<String>) -> Result<()> {
    let mut count = 0;
    for statement in problem::statements(problem) {
        let markdown = without_comments(&statement.markdown);
        for event in Parser::new(&markdown) {
            if let Event::Start(Tag::Image { dest_url, .. }) = event {
                copy_picture(Path::new(&*dest_url), problem, folder)?;
            }
        }
        for captures in HTML_PICTURE.captures_iter(&markdown) {
            copy_picture(Path::new(&captures[1]), problem, folder)?;
        }
        let name = match &*statement.language {
            "" => "statement.md".into(),
            language => format!("statement.{language}.md"),
        };
        folder.write(name, markdown)?;
        count += 1;
    }
    for name in OTHER_STATEMENTS
        .into_iter()
        .filter(|name| problem.folder.join(name).is_file())
    {
        folder.copy(&problem.folder.join(name), name)?;
        count += 1;
    }
    if count == 0 {
        notices.push(
            "the problem has no statement.md or statement.pdf; hand out its statement yourself"
                .into(),
        );
    }
    Ok(())
}

/// Removes comments, which are the teacher's notes. A comment inside code is part of the statement,
/// and is kept.
fn without_comments(markdown: &str) -> String {
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<_> = Parser::new(markdown)
        .into_offset_iter()
        .filter(|(event, _)| is_code(event))
        .map(|(_, range)| range)
        .collect();
    let mut text = String::new();
    let (mut copied_to, mut search_from) = (0, 0);
    while let Some(comment) = COMMENT.find_at(markdown, search_from) {
        if let Some(range) = code.iter().find(|range| range.contains(&comment.start())) {
            search_from = range.end;
        } else {
            text += &markdown[copied_to..comment.start()];
            (copied_to, search_from) = (comment.end(), comment.end());
        }
    }
    text + &markdown[copied_to..]
}

fn copy_picture(link: &Path, problem: &Problem, folder: &KitFolder) -> Result<()> {
    if !is_inside(link)
        || link.iter().any(|part| part == HIDDEN_FOLDER)
        || !PICTURE_EXTENSIONS.contains(&&*extension(link))
    {
        return Ok(());
    }
    let mut places = problem::statement_folders(problem).map(|place| place.join(link));
    places
        .find(|path| path.is_file())
        .map_or(Ok(()), |path| folder.copy(&path, link))
}
