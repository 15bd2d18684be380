//! Renders a statement's Markdown as HTML.
//!
//! Any HTML in the statement is shown as text, so a statement cannot fetch or run anything.

use math_core::MathDisplay;
use pulldown_cmark::{
    CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, html,
};

use super::math;

/// The only HTML that is let through, because Markdown has no equivalent for these tags.
const ALLOWED_TAGS: [&str; 7] = [
    "<sub>", "</sub>", "<sup>", "</sup>", "<br>", "<br/>", "<br />",
];

pub fn render(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH;
    let mut events = Vec::new();
    // The text so far of the HTML block that is being read.
    let mut html_block = None;
    // For each link that is open, whether its start tag was kept.
    let mut open_links_kept = Vec::new();
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(Tag::HtmlBlock) => html_block = Some(String::new()),
            Event::Html(line) => html_block.get_or_insert_default().push_str(&line),
            Event::End(TagEnd::HtmlBlock) => {
                let text = without_comments(&html_block.take().unwrap_or_default());
                if !text.trim().is_empty() {
                    events.push(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)));
                    events.push(Event::Text(text.into()));
                    events.push(Event::End(TagEnd::CodeBlock));
                }
            }
            Event::InlineHtml(ref tag) if ALLOWED_TAGS.contains(&tag.as_ref()) => {
                events.push(event)
            }
            Event::InlineHtml(tag) => events.push(Event::Text(without_comments(&tag).into())),
            Event::Start(Tag::Link {
                link_type,
                ref dest_url,
                ..
            }) => {
                let is_kept = link_type == LinkType::Email || is_external_url(dest_url);
                open_links_kept.push(is_kept);
                if is_kept {
                    events.push(event);
                }
            }
            Event::End(TagEnd::Link) => {
                let is_kept = open_links_kept.pop().unwrap_or(false);
                if is_kept {
                    events.push(event);
                }
            }
            Event::Start(Tag::Image { .. }) => events.push(Event::Text("[picture: ".into())),
            Event::End(TagEnd::Image) => events.push(Event::Text("]".into())),
            Event::Start(Tag::Heading { level, .. }) => {
                events.push(Event::Html(format!("<{}>", demote_heading(level)).into()));
            }
            Event::End(TagEnd::Heading(level)) => {
                events.push(Event::Html(format!("</{}>", demote_heading(level)).into()));
            }
            Event::InlineMath(tex) => events.push(formula(&tex, MathDisplay::Inline)),
            Event::DisplayMath(tex) => events.push(formula(&tex, MathDisplay::Block)),
            other => events.push(other),
        }
    }
    let mut rendered = String::new();
    html::push_html(&mut rendered, events.into_iter());
    rendered
}

/// Renders a formula as MathML, or shows its TeX as code if it is not understood.
fn formula(tex: &str, display: MathDisplay) -> Event<'static> {
    match math::render(tex, display) {
        Some(mathml) => Event::InlineHtml(mathml.into()),
        None => Event::Code(tex.to_owned().into()),
    }
}

/// Removes HTML comments, which hold the setter's own notes and are not meant for students.
fn without_comments(html: &str) -> String {
    let mut kept = String::new();
    let mut rest = html;
    while let Some((before, comment)) = rest.split_once("<!--") {
        kept += before;
        rest = comment.split_once("-->").map_or("", |(_, after)| after);
    }
    kept + rest
}

/// Whether this is a web or mail address. A link to any other address could run a script, or would
/// lead to a file that is not beside the page.
fn is_external_url(address: &str) -> bool {
    let scheme = address.split_once(':').map_or("", |(scheme, _)| scheme);
    ["http", "https", "mailto"]
        .iter()
        .any(|allowed| scheme.eq_ignore_ascii_case(allowed))
}

/// Moves a heading down two levels, because the page itself uses the first two.
fn demote_heading(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 2).unwrap_or(HeadingLevel::H6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_is_rendered_and_html_is_not() {
        for (markdown, html) in [
            ("# A *b*", "<h3>A <em>b</em></h3>"),
            (
                "10<sup>9</sup> <sup id=x>",
                "<p>10<sup>9</sup> &lt;sup id=x&gt;</p>",
            ),
            (
                "<script>\nx</script>",
                "<pre><code>&lt;script&gt;\nx&lt;/script&gt;</code></pre>",
            ),
            ("<!-- the\n\nanswer -->\n\na<!-- is 7 -->b", "<p>ab</p>"),
            (
                "[a](javascript://%0ax) [b](sample/) <data:x>",
                "<p>a b data:x</p>",
            ),
            (
                "[a](https://example.org/\"x)",
                "<p><a href=\"https://example.org/%22x\">a</a></p>",
            ),
            (
                "![gears](https://example.org/a.png)",
                "<p>[picture: gears]</p>",
            ),
            (
                "$5 or $6, $\\unknown<b>$",
                "<p>$5 or $6, <code>\\unknown&lt;b&gt;</code></p>",
            ),
        ] {
            assert_eq!(render(markdown).trim(), html);
        }
    }
}
