//! The text format, made for a phone.

use crate::Report;
use crate::chart::Trend;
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
            blocks.extend(self.table_blocks(options.width));
        }

        let items = self.items();
        if options.show || !items.is_empty() {
            blocks.push(self.title());
        }
        for (index, item) in items.iter().enumerate() {
            blocks.push(item.text(&format!("{}.", index + 1)));
        }
        if options.show {
            for note in self.notes() {
                blocks.push(note.text(&t!("note")));
            }
        }

        blocks.retain(|block| !block.is_empty());
        if blocks.is_empty() {
            return String::new();
        }
        blocks.join("\n\n") + "\n"
    }

    fn table_blocks(&self, width: usize) -> Vec<String> {
        let mut blocks = Vec::new();
        for table in &self.tables {
            blocks.push(table.lines(width).join("\n"));
        }
        // The rest of a line is for the trend's title and its first and last value.
        let sparkline_width = width / 4;
        if let Some(table) = Trend::table(&self.trends, sparkline_width) {
            blocks.push(table.lines(width).join("\n"));
        }
        blocks
    }
}
