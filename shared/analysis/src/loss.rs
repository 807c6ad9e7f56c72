//! What has gone from the home, and does not look like its owner's doing.

use anyhow::Result;
use chrono::TimeDelta;
use lean_snapshot::{
    ConfigParts, FollowedInventory, Inventory, LossKind, Names, Need, Snapshot, server,
};
use std::collections::BTreeMap;

pub const NEEDS: &[Need] = &[
    Need::Belongings,
    Need::SkillRecords,
    Need::Usage,
    Need::Baseline,
    Need::History,
];

const LATELY: TimeDelta = TimeDelta::days(14);
/// So many at once are much, however many are left.
const MANY: usize = 10;
/// So many are much if they are half.
const SEVERAL: usize = 3;
/// The agent merges and shortens its notes, but not to less than one part in so many.
const MEMORY_SHRINKS_TO: u64 = 5;
/// A text of fewer bytes is soon written again.
const TEXT_WORTH_KEEPING: u64 = 100;

/// Each set is empty, or has all of its kind that went.
#[derive(Debug, Default, PartialEq)]
pub struct Losses {
    /// By id, with their names.
    pub jobs: BTreeMap<String, String>,
    pub skills: Names,
    pub sections: Names,
    pub servers: Names,
    pub variables: Names,
    /// Those of the skills and servers that were used lately.
    pub in_use: Names,
    pub texts: Names,
    pub returned_skills: Names,
}

/// What today is compared with. The check of the disk reports a history that cannot be read.
pub fn known(snapshot: &Snapshot) -> Result<Option<&Inventory>> {
    let accepted = snapshot.baseline.get()?.inventory.as_ref();
    Ok(match snapshot.history.if_readable() {
        Some(history) => history.inventory_since(accepted),
        None => accepted,
    })
}

impl Losses {
    pub fn since(known: &Inventory, snapshot: &Snapshot) -> Result<Self> {
        let today = &snapshot.belongings.get()?.inventory;
        let mut losses = Self {
            jobs: lost_jobs(known, today),
            sections: lost_sections(known, &today.config),
            texts: lost_texts(known, today),
            returned_skills: returned_skills(known, snapshot)?,
            ..Self::default()
        };
        let gone = &known.variables - &today.variables;
        // Two are one platform's token and its list of users.
        let is_news = gone.len() >= SEVERAL && is_much(gone.len(), known.variables.len());
        if is_news || known.reported.contains(&LossKind::Variables) {
            losses.variables = gone;
        }
        losses.add_skills(known, snapshot)?;
        losses.add_servers(known, &today.config, snapshot);
        Ok(losses)
    }

    fn add_skills(&mut self, known: &Inventory, snapshot: &Snapshot) -> Result<()> {
        let records = snapshot.skill_records.get()?;
        let gone = gone_skills(known, snapshot)?;
        let mut used = gone.clone();
        // Hermes forgets the use of a skill that is deleted through it.
        used.retain(|name| {
            let last = records.usage.get(name).and_then(|record| record.last_used);
            last.is_some_and(|last| snapshot.now - last < LATELY)
        });
        let is_news = !used.is_empty() || is_much(gone.len(), known.skills.len());
        if is_news || known.reported.contains(&LossKind::Skills) {
            self.skills = gone;
            self.in_use.extend(used);
        }
        Ok(())
    }

    fn add_servers(&mut self, known: &Inventory, today: &ConfigParts, snapshot: &Snapshot) {
        let gone = &known.config.servers - &today.all_servers;
        let mut used = gone.clone();
        used.retain(|name| is_server_in_use(name, snapshot));
        let is_news = !used.is_empty() || is_much(gone.len(), known.config.servers.len());
        if is_news || known.reported.contains(&LossKind::Servers) {
            self.servers = gone;
            self.in_use.extend(used);
        }
    }
}

fn is_much(gone: usize, had: usize) -> bool {
    gone >= MANY || gone >= SEVERAL && gone * 2 >= had || gone > 1 && gone == had
}

/// One that was made anew under its name is still there.
fn lost_jobs(known: &Inventory, today: &Inventory) -> BTreeMap<String, String> {
    let names = Names::from_iter(today.jobs.values().cloned());
    let mut gone = known.jobs.clone();
    gone.retain(|id, name| !today.jobs.contains_key(id) && !names.contains(name));
    if !is_much(gone.len(), known.jobs.len()) && !known.reported.contains(&LossKind::Jobs) {
        gone.clear();
    }
    gone
}

/// A migration of the config drops sections too, but never the model.
pub fn lost_sections(known: &Inventory, today: &ConfigParts) -> Names {
    if today.are_sections_unread {
        return Names::new();
    }
    let gone = &known.config.sections - &today.sections;
    let was_migrated = today.version > known.config.version;
    let is_news =
        gone.contains("model") || !was_migrated && is_much(gone.len(), known.config.sections.len());
    if is_news || known.reported.contains(&LossKind::Sections) {
        gone
    } else {
        Names::new()
    }
}

/// The owner may shorten SOUL.md to anything but nothing.
fn lost_texts(known: &Inventory, today: &Inventory) -> Names {
    let mut lost = Names::new();
    for (name, &before) in &known.texts {
        let now = today.texts.get(name).copied().unwrap_or(0);
        let has_shrunk = name != Inventory::SOUL && now * MEMORY_SHRINKS_TO < before;
        if before >= TEXT_WORTH_KEEPING && (now == 0 || has_shrunk) {
            lost.insert(name.clone());
        }
    }
    lost
}

/// Neither archived, nor removed by opting out of Hermes's own.
fn gone_skills(known: &Inventory, snapshot: &Snapshot) -> Result<Names> {
    let today = &snapshot.belongings.get()?.inventory;
    let archived = &snapshot.skill_records.get()?.archived;
    let mut gone = &known.skills - &today.skills;
    // The curator adds the time to a name that its archive already has.
    gone.retain(|name| {
        let dated = format!("{name}-20");
        !archived.contains(name) && !archived.iter().any(|kept| kept.starts_with(&dated))
    });
    if today.refuses_bundled_skills && !known.refuses_bundled_skills {
        gone.clear();
    }
    Ok(gone)
}

/// Not those that are switched off, or that came from a hub or from the agent: somebody asked for
/// these.
fn returned_skills(known: &Inventory, snapshot: &Snapshot) -> Result<Names> {
    let records = snapshot.skill_records.get()?;
    let disabled = snapshot
        .settings
        .get()?
        .at(&["skills", "disabled"])
        .one_or_many();
    let mut returned = &known.deleted_skills & &snapshot.belongings.get()?.inventory.skills;
    returned.retain(|name| {
        let is_from_hub = records.hub.iter().any(|dir| dir.ends_with(name));
        let is_by_agent = records
            .usage
            .get(name)
            .is_some_and(|record| record.by_agent);
        !disabled.contains(name) && !is_from_hub && !is_by_agent
    });
    Ok(returned)
}

/// Other checks report a state.db that cannot be read.
fn is_server_in_use(name: &str, snapshot: &Snapshot) -> bool {
    let Some(usage) = snapshot.usage.if_readable() else {
        return false;
    };
    usage.tools.iter().any(|(tool, used)| {
        server::own_name(name, tool).is_some() && used.days_used_since(snapshot.now - LATELY) > 0
    })
}

/// Today's inventory, as the baseline takes it.
pub fn accepted(snapshot: &Snapshot) -> Result<Inventory> {
    let mut today = snapshot.belongings.get()?.inventory.clone();
    if let Some(known) = known(snapshot)? {
        let deleted = &known.deleted_skills | &gone_skills(known, snapshot)?;
        today.deleted_skills = &deleted - &today.skills;
    }
    Ok(today)
}

/// Today's inventory and all that is reported lost, so that small changes never add up to a loss,
/// and a loss is told until it is mended or accepted.
pub fn followed(snapshot: &Snapshot) -> Result<FollowedInventory> {
    let mut inventory = accepted(snapshot)?;
    if let Some(known) = known(snapshot)? {
        keep_losses(&mut inventory, known, Losses::since(known, snapshot)?);
        inventory.plugins.extend(known.plugins.clone());
    }
    let baseline = snapshot.baseline.get()?.inventory.as_ref();
    Ok(FollowedInventory {
        baseline_taken: baseline.map(|accepted| accepted.taken),
        inventory,
    })
}

fn keep_losses(inventory: &mut Inventory, known: &Inventory, losses: Losses) {
    for (kind, count) in [
        (LossKind::Jobs, losses.jobs.len()),
        (LossKind::Skills, losses.skills.len()),
        (LossKind::Sections, losses.sections.len()),
        (LossKind::Servers, losses.servers.len()),
        (LossKind::Variables, losses.variables.len()),
    ] {
        if count > 0 {
            inventory.reported.insert(kind);
        }
    }
    for name in losses.texts {
        inventory.texts.insert(name.clone(), known.texts[&name]);
    }
    inventory.deleted_skills =
        &(&inventory.deleted_skills - &losses.skills) | &losses.returned_skills;
    inventory.variables.extend(losses.variables);
    inventory.jobs.extend(losses.jobs);
    inventory.skills.extend(losses.skills);
    inventory.config.sections.extend(losses.sections);
    inventory.config.servers.extend(losses.servers);
}
