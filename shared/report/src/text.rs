//! The text format, made for a phone.

use crate::finding::in_profile;
use crate::{Finding, Remedy, Report, Severity};
use lean_text::t;

#[derive(Clone, Copy, Debug)]
pub struct TextOptions {
    /// Also the tables and the notes.
    pub show: bool,
    pub width: usize,
}

/// One numbered problem, or one note.
#[derive(Clone, Debug)]
pub struct Item {
    pub headline: String,
    pub details: Vec<String>,
    pub remedies: Vec<Remedy>,
}

impl Item {
    fn of(finding: &Finding) -> Self {
        Self { headline: finding.headline(), details: finding.details.clone(), remedies: finding.remedies.clone() }
    }

    pub(crate) fn text(&self, marker: &str) -> String {
        let body = self.details.iter().cloned().chain(self.remedies.iter().map(Remedy::line));
        body.fold(format!("{marker} {}", self.headline), |item, line| format!("{item}\n   {line}"))
    }
}

impl Report {
    fn items_of(&self, severity: Severity) -> Vec<Item> {
        let findings: Vec<_> = self.findings.iter().filter(|finding| finding.severity == severity).collect();
        let mut items = Vec::new();
        for finding in &findings {
            let Some(batch) = &finding.batch else {
                items.push(Item::of(finding));
                continue;
            };
            let is_alike = |other: &&&Finding| {
                other.batch.is_some() && (other.rule, &other.profile) == (finding.rule, &finding.profile)
            };
            match findings.iter().filter(is_alike).collect::<Vec<_>>()[..] {
                [_] => items.push(Item::of(finding)),
                ref alike if std::ptr::eq(*alike[0], *finding) => {
                    let entries: Vec<_> =
                        alike.iter().flat_map(|other| &other.batch).map(|batch| batch.entry.as_str()).collect();
                    let headline = in_profile(&finding.profile, &batch.headline);
                    items.push(Item { headline, details: vec![entries.join(", ")], remedies: batch.remedies.clone() });
                }
                _ => {}
            }
        }
        items
    }

    /// The numbered problems: errors, then gaps, then warnings.
    pub fn items(&self) -> Vec<Item> {
        let gaps = self.gaps.iter().map(|gap| Item {
            headline: gap.headline(),
            details: vec![gap.cause.clone()],
            remedies: Vec::new(),
        });
        [self.items_of(Severity::Error), gaps.collect(), self.items_of(Severity::Warning)].concat()
    }

    /// The notes, and the findings that were folded into another.
    pub fn notes(&self) -> Vec<Item> {
        let related = self.findings.iter().flat_map(|finding| &finding.related).map(Item::of);
        self.items_of(Severity::Note).into_iter().chain(related).collect()
    }

    pub fn title(&self) -> String {
        match self.items().len() {
            0 => t!("title-clean"),
            count => t!("title-problems", count),
        }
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
        blocks.extend(items.iter().zip(1..).map(|(item, number)| item.text(&format!("{number}."))));
        if options.show {
            blocks.extend(self.notes().iter().map(|note| note.text(&t!("note"))));
        }
        blocks.retain(|block| !block.is_empty());
        if blocks.is_empty() { String::new() } else { blocks.join("\n\n") + "\n" }
    }
}
