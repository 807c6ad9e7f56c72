//! The full picture, as tables that every format can draw.

use lean_text::t;
use std::cmp::Reverse;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Stands before each column of a text table, the first included.
const GUTTER: &str = "  ";
/// Names are cut no further, even if figures then fall off the line.
const LEAST_NAME_WIDTH: usize = 8;
const USUAL_NAME_WIDTH: usize = 14;
const LEAST_HEADER_WIDTH: usize = 4;
const MOST_BAR_WIDTH: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub title: String,
    /// The first column holds names; the others hold figures.
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    pub footer: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub cells: Vec<String>,
    /// The bar is this share of the table's largest weight.
    pub weight: u64,
}

impl Table {
    pub fn new(title: String, header: impl IntoIterator<Item = String>) -> Self {
        Self {
            title,
            header: header.into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>, weight: u64) {
        self.rows.push(Row {
            cells: cells.into_iter().collect(),
            weight,
        });
    }

    /// Sorts the heaviest first, and keeps `most` rows.
    pub fn rank(&mut self, most: usize) {
        self.rows.sort_by_key(|row| Reverse(row.weight));
        if self.rows.len() > most {
            let left_out = self.rows.len() - most;
            self.footer.insert(0, t!("more-rows", count = left_out));
            self.rows.truncate(most);
        }
    }

    /// No line is wider than `width`: the bars give way first, then the headers, then the names.
    pub(crate) fn lines(&self, width: usize) -> Vec<String> {
        let layout = Layout::of(self, width);
        let mut lines = wrap(&self.title, "", width);
        if !self.rows.is_empty() && !self.header.is_empty() {
            lines.push(layout.line(&self.header, 0));
        }
        for row in &self.rows {
            lines.push(layout.line(&row.cells, row.weight));
        }
        for text in &self.footer {
            lines.extend(wrap(text, GUTTER, width));
        }
        lines
    }

    /// Without bars, and with names of a usual length.
    fn width(&self, most_for_header: usize) -> usize {
        let mut widths = self.column_widths(most_for_header);
        if let Some(names) = widths.first_mut() {
            *names = USUAL_NAME_WIDTH.min(*names);
        }
        widths.iter().map(|width| GUTTER.len() + width).sum()
    }

    /// The width of the widest cell in each column. Rows may differ in length.
    fn column_widths(&self, most_for_header: usize) -> Vec<usize> {
        let mut widths: Vec<usize> = self
            .header
            .iter()
            .map(|cell| cell.width().min(most_for_header))
            .collect();
        for row in &self.rows {
            for (column, cell) in row.cells.iter().enumerate() {
                match widths.get_mut(column) {
                    Some(widest) => *widest = cell.width().max(*widest),
                    None => widths.push(cell.width()),
                }
            }
        }
        widths
    }
}

/// How a table is drawn as text. Widths are in columns of a terminal.
struct Layout {
    line_width: usize,
    name_width: usize,
    figure_widths: Vec<usize>,
    /// Of the bar of the heaviest row.
    bar_width: usize,
    heaviest: u64,
}

impl Layout {
    fn of(table: &Table, line_width: usize) -> Self {
        let mut most_for_header = table
            .header
            .iter()
            .map(|cell| cell.width())
            .max()
            .unwrap_or(0);
        while most_for_header > LEAST_HEADER_WIDTH && table.width(most_for_header) > line_width {
            most_for_header -= 1;
        }
        let mut widths = table.column_widths(most_for_header).into_iter();
        let widest_name = widths.next().unwrap_or(0);
        let figure_widths: Vec<usize> = widths.collect();

        let mut free = line_width.saturating_sub(GUTTER.len());
        for width in &figure_widths {
            free = free.saturating_sub(GUTTER.len() + width);
        }
        let name_width = widest_name.min(free.max(LEAST_NAME_WIDTH));
        let free_for_bar = free.saturating_sub(name_width + GUTTER.len());
        Self {
            line_width,
            name_width,
            figure_widths,
            bar_width: free_for_bar.min(MOST_BAR_WIDTH),
            heaviest: table.rows.iter().map(|row| row.weight).max().unwrap_or(0),
        }
    }

    fn line(&self, cells: &[String], weight: u64) -> String {
        let mut cells = cells.iter();
        let name = cut(cells.next().map_or("", String::as_str), self.name_width);
        let mut line = format!("{GUTTER}{name}{}", padding(&name, self.name_width));
        for (figure, width) in cells.zip(&self.figure_widths) {
            let figure = cut(figure, *width);
            line += &format!("{GUTTER}{}{figure}", padding(&figure, *width));
        }
        line += GUTTER;
        line += &self.bar(weight);
        cut(line.trim_end(), self.line_width)
    }

    fn bar(&self, weight: u64) -> String {
        if weight == 0 {
            return String::new();
        }
        // Rounded up, so that a small weight still shows.
        let length = (weight * self.bar_width as u64).div_ceil(self.heaviest);
        "█".repeat(length as usize)
    }
}

/// `format!` would pad by characters, and a Chinese one takes two columns.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

/// Ends a text that is too wide with an ellipsis.
fn cut(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut kept = String::new();
    let mut kept_width = 0;
    for character in text.chars() {
        kept_width += character.width().unwrap_or(0);
        // The last column is for the ellipsis.
        if kept_width >= width {
            break;
        }
        kept.push(character);
    }
    kept + "…"
}

fn wrap(text: &str, indent: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .initial_indent(indent)
        .subsequent_indent(indent);
    textwrap::wrap(text, options)
        .into_iter()
        .map(String::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::Table;

    fn table() -> Table {
        let mut table = Table::new("Tools".into(), ["Name".into(), "Size".into()]);
        table.row(["session_search".into(), "4 KB".into()], 4);
        table.row(["备份".into(), "900 B".into()], 1);
        table
    }

    #[test]
    fn bars_take_the_room_that_is_left() {
        let expected = [
            "Tools",
            "  Name             Size",
            "  session_search   4 KB  ████",
            "  备份            900 B  █",
        ];
        assert_eq!(table().lines(29), expected);
    }

    #[test]
    fn on_a_narrow_screen_the_bars_go_and_the_names_are_cut() {
        let expected = [
            "Tools",
            "  Name         Size",
            "  session_s…   4 KB",
            "  备份        900 B",
        ];
        assert_eq!(table().lines(19), expected);
    }
}
