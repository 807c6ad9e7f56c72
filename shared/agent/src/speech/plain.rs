//! An answer as it is read aloud. Piper would say "asterisk" for each one in its Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A line for each paragraph, heading, item and row. Blocks of code are left out.
pub(super) fn spoken_text(markdown: &str) -> String {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut text = String::new();
    let mut is_in_code = false;
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Text(words) | Event::Code(words) if !is_in_code => text.push_str(&words),
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::End(TagEnd::TableCell) => text.push_str(", "),
            Event::Start(
                Tag::Paragraph | Tag::Heading { .. } | Tag::Item | Tag::TableHead | Tag::TableRow,
            ) => {
                text.push('\n');
            }
            _ => {}
        }
    }
    text.retain(|character| !is_picture(character));
    let mut lines: Vec<_> = text.lines().map(str::trim).collect();
    lines.retain(|line| line.contains(char::is_alphanumeric));
    lines.join("\n")
}

/// Piper would say its name.
fn is_picture(character: char) -> bool {
    matches!(character, '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_addresses_and_blocks_of_code_are_not_read() {
        let answer = "# Tea 🍵\n\nUse **hot**\nwater, see [this](https://example.org).\n\n\
                      ```sh\nbrew --now\n```\n\n- run `ls`\n- wait\n\n---";
        assert_eq!(
            spoken_text(answer),
            "Tea\nUse hot water, see this.\nrun ls\nwait"
        );
    }
}
