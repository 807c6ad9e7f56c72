//! Which skills earn a line in the index. `skill-audit` applies this rule to Hermes, and `lean-agent` to itself.

use super::{Records, Skill};
use crate::{Names, Time, from_seconds};
use chrono::TimeDelta;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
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
        let names = [
            Some(&skill.name),
            Some(&skill.dir_name).filter(|name| **name != skill.name),
        ];
        let seconds = names
            .into_iter()
            .flatten()
            .filter_map(|name| loads.skills.get(name))
            .flatten();
        let loaded: Vec<_> = seconds.copied().map(from_seconds).collect();
        let uses = if loaded.is_empty() {
            record.recent_uses
        } else {
            loaded
        };
        let active = record
            .last_used
            .max(record.created)
            .max(uses.iter().max().copied());
        Self {
            is_listed: true,
            active,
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
        let recent = |standing: &Standing| {
            standing
                .uses
                .iter()
                .filter(|time| now - **time < self.window)
                .count()
        };
        let qualifies = |standing: &Standing| {
            let is_idle = standing
                .active
                .is_none_or(|active| now - active >= self.idle);
            !is_idle && (standing.is_listed || recent(standing) >= self.promote_uses)
        };
        let mut ranked: Vec<_> = skills
            .iter()
            .filter(|(name, standing)| !self.builtin.contains(**name) && qualifies(standing))
            .collect();
        ranked.sort_by_key(|(_, standing)| {
            Reverse((recent(standing), standing.active, standing.total_uses))
        });
        let resting = |name: &&'a str| {
            (
                *name,
                if self.builtin.contains(*name) {
                    Tier::Builtin
                } else {
                    Tier::Archived
                },
            )
        };
        let frequent = ranked
            .into_iter()
            .take(self.max_frequent)
            .map(|(name, _)| (*name, Tier::Frequent));
        skills.keys().map(resting).chain(frequent).collect()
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
