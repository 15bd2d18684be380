//! Renders a statement. Its own HTML is shown as text, and nothing in it can fetch or run anything.

use pulldown_cmark::{
    CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, html,
};

use super::math;

/// Markdown has no way to say these.
const BARE_TAGS: [&str; 7] = [
    "<sub>", "</sub>", "<sup>", "</sup>", "<br>", "<br/>", "<br />",
];

pub fn render(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH;
    let (mut events, mut block, mut links) = (Vec::new(), None, Vec::new());
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(Tag::HtmlBlock) => block = Some(String::new()),
            Event::Html(line) => block.get_or_insert_default().push_str(&line),
            Event::End(TagEnd::HtmlBlock) => {
                let text = without_comments(&block.take().unwrap_or_default());
                if !text.trim().is_empty() {
                    let start = Event::Start(Tag::CodeBlock(CodeBlockKind::Indented));
                    events.extend([
                        start,
                        Event::Text(text.into()),
                        Event::End(TagEnd::CodeBlock),
                    ]);
                }
            }
            Event::InlineHtml(ref tag) if BARE_TAGS.contains(&&**tag) => events.push(event),
            Event::InlineHtml(tag) => events.push(Event::Text(without_comments(&tag).into())),
            Event::Start(Tag::Link {
                link_type,
                ref dest_url,
                ..
            }) => {
                let is_kept = link_type == LinkType::Email || is_elsewhere(dest_url);
                links.push(is_kept);
                events.extend(is_kept.then_some(event));
            }
            Event::End(TagEnd::Link) => events.extend((links.pop() == Some(true)).then_some(event)),
            Event::Start(Tag::Image { .. }) => events.push(Event::Text("[picture: ".into())),
            Event::End(TagEnd::Image) => events.push(Event::Text("]".into())),
            Event::Start(Tag::Heading { level, .. }) => {
                events.push(Event::Html(format!("<{}>", lowered(level)).into()));
            }
            Event::End(TagEnd::Heading(level)) => {
                events.push(Event::Html(format!("</{}>", lowered(level)).into()));
            }
            Event::InlineMath(tex) => events.push(formula(&tex, false)),
            Event::DisplayMath(tex) => events.push(formula(&tex, true)),
            other => events.push(other),
        }
    }
    let mut rendered = String::new();
    html::push_html(&mut rendered, events.into_iter());
    rendered
}

/// For the content of an element, not for an attribute.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn formula(tex: &str, is_block: bool) -> Event<'static> {
    match math::render(tex, is_block) {
        Some(mathml) => Event::InlineHtml(mathml.into()),
        None => Event::Code(tex.to_owned().into()),
    }
}

/// A setter's notes to self are not for students.
fn without_comments(html: &str) -> String {
    let (mut kept, mut rest) = (String::new(), html);
    while let Some((before, comment)) = rest.split_once("<!--") {
        kept += before;
        rest = comment.split_once("-->").map_or("", |it| it.1);
    }
    kept + rest
}

/// Any other address would run a script, or lead to a file that is not beside the page.
fn is_elsewhere(address: &str) -> bool {
    let scheme = address.split_once(':').map_or("", |it| it.0);
    ["http", "https", "mailto"]
        .iter()
        .any(|it| scheme.eq_ignore_ascii_case(it))
}

/// The page has the first two levels.
fn lowered(level: HeadingLevel) -> HeadingLevel {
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
