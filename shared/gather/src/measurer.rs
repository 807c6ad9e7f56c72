//! Measures the agent, or takes the measurement from the cache.

use crate::progress;
use anyhow::{Context, Result, anyhow, ensure};
use chrono::TimeDelta;
use lean_home::cron::JobShape;
use lean_home::install::{Install, Runtime};
use lean_home::secrets::Secrets;
use lean_home::skills::Scan;
use lean_home::{Names, Settings, Time, files};
use lean_prompt::{
    Facts, Fingerprint, Launch, Measurement, Probe, SharedServers, Tokenizer, Unmeasured,
    overlooked, recorded,
};
use lean_snapshot::{Job, Part, RequestPair, Snapshot};
use lean_store::Store;
use lean_text::t;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

const CACHE: &str = "cache/measurement.json";
const MAX_AGE: TimeDelta = TimeDelta::days(1);
static NO_PLATFORMS: Names = Names::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measuring {
    Fresh,
    CachedOrFresh,
    /// Starts the agent only if it depends on the release whether some skill loads.
    IfSkillsNeedIt,
    /// Never starts the agent to measure it.
    CachedOnly,
    /// The files alone give the answer, so it is the same with a cache and without.
    Never,
}

#[derive(Deserialize, Serialize)]
struct Cached {
    key: String,
    taken: Time,
    measurement: Measurement,
}

#[derive(Clone)]
pub struct Measurer {
    pub store: Store,
    /// Keeps Python's bytecode for an install that has none. Profiles that are measured together
    /// share it.
    pub bytecode_store: Store,
    pub launch: Launch,
    pub measuring: Measuring,
    /// A policy that cannot be read may have named servers that must not be contacted.
    pub policy_is_sound: bool,
    pub tokenizer: Option<Tokenizer>,
    /// Masking them is slow, and only a baseline, a diff and an upgrade read them.
    pub keeps_descriptions: bool,
    /// Where several profiles are measured in one run.
    pub shared_servers: Option<Arc<SharedServers>>,
}

/// Jobs of the same shape send the same, so each shape is measured once.
pub(crate) fn job_shapes(jobs: &[Job]) -> BTreeSet<JobShape> {
    let mut shapes = BTreeSet::new();
    for job in jobs {
        if !job.no_agent {
            shapes.extend(job.shape());
        }
    }
    shapes
}

impl Measurer {
    pub fn require_sound_policy(&self) -> Result<()> {
        ensure!(self.policy_is_sound, t!("needs-policy"));
        Ok(())
    }

    /// For a run that would otherwise take either.
    pub fn forbid_cache(&mut self) {
        if self.measuring == Measuring::CachedOrFresh {
            self.measuring = Measuring::Fresh;
        }
    }

    /// For a cache that this very run has filled.
    pub(crate) fn allow_cache(&mut self) {
        if self.measuring == Measuring::Fresh {
            self.measuring = Measuring::CachedOrFresh;
        }
    }

    pub fn probe<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        install: &'a Install,
        settings: &'a Settings,
    ) -> Result<Probe<'a>> {
        self.require_sound_policy()?;
        let mut probe = self.probe_of_no_platform(snapshot, install, settings)?;
        probe.platforms = snapshot.platforms.get()?;
        // Jobs that cannot be read do not run, and have a finding of their own.
        if let Some(jobs) = snapshot.jobs.if_readable() {
            probe.job_shapes = job_shapes(jobs);
        }
        Ok(probe)
    }

    /// It starts no MCP server, so it needs no sound policy.
    pub fn probe_of_no_platform<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        install: &'a Install,
        settings: &'a Settings,
    ) -> Result<Probe<'a>> {
        Ok(Probe {
            home: &snapshot.home,
            install,
            settings,
            variables: snapshot.variables.get()?,
            platforms: &NO_PLATFORMS,
            job_shapes: BTreeSet::new(),
            not_contacted: &snapshot.policy.prompt.do_not_contact,
            launch: &self.launch,
            bytecode: None,
            time_limit: Duration::from_secs(snapshot.policy.prompt.time_limit.into()),
            migrates: false,
        })
    }

    /// The agent's own measurement, or else what state.db has recorded.
    pub(crate) fn measure<'a>(
        &self,
        snapshot: &Snapshot,
        install: &Part<Install>,
        scans: impl FnOnce() -> Result<&'a [Scan]>,
        secrets: &Secrets,
    ) -> Result<Option<Measurement>> {
        if self.measuring == Measuring::Never {
            return Ok(None);
        }
        let settings = snapshot.settings.get()?;
        let platforms = snapshot.platforms.get()?;
        let cause = match self.cached_or_asked(snapshot, install, scans, secrets) {
            Ok(measurement) => return Ok(Some(measurement)),
            Err(_) if self.measuring == Measuring::CachedOnly => return Ok(None),
            Err(error) => format!("{error:#}"),
        };
        let facts = recorded::read(&snapshot.home, settings, platforms)
            .map_err(|error| anyhow!("{cause}; {error:#}"))
            .context(t!("cannot-measure"))?;
        let mut measurement = self.finish(facts, BTreeMap::new(), secrets);
        measurement.fallback_cause = Some(cause);
        Ok(Some(measurement))
    }

    fn cached_or_asked<'a>(
        &self,
        snapshot: &Snapshot,
        install: &Part<Install>,
        scans: impl FnOnce() -> Result<&'a [Scan]>,
        secrets: &Secrets,
    ) -> Result<Measurement> {
        let probe = self.probe(snapshot, install.get()?, snapshot.settings.get()?)?;
        // It answers as fast as a cache could be checked.
        if probe.install.runtime == Runtime::LeanAgent {
            return self.ask(&probe, secrets);
        }
        let fingerprint = Fingerprint::of(&probe, scans()?);
        if self.measuring != Measuring::Fresh
            && let Some(cached) = self.cached(&probe, &fingerprint, snapshot.now)
        {
            return Ok(cached);
        }
        ensure!(self.measuring != Measuring::CachedOnly, t!("agent-none"));
        self.cache(&fingerprint, snapshot.now, self.ask(&probe, secrets)?)
    }

    /// A cache that cannot be read is as good as none.
    fn cached(&self, probe: &Probe, fingerprint: &Fingerprint, now: Time) -> Option<Measurement> {
        let Cached {
            key,
            taken,
            measurement,
        } = files::json(&self.store.dir.join(CACHE)).ok()??;
        let lacks_tokens = self.tokenizer.is_some() && measurement.tokens.is_empty();
        let is_recent = (TimeDelta::zero()..MAX_AGE).contains(&(now - taken));
        if lacks_tokens
            || !is_recent
            || key != fingerprint.key(measurement.facts.directory.as_deref())
        {
            return None;
        }
        // A gate may have opened since, as when a browser is installed. A check reports an
        // unreadable state.db.
        let opened =
            overlooked::tools(probe.home, probe.settings, &measurement, taken).unwrap_or_default();
        opened.is_empty().then_some(measurement)
    }

    fn cache(
        &self,
        fingerprint: &Fingerprint,
        taken: Time,
        measurement: Measurement,
    ) -> Result<Measurement> {
        let key = fingerprint.key(measurement.facts.directory.as_deref());
        let cached = Cached {
            key,
            taken,
            measurement,
        };
        // Without a cache the next run is only slower.
        let _ = self.store.save(CACHE, &serde_json::to_vec(&cached)?);
        Ok(cached.measurement)
    }

    pub(crate) fn remember(
        &self,
        probe: &Probe,
        scans: &[Scan],
        now: Time,
        measurement: Measurement,
    ) -> Result<()> {
        self.cache(&Fingerprint::of(probe, scans), now, measurement)?;
        Ok(())
    }

    pub(crate) fn ask(&self, probe: &Probe, secrets: &Secrets) -> Result<Measurement> {
        let facts = self.run(probe, self.shared_servers.as_deref())?;
        let unmeasured = probe.unmeasured(&facts);
        Ok(self.finish(facts, unmeasured, secrets))
    }

    /// Each time with the servers started anew, since they may be what differs.
    pub(crate) fn ask_twice(
        &self,
        snapshot: &Snapshot,
        install: &Part<Install>,
    ) -> Result<RequestPair> {
        let probe = self.probe(snapshot, install.get()?, snapshot.settings.get()?)?;
        Ok(RequestPair {
            first: self.run(&probe, None)?,
            second: self.run(&probe, None)?,
            are_fresh: true,
        })
    }

    /// The config as the agent's own loader reads it. `None` if that fails too, or cannot be asked.
    pub(crate) fn load_config(
        &self,
        snapshot: &Snapshot,
        install: &Part<Install>,
    ) -> Option<Settings> {
        let mut unread = Settings::default();
        unread.text = files::exact_text(&snapshot.home.config_path()).ok()??;
        let probe = self
            .probe_of_no_platform(snapshot, install.if_readable()?, &unread)
            .ok()?;
        let data = self.run(&probe, None).ok()?.config?;
        Settings::as_loaded(unread.text, &data).ok()
    }

    fn run(&self, probe: &Probe, shared_servers: Option<&SharedServers>) -> Result<Facts> {
        let _spinner = progress::spinner(t!("asking-agent"));
        let mut probe = probe.clone();
        // A home that is read-only is measured all the same, without keeping bytecode.
        if probe.install.runtime != Runtime::LeanAgent
            && let Ok(cache) = self.bytecode_store.folder("cache")
        {
            probe.bytecode = Some(std::path::absolute(cache.join("bytecode"))?);
        }
        match shared_servers {
            Some(shared) => probe.run_sharing(shared),
            None => probe.run(),
        }
    }

    pub(crate) fn finish(
        &self,
        facts: Facts,
        unmeasured: BTreeMap<String, Unmeasured>,
        secrets: &Secrets,
    ) -> Measurement {
        let mut tokens = BTreeMap::new();
        if let Some(count) = self.tokenizer {
            let model = facts.model.as_deref().unwrap_or("");
            for (platform, found) in &facts.platforms {
                tokens.insert(platform.clone(), count(model, &found.request));
            }
        }
        let mask = |text: &str| secrets.mask_with_shapes(text);
        Measurement {
            tokens,
            ..Measurement::new(facts, unmeasured, &mask, self.keeps_descriptions)
        }
    }
}
