//! The rule: a chat platform's list = the source's list − exclusions + that platform's extras.

use crate::Snapshot;
use crate::policy::Toolsets;
use crate::prompt::plain_name;
use anyhow::Result;
use lean_home::dialect::Kanban;
use lean_home::toolsets::{KANBAN, Resolver};
use lean_home::{Names, platforms};

/// One config, and where its lists come from.
#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    pub snapshot: &'a Snapshot,
    pub resolver: Resolver<'a>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Deviation {
    pub surplus: Names,
    pub missing: Names,
}

pub(super) fn source(snapshot: &Snapshot) -> &str {
    snapshot
        .policy
        .toolsets
        .as_ref()
        .map_or("cli", |rule| &rule.source)
}

/// The platforms that follow the rule.
pub(super) fn followers(snapshot: &Snapshot) -> Result<impl Iterator<Item = &String>> {
    let is_named = |platform: &str| {
        snapshot
            .policy
            .toolsets
            .as_ref()
            .is_some_and(|rule| rule.platforms.contains_key(platform))
    };
    let follows = move |platform: &&String| {
        *platform != source(snapshot) && (platforms::is_chat(platform) || is_named(platform))
    };
    Ok(snapshot.platforms()?.iter().filter(follows))
}

impl<'a> Lists<'a> {
    pub fn on_disk(snapshot: &'a Snapshot) -> Result<Self> {
        Ok(Self {
            snapshot,
            resolver: snapshot.resolver()?,
        })
    }

    /// What Hermes itself resolved, where it was asked about this very config.
    fn resolved(&self, platform: &str) -> Names {
        let is_on_disk = self
            .snapshot
            .settings()
            .is_ok_and(|settings| settings.text == self.resolver.settings.text);
        let asked = if is_on_disk && self.snapshot.is_dialect_asked() {
            self.snapshot.measured()
        } else {
            None
        };
        asked
            .and_then(|found| found.facts.platforms.get(platform))
            .map_or_else(
                || self.resolver.toolsets(platform),
                |facts| facts.toolsets.clone(),
            )
    }

    /// The toolsets and servers that a list can add or remove: bundles are spelled out, and what Hermes injects is left out.
    pub fn effective(&self, platform: &str) -> Names {
        let catalog = self.resolver.catalog;
        let (groups, mut names): (Names, Names) = self
            .resolved(platform)
            .into_iter()
            .partition(|name| catalog.is_group(name) || catalog.legacy.contains_key(name));
        let mut implied: Names = groups
            .iter()
            .flat_map(|group| self.resolver.tools_of(group))
            .collect();
        if !self.resolver.opens_kanban(&names) {
            implied = &implied - &catalog.tools(KANBAN);
        }
        names.extend(implied.into_iter().filter_map(|tool| {
            if tool.starts_with("mcp-") {
                Some(tool)
            } else {
                catalog.owner(&tool).map(str::to_owned)
            }
        }));
        names
            .iter()
            .map(|name| plain_name(name).to_owned())
            .filter(|name| self.is_choice(name, platform))
            .collect()
    }

    /// Whether naming it in this platform's list makes a difference.
    fn is_choice(&self, name: &str, platform: &str) -> bool {
        let (catalog, tools) = (self.resolver.catalog, self.resolver.tools_of(name));
        let is_injected = match name {
            KANBAN => self.resolver.rules.kanban == Kanban::Global,
            _ => {
                !catalog.configurable.contains(name)
                    && ["feishu_doc", "feishu_drive"].contains(&name)
            }
        };
        let is_disabled = self
            .resolver
            .disabled()
            .iter()
            .any(|disabled| disabled == name);
        // Hermes adds a newly shipped toolset by itself, and the release before may not know its name.
        let is_fleeting = catalog.recent.contains(name) && self.snapshot.dialects().len() > 1;
        !is_injected
            && !is_fleeting
            && !is_disabled
            && name != "context_engine"
            && catalog.allows(name, platform)
            && !tools.is_subset(&self.resolver.withheld(platform))
    }

    /// A platform's own toolsets, such as `discord`, are extras without being declared.
    fn is_native(&self, name: &str, platform: &str) -> bool {
        let (catalog, tools) = (self.resolver.catalog, self.resolver.tools_of(name));
        let own = &catalog.tools(&catalog.bundle(platform)) - &catalog.tools("hermes-cli");
        name == platform || tools.is_subset(&own)
    }

    pub fn deviation(&self, platform: &str, rule: &Toolsets) -> Deviation {
        let own = rule.platforms.get(platform).cloned().unwrap_or_default();
        let names = |list: &[String]| {
            list.iter()
                .map(|name| plain_name(name).to_owned())
                .collect::<Names>()
        };
        let allowed = &(&(&self.effective(&rule.source) - &names(&rule.exclude))
            | &names(&own.extra))
            - &names(&own.exclude);
        let has = self.effective(platform);
        let tools = |names: &Names| {
            names
                .iter()
                .flat_map(|name| self.resolver.tools_of(name))
                .collect::<Names>()
        };
        let beyond = |names: &Names, others: Names| -> Names {
            names
                .iter()
                .filter(|name| !self.resolver.tools_of(name).is_subset(&others))
                .cloned()
                .collect()
        };
        let mut deviation = Deviation {
            surplus: beyond(&has, tools(&allowed)),
            missing: beyond(&allowed, tools(&has)),
        };
        deviation
            .surplus
            .retain(|name| !self.is_native(name, platform) || own.exclude.contains(name));
        deviation
            .missing
            .retain(|name| self.is_choice(name, platform));
        deviation
    }
}
