//! Which skills earn a line in the index. `skill-audit` applies this rule to Hermes, and
//! `lean-agent` to itself.

use super::records::Records;
use super::skill::Skill;
use crate::{Names, Time, from_seconds};
use chrono::TimeDelta;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Always listed.
    Builtin,
    /// Listed while it is used.
    Frequent,
    /// Costs nothing.
    Archived,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub builtin: Names,
    pub max_frequent: usize,
    /// This long without a use demotes.
    pub idle: TimeDelta,
    /// This many uses within `window` promote.
    pub promote_uses: usize,
    pub window: TimeDelta,
}

#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub is_listed: bool,
    /// When it was last used, made or woken.
    pub active: Option<Time>,
    /// The uses whose time is known.
    pub uses: Vec<Time>,
    pub total_uses: u64,
}

impl Standing {
    /// From Hermes's usage record, which has only the last use, and the loads in state.db.
    pub fn of(skill: &Skill, records: &Records, loads: &crate::usage::Usage) -> Self {
        let record = records.of(skill).cloned().unwrap_or_default();
        let mut uses = Vec::new();
        for name in BTreeSet::from([&skill.name, &skill.dir_name]) {
            uses.extend(
                loads
                    .skills
                    .get(name)
                    .into_iter()
                    .flatten()
                    .copied()
                    .map(from_seconds),
            );
        }
        if uses.is_empty() {
            uses = record.recent_uses;
        }
        Self {
            is_listed: true,
            active: record
                .last_used
                .max(record.created)
                .max(uses.iter().max().copied()),
            total_uses: record.uses.max(uses.len() as u64),
            uses,
        }
    }
}

impl Rule {
    pub fn assign<'a>(
        &self,
        skills: &BTreeMap<&'a str, Standing>,
        now: Time,
    ) -> BTreeMap<&'a str, Tier> {
        let mut tiers = BTreeMap::new();
        let mut candidates = Vec::new();
        for (&name, standing) in skills {
            if self.builtin.contains(name) {
                tiers.insert(name, Tier::Builtin);
                continue;
            }
            tiers.insert(name, Tier::Archived);
            if self.qualifies(standing, now) {
                candidates.push((name, standing));
            }
        }
        candidates.sort_by_key(|(_, standing)| {
            Reverse((
                self.recent_uses(standing, now),
                standing.active,
                standing.total_uses,
            ))
        });
        for (name, _) in candidates.into_iter().take(self.max_frequent) {
            tiers.insert(name, Tier::Frequent);
        }
        tiers
    }

    /// Whether its uses alone have promoted a skill, with no idle time between then and its last
    /// use. This stands in for `is_listed` where the tiers are not stored.
    pub fn has_promoted(&self, standing: &Standing) -> bool {
        let mut uses = standing.uses.clone();
        uses.sort();
        let last_break = uses
            .windows(2)
            .rposition(|pair| pair[1] - pair[0] >= self.idle);
        let streak = match last_break {
            Some(position) => &uses[position + 1..],
            None => &uses,
        };
        let mut runs = streak.windows(self.promote_uses.max(1));
        runs.any(|run| run[run.len() - 1] - run[0] < self.window)
    }

    fn recent_uses(&self, standing: &Standing, now: Time) -> usize {
        standing
            .uses
            .iter()
            .filter(|time| now - **time < self.window)
            .count()
    }

    fn qualifies(&self, standing: &Standing, now: Time) -> bool {
        let is_idle = standing
            .active
            .is_none_or(|active| now - active >= self.idle);
        !is_idle && (standing.is_listed || self.recent_uses(standing, now) >= self.promote_uses)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn use_within_a_true_window_promotes_and_idleness_or_a_full_tier_demotes() {
        let (now, week) = (from_seconds(1e9), TimeDelta::days(7));
        let used = |is_listed, days: &[i64]| {
            let uses: Vec<_> = days
                .iter()
                .map(|days| now - TimeDelta::days(*days))
                .collect();
            Standing {
                is_listed,
                active: uses.iter().max().copied(),
                uses,
                total_uses: 0,
            }
        };
        let skills = BTreeMap::from([
            ("chosen", used(true, &[])),
            ("idle", used(true, &[7, 8, 9])),
            ("kept", used(true, &[6])),
            ("promoted", used(false, &[1, 2, 6])),
            ("too-slow", used(false, &[1, 2, 8])),
        ]);
        let mut rule = Rule {
            builtin: ["chosen".into()].into(),
            max_frequent: 2,
            idle: week,
            promote_uses: 3,
            window: week,
        };
        let tiers = |rule: &Rule| rule.assign(&skills, now).into_values().collect::<Vec<_>>();
        assert_eq!(
            tiers(&rule),
            [
                Tier::Builtin,
                Tier::Archived,
                Tier::Frequent,
                Tier::Frequent,
                Tier::Archived
            ]
        );
        rule.max_frequent = 1;
        assert_eq!(tiers(&rule)[2..4], [Tier::Archived, Tier::Frequent]);
    }
}
