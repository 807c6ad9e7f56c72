//! `toolsets-sync --init`: the policy's `toolsets` section, from the lists as they stand.

use super::rule::{Lists, followers, source};
use crate::Draft;
use crate::config::lists::first_damage;
use crate::policy::PolicyDraft;
use anyhow::{Result, bail};
use lean_text::t;

pub fn init(draft: &mut Draft) -> Result<()> {
    let snapshot = draft.snapshot;
    let (lists, source) = (Lists::on_disk(snapshot)?, source(snapshot));
    if let Some(damage) = first_damage(snapshot, lists.resolver, source) {
        bail!(t!("damaged-source", source, damage));
    }
    let mut policy = PolicyDraft::open(&snapshot.policy_path)?;
    policy.set(&["toolsets", "source"], source)?;
    let rule = snapshot.policy.toolsets.clone().unwrap_or_default();
    let common = crate::policy::Toolsets {
        platforms: Default::default(),
        ..rule.clone()
    };
    for platform in followers(snapshot)? {
        let deviation = lists.deviation(platform, &common);
        let known = rule.platforms.get(platform).cloned().unwrap_or_default();
        for (key, names, old) in [
            ("extra", deviation.surplus, known.extra),
            ("exclude", deviation.missing, known.exclude),
        ] {
            if names != old.into_iter().collect() {
                policy.set(
                    &["toolsets", "platforms", platform, key],
                    Vec::from_iter(names),
                )?;
            }
        }
    }
    policy.add_to(&mut draft.plan);
    Ok(())
}
