//! Which skills a conversation is shown.

use super::skill::Skill;
use crate::{Names, Settings};
use std::path::Path;

/// What a skill's `platforms` and `environments` can ask of the machine.
#[derive(Clone, Copy, Debug)]
pub struct Host {
    /// As Rust names it.
    pub system: &'static str,
    pub is_docker: bool,
    pub has_s6: bool,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            system: "linux",
            is_docker: false,
            has_s6: false,
        }
    }
}

impl Host {
    /// Python calls macOS `darwin`, and Hermes takes any start of the system's name.
    fn runs(self, platform: &str) -> bool {
        let system = self.system.replace("macos", "darwin");
        system.starts_with(&platform.replace("macos", "darwin"))
    }

    pub fn detect() -> Self {
        Self {
            system: std::env::consts::OS,
            is_docker: Path::new("/.dockerenv").exists()
                || Path::new("/run/.containerenv").exists(),
            has_s6: Path::new("/run/s6").exists()
                || Path::new("/package/admin/s6-overlay").exists(),
        }
    }
}

/// What a conversation has, after gates.
#[derive(Clone, Debug, Default)]
pub struct Present {
    pub tools: Names,
    pub toolsets: Names,
}

/// One platform's view of the skills.
#[derive(Clone, Debug, Default)]
pub struct Viewer {
    /// `None` stands for any platform.
    pub platform: Option<String>,
    /// Without it, no condition on tools hides anything.
    pub present: Option<Present>,
    pub disabled: Names,
    pub has_kanban: bool,
    pub host: Host,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hidden {
    OtherSystem,
    OtherEnvironment,
    Disabled,
    /// A tool or toolset that it requires is absent.
    Lacks(String),
    /// It stands in for a tool or toolset that is present.
    Superseded(String),
}

impl Viewer {
    pub fn new(settings: &Settings, host: Host, platform: Option<&str>) -> Self {
        let mut disabled = settings.at(&["skills", "disabled"]).one_or_many();
        // The CLI and the scheduler do not tell the index their platform.
        if let Some(platform) = platform
            && !["cli", "cron"].contains(&platform)
        {
            disabled.extend(
                settings
                    .at(&["skills", "platform_disabled", platform])
                    .one_or_many(),
            );
        }
        Self {
            platform: platform.map(str::to_owned),
            present: None,
            disabled: disabled.iter().map(|name| name.trim().to_owned()).collect(),
            has_kanban: settings.opens_kanban(),
            host,
        }
    }

    pub fn hides(&self, skill: &Skill) -> Option<Hidden> {
        let conditions = &skill.conditions;
        if !allows(&conditions.platforms, |name| self.host.runs(name)) {
            return Some(Hidden::OtherSystem);
        }
        if !allows(&conditions.environments, |name| self.is_in(name))
            || !allows(&conditions.session_platforms, |name| self.is_on(name))
        {
            return Some(Hidden::OtherEnvironment);
        }
        if self.disabled.contains(&skill.name) || self.disabled.contains(&skill.dir_name) {
            return Some(Hidden::Disabled);
        }
        let Present { tools, toolsets } = self.present.as_ref()?;
        let lacking = first_absent(&conditions.requires_toolsets, toolsets)
            .or(first_absent(&conditions.requires_tools, tools));
        if let Some(name) = lacking {
            return Some(Hidden::Lacks(name));
        }
        first_present(&conditions.fallback_for_toolsets, toolsets)
            .or(first_present(&conditions.fallback_for_tools, tools))
            .map(Hidden::Superseded)
    }

    fn is_in(&self, environment: &str) -> bool {
        match environment {
            "" => false,
            "kanban" => self.has_kanban,
            "docker" => self.host.is_docker,
            "s6" => self.host.has_s6,
            _ => true,
        }
    }

    fn is_on(&self, platform: &str) -> bool {
        self.platform.as_ref().is_none_or(|own| own == platform)
    }
}

/// An empty list allows everything.
fn allows(names: &[String], fits: impl Fn(&str) -> bool) -> bool {
    names.is_empty() || names.iter().any(|name| fits(name))
}

fn first_absent(names: &[String], among: &Names) -> Option<String> {
    names.iter().find(|name| !among.contains(*name)).cloned()
}

fn first_present(names: &[String], among: &Names) -> Option<String> {
    names.iter().find(|name| among.contains(*name)).cloned()
}
