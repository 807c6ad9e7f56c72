//! `toolsets-sync --init`: the policy's `toolsets` section, from the lists as they stand.

use crate::plan::Plan;
use anyhow::{Result, bail};
use lean_analysis::Input;
use lean_analysis::config::first_damage;
use lean_analysis::toolsets::sync::{Deviation, Lists, followers, source};
use lean_snapshot::Names;
use lean_text::t;

pub(crate) fn init_policy(input: Input, plan: &mut Plan) -> Result<()> {
    let snapshot = input.snapshot;
    let lists = Lists::on_disk(input)?;
    let source = source(snapshot);
    if let Some(damage) = first_damage(input, lists.resolver, source) {
        bail!(t!("damaged-source", source, damage));
    }
    for platform in followers(snapshot)? {
        // It then has the default set, which is nobody's choice.
        if lists.resolver.list(platform).is_none()
            && let Some(damage) = first_damage(input, lists.resolver, platform)
        {
            bail!(t!("init-damaged", damage));
        }
    }
    let mut common_rule = snapshot.policy.toolsets.clone().unwrap_or_default();
    let mut own_rules = std::mem::take(&mut common_rule.platforms);
    plan.edit_policy(snapshot, |policy| {
        policy.set(&["toolsets", "source"], source)?;
        for platform in followers(snapshot)? {
            let Deviation { surplus, missing } = lists.deviation(platform, &common_rule);
            let own = own_rules.remove(platform).unwrap_or_default();
            if surplus != Names::from_iter(own.extra) {
                policy.set(
                    &["toolsets", "platforms", platform, "extra"],
                    Vec::from_iter(surplus),
                )?;
            }
            if missing != Names::from_iter(own.exclude) {
                policy.set(
                    &["toolsets", "platforms", platform, "exclude"],
                    Vec::from_iter(missing),
                )?;
            }
        }
        Ok(())
    })
}
