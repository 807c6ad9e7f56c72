//! What `toolsets-sync --apply` does, in order.

use super::drift::spared;
use super::exposed::{self, WEBHOOK};
use super::idle;
use super::rule::{followers, source};
use crate::Draft;
use crate::config::{lists, near_miss};
use crate::prompt::plain_name;
use anyhow::{Result, bail, ensure};
use lean_home::Names;
use lean_home::dialect::Kanban;
use lean_home::toolsets::KANBAN;
use lean_text::{list, t};

/// Removals beyond the rule.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    pub drop: Vec<String>,
    /// Limits `drop` to these platforms.
    pub platforms: Vec<String>,
    pub drop_idle: bool,
}

pub fn repair(draft: &mut Draft, wishes: &Wishes) -> Result<()> {
    let snapshot = draft.snapshot;
    lists::mend(draft)?;
    let source_damage = |candidate| {
        snapshot.assuming(candidate, || Ok(lists::first_damage(snapshot, draft.resolver()?, source(snapshot))))
    };
    let damage: Vec<Option<String>> = (0..snapshot.dialects().len()).map(source_damage).collect::<Result<_>>()?;
    if damage.iter().all(Option::is_some)
        && let Some(damage) = &damage[0]
    {
        bail!(t!("damaged-source", source = source(snapshot), damage));
    }
    // Before the removals, so that a platform that gets its first list needs no global key.
    let left_by_mending = draft.plan.left.len();
    follow_rule(draft, wishes)?;
    for name in &wishes.drop {
        draft.edit_as_asked(name, |draft| drop_named(draft, plain_name(name), &wishes.platforms))?;
    }
    if wishes.drop_idle {
        ensure!(snapshot.measurement()?.is_some(), t!("agent-none"));
        for idle in idle::find(snapshot)?.iter().filter(|idle| idle.is_reported(snapshot)) {
            let name = plain_name(&idle.group);
            draft.edit_as_asked(name, |draft| {
                if idle.is_partial { draft.trim_server(idle) } else { draft.drop_everywhere(name) }
            })?;
        }
    }
    // A removal from the source leaves the others beyond the rule, unless it was meant for the source alone.
    if wishes.platforms.is_empty() {
        draft.plan.left.truncate(left_by_mending);
        follow_rule(draft, wishes)?;
    }
    if !snapshot.accepts("toolsets/exposed", WEBHOOK) {
        draft.edit_if_certain(WEBHOOK, shield_webhook)?;
    }
    Ok(())
}

fn shield_webhook(draft: &mut Draft) -> Result<()> {
    let unnamed = exposed::unnamed(draft.lists()?)?;
    if !unnamed.is_empty() && exposed::is_mendable(draft.snapshot, &unnamed)? {
        draft.adjust(WEBHOOK, &unnamed, &Names::new())?;
    }
    Ok(())
}

fn drop_named(draft: &mut Draft, name: &str, platforms: &[String]) -> Result<()> {
    let dialect = draft.snapshot.dialect();
    let catalog = &dialect.catalog;
    if draft.settings.server(name).is_none() && (!catalog.knows(name) || catalog.is_group(name)) {
        let servers = draft.settings.enabled_servers();
        let meant =
            near_miss(name, catalog.configurable.iter().chain(&servers).map(String::as_str)).or(catalog.owner(name));
        bail!(t!(
            "cannot-drop",
            name,
            hint = meant.map_or_else(|| t!("servers-are", names = list(&servers)), |meant| t!("did-you-mean", meant))
        ));
    }
    if platforms.is_empty() {
        return draft.drop_everywhere(name);
    }
    ensure!(name != KANBAN || dialect.lists.kanban == Kanban::Listed, t!("kanban-is-global"));
    for platform in platforms {
        ensure!(draft.snapshot.platforms()?.contains(platform), t!("platform-not-in-use", platform));
        if draft.lists()?.effective(platform).contains(name) {
            draft.adjust(platform, &Names::from([name.to_owned()]), &Names::new())?;
        }
    }
    Ok(())
}

fn follow_rule(draft: &mut Draft, wishes: &Wishes) -> Result<()> {
    let snapshot = draft.snapshot;
    for platform in followers(snapshot)?.filter(|platform| !snapshot.accepts("toolsets/drift", platform)) {
        draft.edit_if_certain(platform, |draft| bring_to_rule(draft, platform, wishes))?;
    }
    Ok(())
}

fn bring_to_rule(draft: &mut Draft, platform: &str, wishes: &Wishes) -> Result<()> {
    let snapshot = draft.snapshot;
    let rule = snapshot.policy.toolsets.as_ref();
    let resolver = draft.resolver()?;
    // What a damaged list was meant to say is not known, so it is neither copied nor written over.
    let mut damage = lists::first_damage(snapshot, resolver, source(snapshot));
    if damage.is_none() && resolver.list(platform).is_none() {
        damage = lists::first_damage(snapshot, resolver, platform);
    }
    if let Some(damage) = damage {
        draft.plan.left.push(damage);
        return Ok(());
    }
    let mut deviation = draft.lists()?.deviation(platform, &rule.cloned().unwrap_or_default());
    deviation.missing.retain(|name| rule.is_some() && !wishes.drop.contains(name));
    if !draft.grant && !deviation.missing.is_empty() {
        draft.plan.left.push(t!("left-missing", platform, names = list(std::mem::take(&mut deviation.missing))));
    }
    let used = spared(snapshot, platform, &deviation.surplus)?;
    if !used.is_empty() {
        draft.plan.left.push(t!("left-used", platform, names = list(&used)));
    }
    let remove = &deviation.surplus - &used;
    if !remove.is_empty() || !deviation.missing.is_empty() {
        draft.adjust(platform, &remove, &deviation.missing)?;
    }
    Ok(())
}
