//! Plain text with holes, such as `MCP server '{subject}' failed: {detail}`.
//! It may match anywhere in a message.

use memchr::memmem::Finder;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// The last one's hole reaches to the end of the message.
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
struct Piece {
    text: Finder<'static>,
    hole_after: Hole,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hole {
    Subject,
    Detail,
    Each,
    Other,
}

/// What stood in a pattern's holes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Found<'a> {
    pub subject: &'a [u8],
    pub detail: &'a [u8],
    pub each: &'a [u8],
}

impl Pattern {
    /// `<*>` is a hole too, so that a template can be pasted from a report.
    pub fn new(text: &str) -> Self {
        let text = text.replace("<*>", Hole::Other.mark());
        let mut pieces = Vec::new();
        let mut done = 0;
        for (brace, _) in text.match_indices('{') {
            if let Some(hole) = Hole::at_start_of(&text[brace..]) {
                pieces.push(Piece::new(&text[done..brace], hole));
                done = brace + hole.mark().len();
            }
        }
        if done < text.len() {
            pieces.push(Piece::new(&text[done..], Hole::Other));
        }
        Self { pieces }
    }

    /// Whether it is more than holes and space.
    pub fn has_text(&self) -> bool {
        self.bytes().any(|byte| !byte.is_ascii_whitespace())
    }

    pub fn has_digit(&self) -> bool {
        self.bytes().any(u8::is_ascii_digit)
    }

    /// As `401`, and not as in `FTS5`.
    pub fn has_number(&self) -> bool {
        let mut words = self
            .pieces
            .iter()
            .flat_map(|piece| piece.text.needle().split(u8::is_ascii_whitespace));
        words.any(|word| !word.is_empty() && word.iter().all(u8::is_ascii_digit))
    }

    fn bytes(&self) -> impl Iterator<Item = &u8> {
        self.pieces.iter().flat_map(|piece| piece.text.needle())
    }

    pub fn matches(&self, message: &[u8]) -> bool {
        self.find(message).is_some()
    }

    pub fn find<'a>(&self, message: &'a [u8]) -> Option<Found<'a>> {
        let mut found = Found::default();
        let mut open_hole = Hole::Other;
        let mut rest = message;
        for piece in &self.pieces {
            let start = piece.text.find(rest)?;
            found.fill(open_hole, &rest[..start]);
            rest = &rest[start + piece.text.needle().len()..];
            open_hole = piece.hole_after;
        }
        found.fill(open_hole, rest);
        Some(found)
    }
}

impl Piece {
    fn new(text: &str, hole_after: Hole) -> Self {
        Self {
            text: Finder::new(text).into_owned(),
            hole_after,
        }
    }
}

impl Hole {
    fn mark(self) -> &'static str {
        match self {
            Self::Subject => "{subject}",
            Self::Detail => "{detail}",
            Self::Each => "{each}",
            Self::Other => "{}",
        }
    }

    fn at_start_of(text: &str) -> Option<Self> {
        [Self::Subject, Self::Detail, Self::Each, Self::Other]
            .into_iter()
            .find(|hole| text.starts_with(hole.mark()))
    }
}

impl<'a> Found<'a> {
    fn fill(&mut self, hole: Hole, text: &'a [u8]) {
        match hole {
            Hole::Subject => self.subject = text,
            Hole::Detail => self.detail = text,
            Hole::Each => self.each = text,
            Hole::Other => {}
        }
    }
}
