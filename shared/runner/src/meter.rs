//! Measures the agent, or takes the measurement from the cache.

use anyhow::{Context, Result, anyhow, ensure};
use chrono::TimeDelta;
use lean_checks::{Agent, Meter, Snapshot};
use lean_home::install::Install;
use lean_home::{Settings, Time, files};
use lean_prompt::{Facts, Fingerprint, Measurement, Probe, Unmeasured, overlooked, recorded};
use lean_store::Store;
use lean_text::t;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

const CACHE: &str = "cache/measurement.json";
/// A config that cannot be read has none, and Hermes must still be able to send the message that says so.
static NO_PLATFORMS: lean_home::Names = lean_home::Names::new();
const MAX_AGE: TimeDelta = TimeDelta::days(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measuring {
    Fresh,
    CachedOrFresh,
    /// Never starts the agent.
    CachedOnly,
    /// The files alone give the answer, so it is the same with a cache and without.
    Never,
}

impl Measuring {
    pub(crate) fn allowing_cache(self) -> Self {
        if self == Self::Fresh {
            Self::CachedOrFresh
        } else {
            self
        }
    }
}

#[derive(Deserialize, Serialize)]
struct Cached {
    key: String,
    taken: Time,
    measurement: Measurement,
}

pub(crate) struct Given {
    /// Taken when it is measured.
    pub facts: Cell<Option<Facts>>,
    /// Masking them is the slowest part of a check, and only a baseline or a diff reads them.
    pub keeps_descriptions: bool,
}

#[derive(Clone)]
pub(crate) struct AgentMeter {
    pub store: Store,
    pub measuring: Measuring,
    /// A policy that cannot be read may have named servers that must not be contacted.
    pub policy_is_sound: bool,
    /// A saved or captured request, which stands in for the agent.
    pub given: Option<Rc<Given>>,
    pub tokenizer: Option<lean_prompt::Tokenizer>,
}

/// Shows on a terminal only, and leaves nothing behind.
pub fn spinner(message: String) -> indicatif::ProgressBar {
    let spinner = indicatif::ProgressBar::new_spinner()
        .with_message(message)
        .with_finish(indicatif::ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

/// Counts bytes. As a spinner, it shows on a terminal only.
pub fn progress() -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}")
        .expect("a valid template");
    indicatif::ProgressBar::new(0)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// A gate has opened since, as when a browser is installed: a later conversation had tools that the cache lacks.
fn is_overtaken(probe: &Probe, cached: &Cached) -> bool {
    // The check of the measurement reports a state.db that cannot be read.
    overlooked::tools(
        probe.home,
        probe.settings,
        &cached.measurement,
        cached.taken,
    )
    .is_ok_and(|tools| !tools.is_empty())
}

impl AgentMeter {
    fn finished(
        &self,
        snapshot: &Snapshot,
        facts: Facts,
        unmeasured: BTreeMap<String, Unmeasured>,
    ) -> Measurement {
        let model = facts.model.as_deref().unwrap_or("");
        let counted = |count: lean_prompt::Tokenizer| {
            facts
                .platforms
                .iter()
                .map(|(platform, found)| (platform.clone(), count(model, &found.request)))
                .collect()
        };
        let tokens = self.tokenizer.map(counted).unwrap_or_default();
        Measurement {
            tokens,
            ..Measurement::new(
                facts,
                unmeasured,
                &|text| snapshot.sanitizer().mask(text),
                self.given
                    .as_ref()
                    .is_none_or(|given| given.keeps_descriptions),
            )
        }
    }

    pub fn probe<'a>(
        &self,
        snapshot: &'a Snapshot,
        install: &'a Install,
        settings: &'a Settings,
    ) -> Result<Probe<'a>> {
        ensure!(self.policy_is_sound, t!("needs-policy"));
        let probe = self.probe_of_no_platform(snapshot, install, settings)?;
        Ok(Probe {
            platforms: snapshot.platforms().unwrap_or(&NO_PLATFORMS),
            ..probe
        })
    }

    fn probe_of_no_platform<'a>(
        &self,
        snapshot: &'a Snapshot,
        install: &'a Install,
        settings: &'a Settings,
    ) -> Result<Probe<'a>> {
        Ok(Probe {
            home: &snapshot.home,
            install,
            settings,
            variables: snapshot.variables()?,
            platforms: &NO_PLATFORMS,
            not_contacted: &snapshot.policy.prompt.do_not_contact,
            launch: &snapshot.launch,
            bytecode: std::path::absolute(self.store.dir.join("cache/bytecode")).ok(),
            time_limit: Duration::from_secs(snapshot.policy.prompt.time_limit.into()),
            migrates: false,
        })
    }

    /// The home's own install, and the config on disk.
    pub fn probe_as_is<'a>(&self, snapshot: &'a Snapshot) -> Result<Probe<'a>> {
        self.probe(snapshot, snapshot.install()?, snapshot.settings()?)
    }

    pub fn facts(&self, probe: &Probe) -> Result<Facts> {
        let _spinner = spinner(t!("asking-agent"));
        // A home that is read-only can be measured all the same.
        let bytecode = probe.bytecode.clone().filter(|_| {
            probe.install.runtime != lean_home::install::Runtime::LeanAgent
                && self.store.folder("cache").is_ok()
        });
        Probe {
            bytecode,
            ..probe.clone()
        }
        .run()
    }

    pub fn ask(&self, snapshot: &Snapshot, probe: &Probe) -> Result<Measurement> {
        let facts = self.facts(probe)?;
        let unmeasured = probe.unmeasured(&facts);
        Ok(self.finished(snapshot, facts, unmeasured))
    }

    fn live(&self, snapshot: &Snapshot) -> Result<Measurement> {
        let probe = self.probe_as_is(snapshot)?;
        // It answers as fast as a cache could be checked.
        if probe.install.runtime == lean_home::install::Runtime::LeanAgent {
            return self.ask(snapshot, &probe);
        }
        let fingerprint = Fingerprint::of(&probe, snapshot.skill_scans()?);
        if self.measuring != Measuring::Fresh
            && let Ok(Some(cached)) = files::json::<Cached>(&self.store.dir.join(CACHE))
            && (self.tokenizer.is_none() || !cached.measurement.tokens.is_empty())
            && (TimeDelta::zero()..MAX_AGE).contains(&(snapshot.now - cached.taken))
            && cached.key == fingerprint.key(cached.measurement.facts.directory.as_deref())
            && !is_overtaken(&probe, &cached)
        {
            return Ok(cached.measurement);
        }
        ensure!(self.measuring != Measuring::CachedOnly, t!("agent-none"));
        self.cache(snapshot, &fingerprint, self.ask(snapshot, &probe)?)
    }

    fn cache(
        &self,
        snapshot: &Snapshot,
        fingerprint: &Fingerprint,
        measurement: Measurement,
    ) -> Result<Measurement> {
        let cached = Cached {
            key: fingerprint.key(measurement.facts.directory.as_deref()),
            taken: snapshot.now,
            measurement,
        };
        // Without a cache the next run is only slower.
        let _ = self.store.save(CACHE, &serde_json::to_vec(&cached)?);
        Ok(cached.measurement)
    }

    /// Caches what was measured of a config before it was written.
    pub fn remember(&self, snapshot: &Snapshot, measurement: Measurement) -> Result<()> {
        let probe = self.probe_as_is(snapshot)?;
        self.cache(
            snapshot,
            &Fingerprint::of(&probe, snapshot.skill_scans()?),
            measurement,
        )
        .map(drop)
    }
}

impl Meter for AgentMeter {
    fn load_config(&self, snapshot: &Snapshot) -> Option<Settings> {
        let text = files::exact_text(&snapshot.home.config_path()).ok()??;
        let unread = Settings {
            text,
            ..Settings::default()
        };
        let probe = self
            .probe_of_no_platform(snapshot, snapshot.install().ok()?, &unread)
            .ok()?;
        let data = self.facts(&probe).ok()?.config?;
        Settings::as_loaded(unread.text, &data).ok()
    }

    fn measure(&self, snapshot: &Snapshot) -> Result<Option<Measurement>> {
        if let Some(given) = &self.given {
            return Ok(given
                .facts
                .take()
                .map(|facts| self.finished(snapshot, facts, BTreeMap::new())));
        }
        if snapshot.agent == Agent::None || self.measuring == Measuring::Never {
            return Ok(None);
        }
        let (settings, platforms) = (snapshot.settings()?, snapshot.platforms()?);
        let cause = match self.live(snapshot) {
            Ok(measurement) => return Ok(Some(measurement)),
            Err(_) if self.measuring == Measuring::CachedOnly => return Ok(None),
            Err(error) => format!("{error:#}"),
        };
        let facts = recorded::read(&snapshot.home, settings, platforms)
            .map_err(|error| anyhow!("{cause}; {error:#}"));
        let measurement = self.finished(
            snapshot,
            facts.context(t!("cannot-measure"))?,
            BTreeMap::new(),
        );
        Ok(Some(Measurement {
            fallback_cause: Some(cause),
            ..measurement
        }))
    }
}
