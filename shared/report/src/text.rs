//! The text format, made for a narrow screen.

use crate::chart::Trend;
use crate::finding::in_profile;
use crate::{Report, Tells};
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
        match self.tells {
            Tells::Problems => blocks.extend(self.problem_blocks(options)),
            Tells::OnlyActions => blocks.extend(self.gap_lines()),
            Tells::HowManyAreLeft => {
                blocks.extend(self.gap_lines());
                let failed_actions = self.gaps.iter().filter(|gap| gap.is_of_an_action()).count();
                blocks.push(t!(
                    "problems-left",
                    count = self.items().len() - failed_actions
                ));
            }
        }
        if options.show {
            for note in self.notes() {
                blocks.push(note.text(&t!("note")));
            }
            blocks.extend(self.table_blocks(options.width));
        }

        blocks.retain(|block| !block.is_empty());
        if blocks.is_empty() {
            return String::new();
        }
        blocks.join("\n\n") + "\n"
    }

    /// With no numbers, since those of the last report stay in force.
    pub fn gap_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for gap in &self.gaps {
            lines.push(if gap.is_of_an_action() {
                in_profile(&gap.profile, &t!("not-done", cause = &gap.cause))
            } else {
                format!("{}\n   {}", gap.headline(), gap.cause)
            });
        }
        lines
    }

    fn problem_blocks(&self, options: TextOptions) -> Vec<String> {
        let mut blocks = Vec::new();
        let items = self.items();
        if options.show || !items.is_empty() {
            blocks.push(self.title());
            blocks.extend(self.caveat().cloned());
        }
        for (index, item) in items.iter().enumerate() {
            blocks.push(item.text(&format!("{}.", index + 1)));
        }
        for hint in self.hints() {
            blocks.push(hint.text(&t!("hint")));
        }
        blocks
    }

    fn table_blocks(&self, width: usize) -> Vec<String> {
        let mut blocks = Vec::new();
        for table in &self.tables {
            blocks.push(table.lines(width).join("\n"));
        }
        // The rest of a line is for the trend's title and its first and last value.
        let sparkline_width = width * 3 / 8;
        if let Some(table) = Trend::table(&self.trends, sparkline_width) {
            blocks.push(table.lines(width).join("\n"));
        }
        blocks
    }
}
