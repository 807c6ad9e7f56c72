//! Marks commands and paths as code, in the Markdown that Hermes reads.

use lean_text::t;
use regex::{Captures, Regex};
use std::sync::LazyLock;

static SPAN_PATH_OR_BACKTICK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?<span>`[^`\n]+`)|(?<path>[!-_a-~]*/[^\s`]*\.[A-Za-z0-9]+)|`")
        .expect("a valid pattern")
});

/// One tap copies code, and no markup inside it is applied. Hermes also uploads each file whose path
/// stands in a message outside of code, and config.yaml has secrets.
pub fn marked_for_chat(text: &str, commands: &[String]) -> String {
    let text = mark_commands(text, commands);
    let marked = SPAN_PATH_OR_BACKTICK.replace_all(&text, |found: &Captures| {
        match (found.name("span"), found.name("path")) {
            (Some(span), _) => span.as_str().to_owned(),
            (_, Some(path)) => format!("`{}`", path.as_str()),
            // It would pair with one of ours, and leave the path outside.
            _ => "'".to_owned(),
        }
    });
    marked.into_owned()
}

pub fn diff_for_chat(lines: &[String]) -> String {
    format!("```diff\n{}\n```", lines.join("\n").replace('`', "'"))
}

fn mark_commands(text: &str, commands: &[String]) -> String {
    let found = commands.iter().filter(|command| text.contains(*command));
    // One command may begin with another.
    let Some(command) = found.max_by_key(|command| command.len()) else {
        return text.to_owned();
    };
    let (before, after) = text.split_once(command).expect("the text has it");
    let fence = if before.ends_with('`') { "" } else { "`" };
    // A chat has no way to show it whole, and altered it would do something else.
    let command = if command.contains('`') {
        t!("command-not-for-chat")
    } else {
        command.clone()
    };
    let before = mark_commands(before, commands);
    let after = mark_commands(after, commands);
    format!("{before}{fence}{command}{fence}{after}")
}

#[cfg(test)]
mod tests {
    use super::marked_for_chat;

    #[test]
    fn no_path_of_a_file_is_left_outside_of_code() {
        for (text, marked) in [
            ("In /opt/data/config.yaml:", "In `/opt/data/config.yaml`:"),
            ("位于~/a.txt，请看", "位于`~/a.txt`，请看"),
            ("it`s at /a/b.json", "it's at `/a/b.json`"),
            ("`/a/b.json` or x/y,/c.md", "`/a/b.json` or `x/y,/c.md`"),
            ("Send /lean fix 1.", "Send /lean fix 1."),
        ] {
            assert_eq!(marked_for_chat(text, &[]), marked);
        }
    }

    #[test]
    fn a_command_is_marked_whole_and_once() {
        let commands = ["tool".to_owned(), "tool --policy /a/b.yaml".to_owned()];
        let text = "Run tool --policy /a/b.yaml, or `tool`";
        let marked = "Run `tool --policy /a/b.yaml`, or `tool`";
        assert_eq!(marked_for_chat(text, &commands), marked);
    }
}
