//! Plain text with holes, such as `MCP server '{subject}' failed: {detail}`. It may match anywhere in a message.

use memchr::memmem::Finder;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// Each piece of text, and the hole after it. The last hole reaches to the end.
    pieces: Vec<(Finder<'static>, Hole)>,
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
        let holes = [
            ("{subject}", Hole::Subject),
            ("{detail}", Hole::Detail),
            ("{}", Hole::Other),
        ];
        while let Some((at, mark, hole)) = holes
            .iter()
            .filter_map(|(mark, hole)| Some((rest.find(mark)?, mark, *hole)))
            .min_by_key(|(at, ..)| *at)
        {
            pieces.push((Finder::new(&rest[..at]).into_owned(), hole));
            rest = &rest[at + mark.len()..];
        }
        pieces.extend((!rest.is_empty()).then(|| (Finder::new(rest).into_owned(), Hole::Other)));
        Self { pieces }
    }

    pub fn has(&self, is_wanted: fn(&u8) -> bool) -> bool {
        self.pieces
            .iter()
            .any(|(text, _)| text.needle().iter().any(is_wanted))
    }

    pub fn find<'a>(&self, mut message: &'a [u8]) -> Option<Found<'a>> {
        let (mut found, mut open) = (Found::default(), Hole::Other);
        let mut fill = |hole, text| match hole {
            Hole::Subject => found.subject = text,
            Hole::Detail => found.detail = text,
            Hole::Other => {}
        };
        for (text, hole) in &self.pieces {
            let at = text.find(message)?;
            fill(open, &message[..at]);
            (message, open) = (&message[at + text.needle().len()..], *hole);
        }
        fill(open, message);
        Some(found)
    }
}
