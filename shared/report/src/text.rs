//! The text format, made for a phone.

use crate::{Report, Trend};
use lean_text::t;

#[derive(Clone, Copy, Debug)]
pub struct TextOptions {
    /// Also the tables and the notes.
    pub show: bool,
    pub width: usize,
}

impl Report {
    /// Empty when there is nothing to say.
    pub fn to_text(&self, options: TextOptions) -> String {
        let mut blocks = vec![self.diff.join("\n"), self.actions.join("\n")];
        if options.show {
            let tables = self
                .tables
                .iter()
                .cloned()
                .chain(Trend::table(&self.trends, options.width / 4));
            blocks.extend(tables.map(|table| table.lines(options.width).join("\n")));
        }
        let items = self.items();
        if options.show || !items.is_empty() {
            blocks.push(self.title());
        }
        blocks.extend(
            items
                .iter()
                .zip(1..)
                .map(|(item, number)| item.text(&format!("{number}."))),
        );
        if options.show {
            blocks.extend(self.notes().iter().map(|note| note.text(&t!("note"))));
        }
        blocks.retain(|block| !block.is_empty());
        if blocks.is_empty() {
            String::new()
        } else {
            blocks.join("\n\n") + "\n"
        }
    }
}
