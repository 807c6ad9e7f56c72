//! The text format, made for a phone.

use crate::{Finding, Report, Severity};
use lean_text::t;

#[derive(Clone, Copy, Debug)]
pub struct TextOptions {
    /// Also the tables and the notes.
    pub show: bool,
    pub width: usize,
}

fn item(marker: &str, headline: String, body: impl Iterator<Item = String>) -> String {
    body.fold(format!("{marker} {headline}"), |item, line| format!("{item}\n   {line}"))
}

impl Report {
    pub fn title(&self) -> String {
        match self.problems().count() + self.gaps.len() {
            0 => t!("title-clean"),
            count => t!("title-problems", count),
        }
    }

    /// The numbered problems: errors, then gaps, then warnings.
    fn items(&self) -> Vec<String> {
        let of = |severity| self.findings.iter().filter(move |finding| finding.severity == severity);
        let parts = |finding: &Finding| (finding.headline(), finding.body().collect::<Vec<_>>());
        let gaps = self.gaps.iter().map(|gap| (gap.headline(), vec![gap.cause.clone()]));
        let all = of(Severity::Error).map(parts).chain(gaps).chain(of(Severity::Warning).map(parts));
        all.zip(1..).map(|((headline, body), number)| item(&format!("{number}."), headline, body.into_iter())).collect()
    }

    /// Empty when there is nothing to say.
    pub fn to_text(&self, options: TextOptions) -> String {
        let mut blocks = vec![self.diff.join("\n"), self.actions.join("\n")];
        if options.show {
            blocks.extend(self.tables.iter().map(|table| table.lines(options.width).join("\n")));
        }
        let items = self.items();
        if options.show || !items.is_empty() {
            blocks.push(self.title());
        }
        blocks.extend(items);
        if options.show {
            let notes = self.findings.iter().flat_map(|finding| {
                finding.related.iter().chain((finding.severity == Severity::Note).then_some(finding))
            });
            blocks.extend(notes.map(|note| item(&t!("note"), note.headline(), note.body())));
        }
        blocks.retain(|block| !block.is_empty());
        if blocks.is_empty() { String::new() } else { blocks.join("\n\n") + "\n" }
    }
}
