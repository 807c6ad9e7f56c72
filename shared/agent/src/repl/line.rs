//! Tells a command from a message for the model.

use std::path::Path;

#[derive(Debug, PartialEq)]
pub(super) enum Line<'a> {
    Message(&'a str),
    Blank,
    Help,
    New,
    Sessions,
    Model(Option<&'a str>),
    Quit,
    /// It looks like a command, and may be a slip of the pen.
    Unknown(&'a str),
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Self {
        let words: Vec<_> = line.split_whitespace().take(3).collect();
        match words[..] {
            [] => Self::Blank,
            ["/help" | "/?"] => Self::Help,
            ["/new"] => Self::New,
            ["/sessions"] => Self::Sessions,
            ["/model"] => Self::Model(None),
            ["/model", name] => Self::Model(Some(name)),
            ["/quit" | "/exit"] => Self::Quit,
            ["/help" | "/new" | "/sessions" | "/model", ..] => Self::Unknown(line.trim()),
            [only] if looks_like_command(only) => Self::Unknown(only),
            _ => Self::Message(line),
        }
    }
}

/// A path, such as `/tmp`, may well be the answer to a question of the model's.
fn looks_like_command(word: &str) -> bool {
    let Some(name) = word.strip_prefix('/') else {
        return false;
    };
    let is_word = !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphabetic());
    is_word && !Path::new(word).exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_or_a_comment_is_a_message_and_a_mistyped_command_is_not() {
        for message in [
            "/tmp",
            "/data is missing",
            "/srv/x.txt?",
            "// TODO",
            "a /new idea",
        ] {
            assert_eq!(Line::parse(message), Line::Message(message));
        }
        assert_eq!(Line::parse(" /hlep "), Line::Unknown("/hlep"));
    }
}
