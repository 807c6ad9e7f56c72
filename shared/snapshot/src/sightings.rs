//! seen.json: when each tool was first seen in a request.

use crate::server::own_name;
use crate::toolsets::current_name;
use crate::{Figures, Time};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Sightings {
    pub format: u32,
    /// The first look. What was there then may have been there for long.
    pub since: Option<Time>,
    /// By platform, and by each tool's newest name.
    pub first_seen: BTreeMap<String, BTreeMap<String, Time>>,
}

impl Sightings {
    pub const FILE: &str = "seen.json";
    pub const FORMAT: u32 = 1;

    /// A tool that has gone is forgotten, so that it is new when it returns.
    pub fn add(&mut self, today: &Figures, now: Time) {
        self.format = Self::FORMAT;
        self.since.get_or_insert(now);
        for (platform, cost) in &today.platforms {
            let earlier = self.first_seen.remove(platform).unwrap_or_default();
            let mut tools = BTreeMap::new();
            for tool in cost.offered() {
                let tool = current_name(tool);
                tools.insert(tool.to_owned(), earlier.get(tool).copied().unwrap_or(now));
            }
            // The tools of a server that is down are only out of sight.
            for (tool, seen) in earlier {
                if cost
                    .unmeasured
                    .iter()
                    .any(|server| own_name(server, &tool).is_some())
                {
                    tools.insert(tool, seen);
                }
            }
            self.first_seen.insert(platform.clone(), tools);
        }
    }

    /// With no platform, on any.
    pub fn first_seen(&self, tool: &str, platform: Option<&str>) -> Option<Time> {
        let mut times = Vec::new();
        for (name, tools) in &self.first_seen {
            if platform.is_none_or(|platform| platform == name) {
                times.extend(tools.get(current_name(tool)));
            }
        }
        times.into_iter().min()
    }
}
