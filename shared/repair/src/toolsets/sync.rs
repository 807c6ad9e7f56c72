//! Mends damaged lists, brings platforms to the rule, and shields the webhook.

use super::narrow::adjust;
use super::require_in_use;
use crate::builder::PlanBuilder;
use crate::dialects::edit_if_certain;
use crate::plan::TakesEffect;
use anyhow::{Result, bail};
use lean_analysis::config::{List, first_damage};
use lean_analysis::toolsets::exposure::{self, WEBHOOK};
use lean_analysis::toolsets::gains;
use lean_analysis::toolsets::sync::{self, Deviation, followers, source, spared};
use lean_snapshot::Names;
use lean_snapshot::toolsets::LISTS;
use lean_text::{list, t};

pub(crate) fn sync_all(builder: &mut PlanBuilder) -> Result<()> {
    mend(builder, None)?;
    sync(builder, builder.input.snapshot.platforms.get()?)
}

pub(crate) fn sync_unasked(builder: &mut PlanBuilder) -> Result<()> {
    mend(builder, None)?;
    let snapshot = builder.input.snapshot;
    let mut platforms = snapshot.platforms.get()?.clone();
    if snapshot.policy.toolsets.is_none() {
        platforms.retain(|platform| {
            platform == WEBHOOK || builder.settings.at(&[LISTS, platform]).is_null()
        });
    }
    sync(builder, &platforms)
}

pub(crate) fn sync_named(builder: &mut PlanBuilder, platforms: &[String]) -> Result<()> {
    require_in_use(builder.input.snapshot, platforms)?;
    sync(builder, &platforms.iter().cloned().collect())
}

pub(crate) fn mend(builder: &mut PlanBuilder, only_key: Option<&str>) -> Result<()> {
    for list in List::all(builder.input, builder.input.resolver()?) {
        if only_key.is_some_and(|key| key != list.key()) {
            continue;
        }
        edit_if_certain(builder, &list.key(), |builder| {
            mend_list(builder, &list.under(builder.input)?)
        })?;
    }
    Ok(())
}

fn mend_list(builder: &mut PlanBuilder, list: &List) -> Result<()> {
    let Some(edit) = list.mending() else {
        return Ok(());
    };
    let mut mended = builder.clone();
    mended.apply(edit, TakesEffect::NextMessage)?;
    if mended.settings.text == builder.settings.text {
        return Ok(());
    }
    if builder.may_grant
        || gains::between(builder.input, &builder.settings, &mended.settings)?.is_empty()
    {
        *builder = mended;
    } else {
        builder
            .plan
            .left
            .push(t!("mend-needs-grant", key = list.key()));
    }
    Ok(())
}

fn sync(builder: &mut PlanBuilder, platforms: &Names) -> Result<()> {
    let input = builder.input;
    let mut followers = followers(input.snapshot)?;
    followers
        .retain(|platform| platforms.contains(*platform) && !input.accepts(sync::RULE, platform));
    if !followers.is_empty() {
        refuse_damaged_source(builder)?;
    }
    for platform in followers {
        edit_if_certain(builder, platform, |builder| {
            bring_to_rule(builder, platform)
        })?;
    }
    if platforms.contains(WEBHOOK) && !input.accepts(exposure::RULE, WEBHOOK) {
        edit_if_certain(builder, WEBHOOK, shield_webhook)?;
    }
    Ok(())
}

/// Damage that only some releases see is left to [`bring_to_rule`].
fn refuse_damaged_source(builder: &PlanBuilder) -> Result<()> {
    let source = source(builder.input.snapshot);
    let mut by_dialect = Vec::new();
    for input in builder.input.each_dialect() {
        match first_damage(input, input.resolver_for(&builder.settings)?, source) {
            Some(damage) => by_dialect.push(damage),
            None => return Ok(()),
        }
    }
    bail!(t!("damaged-source", source, damage = &by_dialect[0]))
}

fn bring_to_rule(builder: &mut PlanBuilder, platform: &str) -> Result<()> {
    let input = builder.input;
    let lists = builder.lists()?;
    // What a damaged list was meant to say is not known, so it is neither copied nor written over.
    let mut damage = first_damage(input, lists.resolver, source(input.snapshot));
    if damage.is_none() && lists.resolver.list(platform).is_none() {
        damage = first_damage(input, lists.resolver, platform);
    }
    if let Some(damage) = damage {
        builder.plan.left.push(damage);
        return Ok(());
    }
    let rule = &input.snapshot.policy.toolsets;
    let Deviation {
        surplus,
        mut missing,
    } = lists.deviation(platform, &rule.clone().unwrap_or_default());
    // Without a policy, a shorter list is taken for its owner's choice.
    if rule.is_none() {
        missing.clear();
    }
    if !builder.may_grant && !missing.is_empty() {
        builder
            .plan
            .left
            .push(t!("left-missing", platform, names = list(&missing)));
        missing.clear();
    }
    let used = spared(input, platform, &surplus)?;
    if !used.is_empty() {
        builder
            .plan
            .left
            .push(t!("left-used", platform, names = list(&used)));
    }
    let removed = &surplus - &used;
    if !removed.is_empty() || !missing.is_empty() {
        adjust(builder, platform, &removed, &missing)?;
    }
    Ok(())
}

fn shield_webhook(builder: &mut PlanBuilder) -> Result<()> {
    let unnamed = exposure::unnamed(builder.lists()?)?;
    if !unnamed.is_empty() && exposure::is_mendable(builder.input, &unnamed)? {
        adjust(builder, WEBHOOK, &unnamed, &Names::new())?;
    }
    Ok(())
}
