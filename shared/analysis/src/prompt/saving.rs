//! What an edit of the config really does to the requests.

use super::difference::{Pair, comparable};
use super::job_saving::JobSaving;
use lean_snapshot::{Figures, Names, Source, TOOL_SEARCH_TOOLS};
use lean_text::{exact, list, percent, t};
use std::collections::BTreeMap;

/// The figures before and after an edit, with the same MCP servers measured in both.
pub struct Saving {
    pub(super) before: Figures,
    pub(super) after: Figures,
}

impl Saving {
    pub fn new(before: &Figures, after: &Figures) -> Self {
        Self {
            before: before.clone(),
            after: comparable(after, before),
        }
    }

    pub fn source(&self) -> Source {
        self.before.source
    }

    pub(super) fn pairs(&self) -> Vec<Pair<'_>> {
        Pair::all(&self.before, &self.after)
    }

    /// The tools that each platform would gain.
    pub fn gains(&self) -> BTreeMap<String, Names> {
        // A server that answers only now and then is no gain.
        let unmeasured: Names = self.before.unmeasured.keys().cloned().collect();
        let mut gains = BTreeMap::<String, Names>::new();
        for (platform, cost) in &self.after.platforms {
            let before = self.before.platforms.get(platform);
            for tool in cost.offered() {
                let was_there = before.is_some_and(|before| before.offers(tool));
                if !was_there
                    && !TOOL_SEARCH_TOOLS.contains(&tool.as_str())
                    && !self.after.is_from_any(tool, &unmeasured)
                {
                    gains
                        .entry(platform.clone())
                        .or_default()
                        .insert(tool.clone());
                }
            }
        }
        gains
    }

    /// Bytes per request by platform; negative where it grows.
    pub fn bytes(&self) -> BTreeMap<String, i64> {
        self.pairs()
            .iter()
            .map(|pair| (pair.platform.to_owned(), -pair.growth()))
            .collect()
    }

    pub fn lines(&self, jobs: &[JobSaving]) -> Vec<String> {
        let mut lines = Vec::new();
        for pair in self.pairs() {
            if pair.growth() != 0 {
                let line = change_line(pair.platform, pair.before.total, pair.now.total);
                lines.push(format!("  {line}"));
            }
        }
        for job in jobs {
            if job.bytes() != 0 {
                lines.push(format!("  {}", job.line()));
            }
        }
        let title = if lines.is_empty() {
            t!("saves-nothing")
        } else {
            t!("saving-title")
        };
        lines.insert(0, title);
        for (platform, tools) in self.gains() {
            lines.push(format!("  {}", t!("gains", platform, tools = list(tools))));
        }
        lines
    }
}

pub(super) fn change_line(platform: &str, before: u64, now: u64) -> String {
    let from = exact(before);
    let to = exact(now);
    let bytes = exact(before.abs_diff(now));
    let share = percent(before.abs_diff(now), before);
    if now < before {
        t!("saves", platform, from, to, bytes, share)
    } else {
        t!("costs", platform, from, to, bytes, share)
    }
}
