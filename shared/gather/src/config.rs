//! The config, and what says which agent and which platforms it serves.

use anyhow::{Result, bail};
use chrono::TimeDelta;
use lean_config::{Entry, SyntaxError};
use lean_home::cron::{self, Job};
use lean_home::dotenv::Variables;
use lean_home::install::Install;
use lean_home::secrets::Secrets;
use lean_home::toolsets::LISTS;
use lean_home::{Home, Names, database, platform_use, platforms, settings};
use lean_prompt::Launch;
use lean_snapshot::{ConfigFile, Owner, Scheduler, Snapshot};
use lean_text::t;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

/// A platform counts as in use for this long after a conversation on it.
const RECENT: TimeDelta = TimeDelta::days(14);
const GROUP_READS: u32 = 0o040;
const OTHERS_READ: u32 = 0o004;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Agent {
    #[default]
    Find,
    /// Start nothing, and judge the files alone.
    None,
    At(PathBuf),
}

pub(crate) fn variables(snapshot: &Snapshot) -> Result<Variables> {
    let mut variables = Variables::read(&snapshot.home)?;
    if let Some(running) = snapshot.running_gateway() {
        variables.gateway = running.environment.clone();
    }
    Ok(variables)
}

pub(crate) fn install(snapshot: &Snapshot, agent: &Agent, launch: &Launch) -> Result<Install> {
    match agent {
        Agent::None => bail!(t!("agent-none")),
        Agent::At(path) => Install::at(path),
        Agent::Find => {
            let mut hints = Vec::from_iter(launch.agent.clone());
            if let Some(running) = snapshot.running_gateway() {
                hints.extend(running.executable.clone());
            }
            Install::find(&snapshot.home, hints)
        }
    }
}

pub(crate) fn secrets(snapshot: &Snapshot) -> Secrets {
    // Secrets that cannot be read here cannot be read by Hermes either, and so are in none of its
    // logs.
    let Some(variables) = snapshot.variables.if_readable() else {
        return Secrets::of_home(&snapshot.home, None);
    };
    Secrets::of_home(&snapshot.home, Some(variables))
        .with(snapshot.policy.notify.secrets(variables))
}

pub(crate) fn file_facts(home: &Home, syntax_error: Option<SyntaxError>) -> ConfigFile {
    ConfigFile {
        exists: home.config_path().exists(),
        syntax_error,
        locked_out: locked_out_owner(home),
        is_managed: home.is_managed(),
        managed_path: settings::managed_path(),
        has_plugins: home.join("plugins").exists(),
    }
}

/// An absent file keeps nobody out.
fn locked_out_owner(home: &Home) -> Option<Owner> {
    let file = home.config_path().metadata().ok()?;
    let dir = home.dir.metadata().ok()?;
    let lets_in = if file.gid() == dir.gid() {
        GROUP_READS | OTHERS_READ
    } else {
        OTHERS_READ
    };
    if dir.uid() == 0 || file.uid() == dir.uid() || file.mode() & lets_in != 0 {
        return None;
    }
    Some(Owner {
        user: dir.uid(),
        group: dir.gid(),
    })
}

pub(crate) fn platforms_in_use(snapshot: &Snapshot, agent: &Agent) -> Result<Names> {
    let settings = snapshot.settings.get()?;
    // These are only further signs of use; the checks that need state.db report it if it is
    // unreadable.
    let mut seen =
        database::sources_since(&snapshot.home, snapshot.now - RECENT).unwrap_or_default();
    // A config repository has no .env, so its lists are the only sign of what is in use.
    if *agent == Agent::None {
        for entry in settings.at(&[LISTS]).entries() {
            if !is_stock_list(entry) {
                seen.insert(entry.name().into_owned());
            }
        }
        if let Some(rule) = &snapshot.policy.toolsets {
            seen.extend(rule.platforms.keys().cloned());
        }
    }
    seen.retain(|name| platforms::is_known(name));
    if let Some(running) = snapshot.running_gateway() {
        seen.extend(running.connected.clone());
    }
    Ok(platform_use::in_use(
        settings,
        snapshot.variables.get()?,
        seen,
    ))
}

/// Hermes's setup writes `[hermes-NAME]` for platforms that nobody has chosen.
fn is_stock_list(entry: &Entry) -> bool {
    let stock = format!("hermes-{}", entry.name().replace('_', "-"));
    entry
        .value
        .names()
        .is_some_and(|names| names.concat().replace('_', "-") == stock)
}

pub(crate) fn scheduler(home: &Home, jobs: &Result<Vec<Job>>) -> Scheduler {
    let unloadable = jobs
        .as_ref()
        .err()
        .and_then(|error| error.downcast_ref::<cron::Unloadable>());
    Scheduler {
        load_error: unloadable.map(ToString::to_string),
        last_tick: cron::last_tick(home),
    }
}
