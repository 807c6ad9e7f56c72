//! Findings, gaps and the full picture, with one renderer per format. Knows no rule.

mod chart;
mod chat_markup;
mod cost;
mod diff;
mod finding;
mod html;
mod item;
mod json;
mod markdown;
mod message;
mod prometheus;
mod ranking;
mod remedy;
mod safe;
mod spent;
mod text;
mod view;

pub use chart::{Tile, TileKind, Treemap, Trend};
pub use chat_markup::{diff_for_chat, marked_for_chat};
pub use cost::MonthlyCost;
pub use diff::unified_diff;
pub use finding::{Batch, Cause, Finding, Gap, Location, Severity, is_clearly_worse};
pub use item::Item;
pub use json::Document;
pub use message::{Envelope, Message, Reply, SizeLimit};
pub use prometheus::Metric;
pub use remedy::{Action, Offer, Remedy};
pub use safe::Sanitizer;
pub use spent::{Breakdown, Portion, Week};
pub use text::TextOptions;
pub use view::{Row, Table};

use serde::Serialize;
use serde_json::{Map, Value};
use std::collections::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
    /// What a command that changes something did, line by line. Always printed.
    pub actions: Vec<String>,
    /// A requested preview, line by line. Always printed.
    pub diff: Vec<String>,
    /// The full picture, for `--show`.
    pub tables: Vec<Table>,
    pub trends: Vec<Trend>,
    pub treemaps: Vec<Treemap>,
    pub metrics: Vec<Metric>,
    pub week: Option<Week>,
    /// The month's cost, for each profile.
    pub breakdowns: Vec<Breakdown>,
    pub origin: Option<Origin>,
    pub tells: Tells,
    /// Our own commands, which may stand within its sentences.
    pub commands: Vec<String>,
    /// The profile, where the report covers one.
    pub profile: Option<String>,
    /// The figures of the JSON format, as [`Report::attach`] took them in.
    pub data: Map<String, Value>,
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub time: lean_home::Time,
    /// `None` for files or requests that were named in place of one.
    pub home: Option<String>,
    /// What the reader must know of the rules that were applied.
    pub caveat: Option<String>,
}

/// What the text format says after the actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tells {
    #[default]
    Problems,
    HowManyAreLeft,
    OnlyActions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Clean,
    Findings,
    Incomplete,
}

impl Report {
    pub fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn gap(&mut self, check: &str, cause: impl Into<String>) {
        let gap = Gap::new(check, cause);
        // Several checks stumble over one unreadable file.
        match self.gaps.iter_mut().find(|known| known.cause == gap.cause) {
            Some(known) if known.check != check && !known.also.contains(&gap.check) => {
                known.also.push(gap.check)
            }
            Some(_) => {}
            None => self.gaps.push(gap),
        }
    }

    /// Each field of `sections` becomes a top-level key of the JSON format.
    pub fn attach(&mut self, sections: impl Serialize) {
        match serde_json::to_value(sections) {
            Ok(Value::Object(fields)) => self.data.extend(fields),
            _ => unreachable!("sections are a struct whose maps have string keys"),
        }
    }

    pub fn is_empty(&self) -> bool {
        let no_lines = self.actions.is_empty() && self.diff.is_empty();
        self.findings.is_empty()
            && self.gaps.is_empty()
            && self.tables.is_empty()
            && self.trends.is_empty()
            && self.data.is_empty()
            && no_lines
    }

    /// Takes in the report of one profile among several.
    pub fn absorb(&mut self, profile: &str, other: Self) {
        for finding in other.findings {
            self.add(Finding {
                profile: Some(profile.to_owned()),
                ..finding
            });
        }
        for gap in other.gaps {
            self.gaps.push(Gap {
                profile: Some(profile.to_owned()),
                ..gap
            });
        }
        let prefix = format!("[{profile}] ");
        for line in other.actions {
            self.actions.push(format!("{prefix}{line}"));
        }
        self.diff.extend(other.diff);
        for mut table in other.tables {
            table.title.insert_str(0, &prefix);
            self.tables.push(table);
        }
        for mut trend in other.trends {
            trend.title.insert_str(0, &prefix);
            self.trends.push(trend);
        }
        for mut treemap in other.treemaps {
            treemap.title.insert_str(0, &prefix);
            self.treemaps.push(treemap);
        }
        for mut breakdown in other.breakdowns {
            breakdown.title.insert_str(0, &prefix);
            self.breakdowns.push(breakdown);
        }
        match (&mut self.week, other.week) {
            (Some(sum), Some(week)) => sum.add(&week),
            (None, week) => self.week = week,
            (Some(_), None) => {}
        }
        // The default profile comes first, and has the others below it.
        self.origin = self.origin.take().or(other.origin);
        if other.tells != Tells::Problems {
            self.tells = other.tells;
        }
        self.commands.extend(other.commands);
        for metric in other.metrics {
            self.metrics.push(metric.with("profile", profile));
        }
        let profiles = self.data.entry("profiles").or_insert(Map::new().into());
        profiles[profile] = other.data.into();
    }

    /// Errors and warnings. Notes never break silence.
    pub fn problems(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.severity != Severity::Note)
    }

    pub fn status(&self) -> Status {
        match (self.gaps.is_empty(), self.problems().next()) {
            (false, _) => Status::Incomplete,
            (true, Some(_)) => Status::Findings,
            (true, None) => Status::Clean,
        }
    }

    /// Puts the worst and then the costliest first, and folds the findings of one cause into the first of them.
    pub fn consolidate(&mut self) {
        self.findings
            .sort_by_key(|finding| (finding.severity, finding.is_symptom));
        let mut leaders = HashMap::<_, usize>::new();
        for finding in std::mem::take(&mut self.findings) {
            if let Some(cause) = &finding.cause {
                let key = (finding.profile.clone(), cause.clone());
                if let Some(&leader) = leaders.get(&key) {
                    self.findings[leader].related.push(finding);
                    continue;
                }
                leaders.insert(key, self.findings.len());
            }
            self.findings.push(finding);
        }
        ranking::rank(&mut self.findings);
    }
}
