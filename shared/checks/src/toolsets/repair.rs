//! What `toolsets-sync --apply` does.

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

/// Each does what it names, and no more.
#[derive(Clone, Debug)]
pub enum Task {
    /// Mends the lists, brings each platform to the rule, and shields the webhook.
    SyncAll,
    /// The same for the whole checkup, which without a policy leaves a list that the user wrote as it is.
    Unasked,
    Sync {
        platforms: Vec<String>,
    },
    Mend,
    /// With no `platforms`, from all. `idle` adds what is reported as idle.
    Drop {
        names: Vec<String>,
        platforms: Vec<String>,
        idle: bool,
    },
}

pub fn repair(draft: &mut Draft, task: &Task) -> Result<()> {
    let snapshot = draft.snapshot;
    match task {
        Task::Mend => lists::mend(draft),
        Task::Drop {
            names,
            platforms,
            idle,
        } => {
            require_in_use(draft, platforms)?;
            for name in &snapshot.settings()?.split_names(names) {
                draft.edit_as_asked(name, |draft| drop_named(draft, name, platforms))?;
            }
            if *idle {
                ensure!(
                    platforms.is_empty() || !names.is_empty(),
                    t!("idle-is-global")
                );
                drop_idle(draft)?;
            }
            Ok(())
        }
        Task::Sync { platforms } => {
            require_in_use(draft, platforms)?;
            sync(draft, platforms)
        }
        Task::SyncAll => {
            lists::mend(draft)?;
            sync(draft, &Vec::from_iter(snapshot.platforms()?.clone()))
        }
        Task::Unasked => {
            lists::mend(draft)?;
            let mut platforms = Vec::from_iter(snapshot.platforms()?.clone());
            if snapshot.policy.toolsets.is_none() {
                let has_list = |platform: &str| {
                    !draft
                        .settings
                        .at(&["platform_toolsets", platform])
                        .is_null()
                };
                platforms.retain(|platform| platform == WEBHOOK || !has_list(platform));
            }
            sync(draft, &platforms)
        }
    }
}

fn require_in_use(draft: &Draft, platforms: &[String]) -> Result<()> {
    for platform in platforms {
        ensure!(
            draft.snapshot.platforms()?.contains(platform),
            t!("platform-not-in-use", platform)
        );
    }
    Ok(())
}

fn sync(draft: &mut Draft, platforms: &[String]) -> Result<()> {
    let snapshot = draft.snapshot;
    let is_chosen = |platform: &&String| {
        platforms.contains(platform) && !snapshot.accepts("toolsets/drift", platform)
    };
    let followers: Vec<&String> = followers(snapshot)?.filter(is_chosen).collect();
    if !followers.is_empty() {
        refuse_damaged_source(draft)?;
    }
    for platform in followers {
        draft.edit_if_certain(platform, |draft| bring_to_rule(draft, platform))?;
    }
    if platforms.iter().any(|platform| platform == WEBHOOK)
        && !snapshot.accepts("toolsets/exposed", WEBHOOK)
    {
        draft.edit_if_certain(WEBHOOK, shield_webhook)?;
    }
    Ok(())
}

/// Damage that only some releases see is left to [`bring_to_rule`].
fn refuse_damaged_source(draft: &Draft) -> Result<()> {
    let snapshot = draft.snapshot;
    let mut damage = Vec::new();
    for candidate in 0..snapshot.dialects().len() {
        let found = || {
            Ok::<_, anyhow::Error>(lists::first_damage(
                snapshot,
                draft.resolver()?,
                source(snapshot),
            ))
        };
        match snapshot.assuming(candidate, found)? {
            Some(found) => damage.push(found),
            None => return Ok(()),
        }
    }
    bail!(t!(
        "damaged-source",
        source = source(snapshot),
        damage = &damage[0]
    ))
}

fn drop_idle(draft: &mut Draft) -> Result<()> {
    let snapshot = draft.snapshot;
    ensure!(snapshot.measurement()?.is_some(), t!("agent-none"));
    for idle in idle::find(snapshot)?
        .iter()
        .filter(|idle| idle.is_reported(snapshot))
    {
        let name = plain_name(&idle.group);
        draft.edit_as_asked(name, |draft| {
            if idle.is_partial {
                draft.trim_server(idle)
            } else {
                draft.drop_everywhere(name)
            }
        })?;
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
    let name = if draft.settings.server(name).is_some() {
        name
    } else {
        plain_name(name)
    };
    let dialect = draft.snapshot.dialect();
    let catalog = &dialect.catalog;
    if draft.settings.server(name).is_none() && (!catalog.knows(name) || catalog.is_group(name)) {
        let servers = draft.settings.enabled_servers();
        let meant = near_miss(
            name,
            catalog
                .configurable
                .iter()
                .chain(&servers)
                .map(String::as_str),
        )
        .or(catalog.owner(name));
        bail!(t!(
            "cannot-drop",
            name,
            hint = meant.map_or_else(
                || t!("servers-are", names = list(&servers)),
                |meant| t!("did-you-mean", meant)
            )
        ));
    }
    if platforms.is_empty() {
        return draft.drop_everywhere(name);
    }
    ensure!(
        name != KANBAN || dialect.lists.kanban == Kanban::Listed,
        t!("kanban-is-global")
    );
    for platform in platforms {
        if draft.lists()?.effective(platform).contains(name) {
            draft.adjust(platform, &Names::from([name.to_owned()]), &Names::new())?;
        }
    }
    Ok(())
}

fn bring_to_rule(draft: &mut Draft, platform: &str) -> Result<()> {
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
    let mut deviation = draft
        .lists()?
        .deviation(platform, &rule.cloned().unwrap_or_default());
    if rule.is_none() {
        deviation.missing.clear();
    }
    if !draft.grant && !deviation.missing.is_empty() {
        draft.plan.left.push(t!(
            "left-missing",
            platform,
            names = list(std::mem::take(&mut deviation.missing))
        ));
    }
    let used = spared(snapshot, platform, &deviation.surplus)?;
    if !used.is_empty() {
        draft
            .plan
            .left
            .push(t!("left-used", platform, names = list(&used)));
    }
    let remove = &deviation.surplus - &used;
    if !remove.is_empty() || !deviation.missing.is_empty() {
        draft.adjust(platform, &remove, &deviation.missing)?;
    }
    Ok(())
}
