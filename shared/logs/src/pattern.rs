//! Plain text with holes, such as `MCP server '{subject}' failed: {detail}`. It may match anywhere in a message.

use memchr::memmem::find;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// Each piece of text, and the hole after it. The last hole reaches to the end.
    pieces: Vec<(String, Hole)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hole {
    Subject,
    Detail,
    Other,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Found<'a> {
    pub subject: &'a [u8],
    pub detail: &'a [u8],
}

impl Pattern {
    /// `<*>` is a hole too, so that a template can be pasted from a report.
    pub fn new(text: &str) -> Self {
        let text = text.replace("<*>", "{}");
        let (mut rest, mut pieces) = (text.as_str(), Vec::new());
        let holes = [("{subject}", Hole::Subject), ("{detail}", Hole::Detail), ("{}", Hole::Other)];
        while let Some((at, mark, hole)) =
            holes.iter().filter_map(|(mark, hole)| Some((rest.find(mark)?, mark, *hole))).min_by_key(|(at, ..)| *at)
        {
            pieces.push((rest[..at].to_owned(), hole));
            rest = &rest[at + mark.len()..];
        }
        pieces.extend((!rest.is_empty()).then(|| (rest.to_owned(), Hole::Other)));
        Self { pieces }
    }

    /// A message without this text cannot match.
    pub fn longest_text(&self) -> &str {
        self.pieces.iter().map(|(text, _)| text.as_str()).max_by_key(|text| text.len()).unwrap_or("")
    }

    pub fn has_digits(&self) -> bool {
        self.pieces.iter().any(|(text, _)| text.contains(|c: char| c.is_ascii_digit()))
    }

    pub fn find<'a>(&self, mut message: &'a [u8]) -> Option<Found<'a>> {
        let (mut found, mut open) = (Found::default(), Hole::Other);
        let mut fill = |hole, text| match hole {
            Hole::Subject => found.subject = text,
            Hole::Detail => found.detail = text,
            Hole::Other => {}
        };
        for (text, hole) in &self.pieces {
            let at = find(message, text.as_bytes())?;
            fill(open, &message[..at]);
            (message, open) = (&message[at + text.len()..], *hole);
        }
        fill(open, message);
        Some(found)
    }
}
