//! Some models start their text with their reasoning, in `<think>` tags. That is no part of the
//! answer.

struct Tags {
    opening: &'static str,
    closing: &'static str,
}

const TAGS: [Tags; 2] = [
    Tags {
        opening: "<think>",
        closing: "</think>",
    },
    Tags {
        opening: "<thought>",
        closing: "</thought>",
    },
];

/// Empty while the reasoning has not ended.
pub(crate) fn without_thinking(text: &str) -> &str {
    for tags in &TAGS {
        if let Some(rest) = text.trim_start().strip_prefix(tags.opening) {
            return match rest.split_once(tags.closing) {
                Some((_, answer)) => answer.trim_start(),
                None => "",
            };
        }
    }
    text
}

/// Finds what can be shown of a text that is still growing.
#[derive(Default)]
pub(super) struct Reveal {
    /// The end of what has been shown or skipped. `None` until the answer has started.
    position: Option<usize>,
}

impl Reveal {
    /// What has not been shown yet. A start that may yet become a tag is held back, unless the
    /// text is whole.
    pub fn next<'a>(&mut self, text: &'a str, is_whole: bool) -> &'a str {
        let new = match self.position {
            Some(position) => &text[position..],
            None if !is_whole && may_become_tag(text) => return "",
            None => without_thinking(text),
        };
        if !new.is_empty() {
            self.position = Some(text.len());
        }
        new
    }
}

fn may_become_tag(text: &str) -> bool {
    TAGS.iter()
        .any(|tags| tags.opening.starts_with(text.trim_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_is_shown_wherever_the_stream_is_cut() {
        for (text, expected) in [
            ("\n<think>想 <b></think>\n\n好 <think>", "好 <think>"),
            ("<think>never ends", ""),
            ("<thin", "<thin"),
            ("Use <think>x</think>", "Use <think>x</think>"),
        ] {
            let mut reveal = Reveal::default();
            let mut shown = String::new();
            for (end, _) in text.char_indices() {
                shown.push_str(reveal.next(&text[..end], false));
            }
            shown.push_str(reveal.next(text, true));
            assert_eq!(shown, expected);
        }
    }
}
