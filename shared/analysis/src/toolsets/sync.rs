//! The rule: a chat platform's list = the source's list − exclusions + that platform's extras.

use crate::Input;
use anyhow::Result;
use lean_policy::Toolsets;
use lean_snapshot::dialect::Kanban;
use lean_snapshot::toolsets::{KANBAN, plain_name};
use lean_snapshot::{Cut, Names, Resolver, Settings, Snapshot, ToolGroup, platforms};

pub const RULE: &str = "toolsets/drift";

/// The lists of one config, as one release reads them.
#[derive(Clone, Copy)]
pub struct Lists<'a> {
    pub input: Input<'a>,
    pub resolver: Resolver<'a>,
}

#[derive(Clone, Debug, Default)]
pub struct Deviation {
    pub surplus: Names,
    pub missing: Names,
}

/// The platform whose list the others follow.
pub fn source(snapshot: &Snapshot) -> &str {
    snapshot
        .policy
        .toolsets
        .as_ref()
        .map_or("cli", |rule| &rule.source)
}

pub fn is_named_in_policy(snapshot: &Snapshot, platform: &str) -> bool {
    snapshot
        .policy
        .toolsets
        .as_ref()
        .is_some_and(|rule| rule.platforms.contains_key(platform))
}

/// The platforms that follow the rule.
pub fn followers(snapshot: &Snapshot) -> Result<Vec<&str>> {
    let mut followers = Vec::new();
    for platform in snapshot.platforms.get()? {
        if platform != source(snapshot)
            && (platforms::is_chat(platform) || is_named_in_policy(snapshot, platform))
        {
            followers.push(platform.as_str());
        }
    }
    Ok(followers)
}

impl<'a> Lists<'a> {
    pub fn on_disk(input: Input<'a>) -> Result<Self> {
        Ok(Self {
            input,
            resolver: input.resolver()?,
        })
    }

    pub fn of(input: Input<'a>, settings: &'a Settings) -> Result<Self> {
        Ok(Self {
            input,
            resolver: input.resolver_for(settings)?,
        })
    }

    /// What Hermes itself resolved, where it was asked about this very config.
    fn resolved(&self, platform: &str) -> Names {
        let snapshot = self.input.snapshot;
        if self.input.is_dialect_asked()
            && let Some(on_disk) = snapshot.settings.if_readable()
            && on_disk.text == self.resolver.settings.text
            && let Some(measured) = snapshot.measured()
            && let Some(facts) = measured.facts.platforms.get(platform)
        {
            return facts.toolsets.clone();
        }
        self.resolver.toolsets(platform)
    }

    /// The toolsets and servers that a list can add or remove: bundles are spelled out, and what
    /// Hermes injects is left out.
    pub fn effective(&self, platform: &str) -> Names {
        let catalog = self.resolver.catalog;
        let mut names = Names::new();
        let mut bundled_tools = Names::new();
        for name in self.resolved(platform) {
            if self.resolver.is_bundle(&name) {
                bundled_tools.extend(self.resolver.tools_of(&name));
            } else {
                names.insert(name);
            }
        }
        if !self.resolver.opens_kanban(&names) {
            bundled_tools = &bundled_tools - &catalog.tools(KANBAN);
        }
        for tool in bundled_tools {
            // The tables lack a server's tools, so its name stands for them.
            if ToolGroup::parse(&tool).server().is_some() {
                names.insert(tool);
            } else if let Some(owner) = catalog.owner(&tool) {
                names.insert(owner.to_owned());
            }
        }
        let mut names = plain_names(&names);
        names.retain(|name| self.is_choice(name, platform));
        names
    }

    /// Whether naming it in this platform's list makes a difference.
    fn is_choice(&self, name: &str, platform: &str) -> bool {
        let catalog = self.resolver.catalog;
        let is_injected = match name {
            KANBAN => self.resolver.rules.kanban == Kanban::Global,
            "context_engine" => true,
            "feishu_doc" | "feishu_drive" => !catalog.configurable.contains(name),
            _ => false,
        };
        let is_disabled = self
            .resolver
            .disabled()
            .iter()
            .any(|disabled| disabled == name);
        // Hermes adds a newly shipped toolset by itself, and the release before may not know its
        // name.
        let is_fleeting = catalog.recent.contains(name) && !self.input.is_dialect_certain();
        let is_withheld = self
            .resolver
            .tools_of(name)
            .is_subset(&self.resolver.withheld(platform));
        catalog.allows(name, platform)
            && !is_injected
            && !is_disabled
            && !is_fleeting
            && !is_withheld
    }

    /// A platform's own toolsets, such as `discord`, are extras without being declared.
    fn is_native(&self, name: &str, platform: &str) -> bool {
        let catalog = self.resolver.catalog;
        let own_tools = &catalog.tools(&catalog.bundle(platform)) - &catalog.tools("hermes-cli");
        name == platform || self.resolver.tools_of(name).is_subset(&own_tools)
    }

    pub fn deviation(&self, platform: &str, rule: &Toolsets) -> Deviation {
        let own = rule.platforms.get(platform).cloned().unwrap_or_default();
        let common = &self.effective(&rule.source) - &plain_names(&rule.exclude);
        let allowed = &(&common | &plain_names(&own.extra)) - &plain_names(&own.exclude);
        let actual = self.effective(platform);
        let mut surplus = self.not_covered(&actual, &allowed);
        surplus.retain(|name| !self.is_native(name, platform) || own.exclude.contains(name));
        let excluded = plain_names(rule.exclude.iter().chain(&own.exclude));
        surplus.retain(|name| excluded.contains(name) || !self.was_restored(name, platform));
        let mut missing = self.not_covered(&allowed, &actual);
        missing.retain(|name| self.is_choice(name, platform));
        Deviation { surplus, missing }
    }

    /// A journal that cannot be read is a gap of the idle check, and stops every cut.
    fn was_restored(&self, name: &str, platform: &str) -> bool {
        let Some(journal) = self.input.snapshot.journal.if_readable() else {
            return false;
        };
        journal.restored().into_iter().any(|cut| match cut {
            Cut::FromPlatform {
                group,
                platform: own,
            } => group == name && own == platform,
            Cut::FromServer { group, .. } | Cut::Deferral { group, .. } => group == name,
            Cut::SwitchedOff { .. } | Cut::FromJob { .. } => false,
        })
    }

    /// The names that have a tool which none of the others has.
    fn not_covered(&self, names: &Names, others: &Names) -> Names {
        let covered: Names = others
            .iter()
            .flat_map(|name| self.resolver.tools_of(name))
            .collect();
        let mut names = names.clone();
        names.retain(|name| !self.resolver.tools_of(name).is_subset(&covered));
        names
    }
}

pub fn plain_names<'a>(entries: impl IntoIterator<Item = &'a String>) -> Names {
    entries
        .into_iter()
        .map(|entry| plain_name(entry).to_owned())
        .collect()
}

/// The part of a surplus that a sync leaves. With a policy, a toolset goes even if it was used
/// lately.
pub fn spared(input: Input, platform: &str, surplus: &Names) -> Result<Names> {
    if input.snapshot.policy.toolsets.is_some() {
        return Ok(Names::new());
    }
    super::used_lately(input, platform, surplus)
}
