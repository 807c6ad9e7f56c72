//! Finds the tabs that stand between tokens.

use std::collections::BTreeSet;
use std::ops::Range;

pub(super) struct Tabs<'a> {
    text: &'a str,
    /// The places of those that no quoted or block scalar has claimed.
    unclaimed: BTreeSet<usize>,
}

impl<'a> Tabs<'a> {
    pub fn new(text: &'a str) -> Self {
        let unclaimed = text.match_indices('\t').map(|(at, _)| at).collect();
        Self { text, unclaimed }
    }

    /// The tabs in this span are a part of a value.
    pub fn claim(&mut self, span: Range<usize>) {
        while let Some(&tab) = self.unclaimed.range(span.clone()).next() {
            self.unclaimed.remove(&tab);
        }
    }

    /// The numbers of the lines that have an unclaimed one before any comment.
    pub fn lines(&self) -> Vec<usize> {
        let mut numbers = Vec::new();
        if self.unclaimed.is_empty() {
            return numbers;
        }
        let mut start = 0;
        for (index, line) in self.text.split_inclusive('\n').enumerate() {
            let comment = start + line.find('#').unwrap_or(line.len());
            if self.unclaimed.range(start..comment).next().is_some() {
                numbers.push(index + 1);
            }
            start += line.len();
        }
        numbers
    }
}
