//! The full picture, as tables that every format can draw.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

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
        self.rows.sort_by_key(|row| std::cmp::Reverse(row.weight));
        if self.rows.len() > most {
            self.footer.insert(
                0,
                lean_text::t!("more-rows", count = self.rows.len() - most),
            );
            self.rows.truncate(most);
        }
    }

    /// No line is wider than `width`: the bars give way first, then the names.
    pub(crate) fn lines(&self, width: usize) -> Vec<String> {
        let all = || {
            [&self.header]
                .into_iter()
                .chain(self.rows.iter().map(|row| &row.cells))
        };
        let widest = |column| {
            all()
                .filter_map(|cells| cells.get(column))
                .map(|cell: &String| cell.width())
                .max()
        };
        let figures: Vec<usize> = (1..).map_while(widest).collect();
        let room = width.saturating_sub(2 + figures.iter().map(|width| width + 2).sum::<usize>());
        let name_width = widest(0).unwrap_or(0).min(room.max(8));
        let bar_width = room.saturating_sub(name_width + 2).min(24) as u64;
        let heaviest = self
            .rows
            .iter()
            .map(|row| row.weight)
            .max()
            .unwrap_or(0)
            .max(1);
        let line = |cells: &[String], weight: u64| {
            let name = cut(cells.first().map_or("", String::as_str), name_width);
            let mut line = format!(
                "  {name}{}",
                " ".repeat(name_width.saturating_sub(name.width()))
            );
            for (cell, width) in cells.iter().skip(1).zip(&figures) {
                line += &format!("  {}{cell}", " ".repeat(width - cell.width()));
            }
            line += &format!(
                "  {}",
                "█".repeat((weight * bar_width).div_ceil(heaviest) as usize)
            );
            cut(line.trim_end(), width)
        };
        let mut lines = wrap(&self.title, "", width);
        lines.extend(
            (!self.rows.is_empty() && !self.header.is_empty()).then(|| line(&self.header, 0)),
        );
        lines.extend(self.rows.iter().map(|row| line(&row.cells, row.weight)));
        lines.extend(self.footer.iter().flat_map(|text| wrap(text, "  ", width)));
        lines
    }
}

fn cut(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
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
