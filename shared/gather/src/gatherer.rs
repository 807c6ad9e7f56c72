//! Loads the parts that are asked for, each once.

use crate::config::{self, Agent};
use crate::logs::{self, LogOptions};
use crate::measurer::{Measurer, Measuring, job_shapes};
use crate::requests::Requests;
use crate::{access, inventory, oversized, skill_copies, skills, space, state};
use anyhow::{Context, Result};
use chrono::TimeDelta;
use lean_config::SyntaxError;
use lean_home::dialect::{Answers, Dialect};
use lean_home::gateway::Gateway;
use lean_home::install::Install;
use lean_home::secrets::Secrets;
use lean_home::sessions::Sessions;
use lean_home::skills::{Library, Records, Scan};
use lean_home::spend::{self, Habits, Spend};
use lean_home::usage::Usage;
use lean_home::{Settings, cron, integrity, memory};
use lean_prompt::{Measurement, Source, overlooked};
use lean_snapshot::{
    History, Job, Ledger, Names, Need, Part, Pending, Snapshot, Timetable, Unreadable,
};
use lean_text::{path as shown, t};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Default)]
pub struct Options {
    pub agent: Agent,
    /// Saved or captured requests, which stand in for the agent.
    pub requests: Option<Requests>,
    /// The launcher that `--against` names.
    pub candidate: Option<PathBuf>,
    pub logs: LogOptions,
}

pub struct Gatherer {
    pub snapshot: Snapshot,
    pub options: Options,
    pub measurer: Measurer,
    /// Gathered with [`Need::Config`].
    pub install: Part<Install>,
    gathered: BTreeSet<Need>,
    sessions: OnceCell<Part<Sessions>>,
    scans: OnceCell<Part<Vec<Scan>>>,
    bundled_skills: OnceCell<Option<Library>>,
    secrets: OnceCell<Secrets>,
}

impl Gatherer {
    pub fn new(snapshot: Snapshot, options: Options, measurer: Measurer) -> Self {
        Self {
            snapshot,
            options,
            measurer,
            install: Part::NotGathered,
            gathered: BTreeSet::new(),
            sessions: OnceCell::new(),
            scans: OnceCell::new(),
            bundled_skills: OnceCell::new(),
            secrets: OnceCell::new(),
        }
    }

    pub fn gather(&mut self, needs: &[Need]) -> &Snapshot {
        for &need in needs {
            if !self.gathered.contains(&need) {
                self.gather(need.includes());
                self.load(need);
                self.gathered.insert(need);
            }
        }
        &self.snapshot
    }

    /// Only `lean-schedule` can ask the schedulers, so this part is handed in.
    pub fn provide_timetable(&mut self, timetable: Option<Timetable>) {
        self.snapshot.timetable = Part::Present(timetable);
        self.gathered.insert(Need::Timetable);
    }

    /// After a change, everything is read again.
    pub fn forget(&mut self) {
        self.snapshot = self.snapshot.without_parts();
        self.install = Part::NotGathered;
        self.gathered.clear();
        self.sessions.take();
        self.scans.take();
        self.bundled_skills.take();
        self.secrets.take();
    }

    /// Needs [`Need::Config`].
    pub fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| config::secrets(&self.snapshot))
    }

    /// What the home's agent would send with these settings and jobs. No cache is used.
    pub fn measure_with(&self, settings: &Settings, jobs: &[Job]) -> Result<Measurement> {
        let mut probe = self
            .measurer
            .probe(&self.snapshot, self.install.get()?, settings)?;
        probe.job_shapes = job_shapes(jobs);
        self.measurer.ask(&probe, self.secrets())
    }

    /// Caches what was measured of a config before it was written, which saves asking the agent
    /// again.
    pub fn remember(&mut self, measurement: Measurement) -> Result<()> {
        self.gather(&[Need::Config, Need::Jobs]);
        let snapshot = &self.snapshot;
        let probe = self
            .measurer
            .probe(snapshot, self.install.get()?, snapshot.settings.get()?)?;
        self.measurer
            .remember(&probe, self.scans()?, snapshot.now, measurement)?;
        self.measurer.allow_cache();
        Ok(())
    }

    fn load(&mut self, need: Need) {
        let snapshot = &self.snapshot;
        let home = &snapshot.home;
        match need {
            Need::Config => self.load_config(),
            Need::Measurement => self.load_measurement(),
            Need::OverlookedTools => {
                self.snapshot.overlooked_tools = self.overlooked_tools().into()
            }
            Need::Candidate => self.snapshot.candidate = self.measure_candidate().into(),
            Need::RequestPair => self.load_request_pair(),
            Need::Memory => self.snapshot.memory = state::memory(snapshot).into(),
            Need::RefusedWrites => {
                let since = snapshot.now - snapshot.policy.logs.window.span();
                self.snapshot.refused_writes = memory::refused_writes(home, since).into();
            }
            Need::Spend => self.snapshot.spend = self.spend().into(),
            Need::Habits => self.snapshot.habits = self.habits().into(),
            Need::Usage => self.snapshot.usage = self.usage().into(),
            Need::Reliance => self.snapshot.reliance = self.reliance().into(),
            Need::Jobs => {
                let jobs = cron::jobs(home);
                self.snapshot.scheduler = Part::Present(config::scheduler(home, &jobs));
                self.snapshot.jobs = jobs.into();
            }
            Need::JobRecords => self.snapshot.job_records = state::job_records(snapshot).into(),
            Need::GatewayState => {
                self.snapshot.gateway_code_changed =
                    Part::Present(state::gateway_code_changed(snapshot, &self.install));
                self.snapshot.pending = state::read_pending(&self.snapshot.paths.dir).into();
                self.snapshot.has_reloaded_mcp = state::has_reloaded_mcp(&self.snapshot).into();
            }
            Need::Integrity => self.snapshot.database_damage = integrity::damage(home).into(),
            Need::Access => self.snapshot.locked_out = access::locked_out(home).into(),
            Need::SkillRecords => {
                self.snapshot.skill_records = Records::read(&home.join("skills")).into()
            }
            Need::Skills => {
                self.snapshot.skill_bundles = skills::bundles(home).into();
                self.snapshot.skills = self.scans().map(Library::read).into();
            }
            Need::SkillCopies => {
                self.snapshot.skill_copies =
                    skill_copies::of_namesakes(snapshot, &self.install).into();
            }
            Need::SkillDifferences => {
                self.snapshot.differing_texts = skill_copies::differing_texts(snapshot).into()
            }
            Need::BundledCopies => {
                self.snapshot.bundled_copies =
                    skills::bundled_copies(snapshot, self.bundled_skills()).into();
            }
            Need::EditsOf(place) => {
                let edits = skills::edits_of(snapshot, place, || self.bundled_skills());
                self.snapshot.edits_of.insert(place, edits.into());
            }
            Need::ProfileCopies => {
                self.snapshot.profile_copies = skill_copies::across_profiles(home).into()
            }
            Need::ShippedSkills => {
                self.snapshot.shipped_skills =
                    skills::shipped_by_candidate(snapshot, self.bundled_skills()).into();
            }
            Need::Logs => {
                let since = self.options.logs.start_of_window(snapshot);
                self.snapshot.logs =
                    logs::read(snapshot, self.secrets(), &self.options.logs, since).into();
            }
            Need::AllLogs => {
                self.snapshot.all_logs =
                    logs::read(snapshot, self.secrets(), &self.options.logs, None).into();
            }
            Need::OversizedLogs => {
                self.snapshot.oversized_logs = oversized::find(snapshot, self.secrets()).into()
            }
            Need::McpEvents => {
                self.snapshot.mcp_events = logs::mcp_events(snapshot, &self.options.logs).into()
            }
            Need::Disk => self.snapshot.disk = state::weigh(home).into(),
            Need::Space => self.snapshot.space = space::survey(snapshot).into(),
            Need::Belongings => self.snapshot.belongings = self.belongings().into(),
            Need::Spares => self.snapshot.spares = Part::Present(inventory::spares(home)),
            Need::Baseline => {
                self.snapshot.baseline = state::read_baseline(&snapshot.paths.baseline).into()
            }
            Need::History => {
                self.snapshot.history = state::read_history(&snapshot.paths.dir).into()
            }
            Need::Ledger => self.snapshot.ledger = state::read_ledger(&snapshot.paths.dir).into(),
            Need::Journal => {
                self.snapshot.journal = state::read_journal(&snapshot.paths.dir).into()
            }
            Need::Backups => self.snapshot.backups = state::backups(&self.measurer.store).into(),
            Need::Sightings => {
                self.snapshot.sightings = state::sightings(snapshot, &self.measurer.store).into()
            }
            Need::StoredFiles => {
                let paths = snapshot.paths.clone();
                self.snapshot.history_file = state::file_text(paths.dir.join(History::FILE));
                self.snapshot.policy_file = state::file_text(paths.policy);
                self.snapshot.baseline_file = state::file_text(paths.baseline);
                self.snapshot.ledger_file = state::file_text(paths.dir.join(Ledger::FILE));
                self.snapshot.pending_file = state::file_text(paths.dir.join(Pending::FILE));
            }
            Need::Timetable => {
                self.snapshot.timetable =
                    Part::Unreadable(Unreadable("no timetable was provided".to_owned()));
            }
        }
    }

    fn load_config(&mut self) {
        self.snapshot.gateway = Gateway::read(&self.snapshot.home, self.snapshot.now).into();
        self.snapshot.variables = config::variables(&self.snapshot).into();
        self.install =
            config::install(&self.snapshot, &self.options.agent, &self.measurer.launch).into();
        self.snapshot.launcher = self
            .install
            .get()
            .map(|install| install.words(&self.snapshot.home))
            .into();

        let mut settings = Settings::read(&self.snapshot.home.config_path());
        let mut syntax_error = settings
            .as_ref()
            .err()
            .and_then(|error| error.downcast_ref::<SyntaxError>())
            .cloned();
        if let Some(error) = &syntax_error {
            // Hermes's own loader has the last word.
            match self.measurer.load_config(&self.snapshot, &self.install) {
                Some(loaded) => {
                    settings = Ok(loaded);
                    syntax_error = None;
                }
                None => {
                    settings = Err(anyhow::anyhow!(t!(
                        "needs-config",
                        line = error.line,
                        column = error.column
                    )))
                }
            }
        }
        self.snapshot.settings = settings.into();
        self.snapshot.config_file =
            Part::Present(config::file_facts(&self.snapshot.home, syntax_error));
        self.snapshot.platforms =
            config::platforms_in_use(&self.snapshot, &self.options.agent).into();
    }

    fn load_measurement(&mut self) {
        if self.measurer.measuring == Measuring::IfSkillsNeedIt {
            // The checks report skills that cannot be read.
            let skills = self.gather(&[Need::Skills]).skills.if_readable();
            let is_needed = skills.is_some_and(Library::depends_on_release);
            self.measurer.measuring = if is_needed {
                Measuring::CachedOrFresh
            } else {
                Measuring::CachedOnly
            };
        }
        self.snapshot.measurement = self.measure().into();
        // No rule of Hermes's judges such a request, and reading all releases takes as long as the rest.
        if self.options.requests.is_some() {
            self.snapshot.dialects = Part::Present(vec![Dialect::newest()]);
            return;
        }
        let unasked = Answers::default();
        let answers = self
            .snapshot
            .measured()
            .map_or(&unasked, |found| &found.facts.dialect);
        // A config that cannot be read tells no release, and has a finding of its own.
        let config_version = self
            .snapshot
            .settings
            .if_readable()
            .and_then(Settings::config_version);
        self.snapshot.dialects = Part::Present(Dialect::candidates(answers, config_version));
    }

    fn measure(&self) -> Result<Option<Measurement>> {
        if let Some(requests) = &self.options.requests {
            let facts = requests.main(&self.snapshot)?;
            return Ok(Some(self.measurer.finish(
                facts,
                BTreeMap::new(),
                self.secrets(),
            )));
        }
        if self.options.agent == Agent::None {
            return Ok(None);
        }
        self.measurer.measure(
            &self.snapshot,
            &self.install,
            || self.scans(),
            self.secrets(),
        )
    }

    fn measure_candidate(&self) -> Result<Measurement> {
        let launcher = self
            .options
            .candidate
            .as_ref()
            .with_context(|| t!("agent-none"))?;
        let install = Install::at(launcher)?;
        let mut probe =
            self.measurer
                .probe(&self.snapshot, &install, self.snapshot.settings.get()?)?;
        probe.migrates = true;
        self.measurer
            .ask(&probe, self.secrets())
            .with_context(|| shown(launcher))
    }

    fn load_request_pair(&mut self) {
        let pair = match &self.options.requests {
            Some(requests) => requests.pair(&self.snapshot),
            None => {
                self.gather(&[Need::Config, Need::Jobs]);
                self.measurer.ask_twice(&self.snapshot, &self.install)
            }
        };
        self.snapshot.request_pair = pair.into();
    }

    fn overlooked_tools(&self) -> Result<BTreeMap<String, Names>> {
        let snapshot = &self.snapshot;
        match snapshot.measured() {
            Some(measurement) if measurement.figures.source == Source::Hermes => {
                let since = overlooked::last_change(&snapshot.home, self.install.get()?);
                overlooked::tools(&snapshot.home, snapshot.settings.get()?, measurement, since)
            }
            _ => Ok(BTreeMap::new()),
        }
    }

    fn reliance(&self) -> Result<lean_snapshot::Reliance> {
        skills::reliance(&self.snapshot, self.scans()?)
    }

    fn belongings(&self) -> Result<lean_snapshot::Belongings> {
        inventory::take(&self.snapshot, self.scans()?, self.secrets())
    }

    fn usage(&self) -> Result<Usage> {
        Usage::read(&self.snapshot.home, self.sessions()?)
    }

    fn spend(&self) -> Result<Spend> {
        Spend::read(&self.snapshot.home, self.sessions()?, self.snapshot.now)
    }

    fn habits(&self) -> Result<BTreeMap<String, Habits>> {
        let since = self.snapshot.now - TimeDelta::weeks(1);
        spend::habits(&self.snapshot.home, self.sessions()?, since)
    }

    /// Several parts start from this table, whose rows can each hold a whole prompt.
    fn sessions(&self) -> Result<&Sessions> {
        let read = || Sessions::read(&self.snapshot.home).into();
        Ok(self.sessions.get_or_init(read).get()?)
    }

    /// Several parts start from this walk of the skills' folders.
    fn scans(&self) -> Result<&[Scan]> {
        Ok(self
            .scans
            .get_or_init(|| skills::scan(&self.snapshot).into())
            .get()?)
    }

    /// The skills that come with the installed Hermes, if they can be found.
    fn bundled_skills(&self) -> Option<&Library> {
        let read = || {
            Some(Library::read(&[Scan::of(&skills::bundled_dir(
                &self.snapshot,
                &self.install,
            )?)]))
        };
        self.bundled_skills.get_or_init(read).as_ref()
    }
}
