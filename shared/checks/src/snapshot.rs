//! All that the checks can see of one home. Each part loads on first use, and is lent to every check.

use crate::Shell;
use crate::baseline::Baseline;
use crate::policy::Policy;
use anyhow::{Result, anyhow, bail};
use chrono::TimeDelta;
use lean_config::SyntaxError;
use lean_home::cron::{self, Job};
use lean_home::dialect::{Answers, Dialect, Origin};
use lean_home::dotenv::Variables;
use lean_home::gateway::Gateway;
use lean_home::install::Install;
use lean_home::secrets::Secrets;
use lean_home::skills::{self, Library, Records, Scan};
use lean_home::toolsets::Resolver;
use lean_home::usage::Usage;
use lean_home::{Home, Names, Settings, Time, database, platforms};
use lean_prompt::{Launch, Measurement};
use lean_report::Sanitizer;
use lean_text::t;
use std::cell::{Cell, OnceCell};
use std::path::PathBuf;

/// A platform counts as in use for this long after a conversation on it.
const RECENT: TimeDelta = TimeDelta::days(14);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Agent {
    #[default]
    Find,
    /// Start nothing, and judge the files alone.
    None,
    At(PathBuf),
}

/// Measuring starts programs and writes a cache, so the runner supplies it.
pub trait Meter {
    /// `None` when there is, by choice, nothing to measure.
    fn measure(&self, snapshot: &Snapshot) -> Result<Option<Measurement>>;

    /// The config as the agent's own loader reads it. `None` if that fails too, or cannot be asked.
    fn load_config(&self, snapshot: &Snapshot) -> Option<Settings>;
}

struct Part<T>(OnceCell<Result<T>>);

impl<T> Default for Part<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<T> Part<T> {
    fn raw(&self, load: impl FnOnce() -> Result<T>) -> &Result<T> {
        self.0.get_or_init(load)
    }

    fn get(&self, load: impl FnOnce() -> Result<T>) -> Result<&T> {
        self.raw(load)
            .as_ref()
            .map_err(|error| anyhow!("{error:#}"))
    }
}

#[derive(Default)]
pub struct Parts {
    settings: Part<Settings>,
    gateway: Part<Gateway>,
    variables: Part<Variables>,
    platforms: Part<Names>,
    install: Part<Install>,
    scans: Part<Vec<Scan>>,
    skills: Part<Library>,
    skill_records: Part<Records>,
    jobs: Part<Vec<Job>>,
    usage: Part<Usage>,
    measurement: Part<Option<Measurement>>,
    baseline: Part<Baseline>,
    logs: Part<lean_logs::Digest>,
    history: Part<crate::history::History>,
    disk: Part<crate::disk::Parts>,
    log_catalogue: OnceCell<lean_logs::Catalogue>,
    bundled_skills: OnceCell<Option<Library>>,
    dialects: OnceCell<Vec<Dialect>>,
    /// The place in `dialects` of the one that is being tried.
    assumed: Cell<usize>,
    sanitizer: OnceCell<Sanitizer>,
}

pub struct Snapshot {
    pub home: Home,
    pub now: Time,
    pub agent: Agent,
    pub launch: Launch,
    pub policy: Policy,
    pub state_dir: PathBuf,
    pub policy_path: PathBuf,
    pub baseline_path: PathBuf,
    pub shell: Shell,
    /// The full picture is wanted, not only the problems.
    pub thorough: bool,
    /// Files or folders to examine instead of the home's.
    pub inputs: Vec<PathBuf>,
    /// What the install that `--against` names would send.
    pub candidate: Option<Measurement>,
    pub log_options: crate::logs::Options,
    pub meter: Box<dyn Meter>,
    pub parts: Parts,
}

impl Snapshot {
    /// After a change, everything is read again.
    pub fn forget(&mut self) {
        self.parts = Parts::default();
    }

    pub fn command(&self, tool: &str, arguments: &[&str]) -> String {
        self.shell.command(tool, arguments)
    }

    /// A command of Hermes's own, for the same home.
    pub fn hermes_command(&self, arguments: &[&str]) -> String {
        let is_plain = self.shell.bin_dir.is_none() && self.shell.flags.is_empty();
        let words = self
            .install()
            .ok()
            .filter(|_| !is_plain)
            .map_or(vec!["hermes".to_owned()], |install| {
                install.words(&self.home)
            });
        let command = Shell::join(
            words
                .iter()
                .map(String::as_str)
                .chain(arguments.iter().copied()),
        );
        if !self.shell.flags.iter().any(|flag| flag == "--home") {
            return self.shell.hand_out(command);
        }
        let home = Shell::join([lean_text::path(&self.home.dir).as_str()]);
        self.shell.hand_out(format!("HERMES_HOME={home} {command}"))
    }

    pub fn restart_advice(&self) -> String {
        t!(
            "restart-advice",
            command = self.hermes_command(&["gateway", "restart"])
        )
    }

    /// For the same files as this run.
    pub fn command_on_inputs(&self, tool: &str, arguments: &[&str]) -> String {
        let inputs: Vec<_> = self.inputs.iter().map(lean_text::path).collect();
        self.command(
            tool,
            &inputs
                .iter()
                .map(String::as_str)
                .chain(arguments.iter().copied())
                .collect::<Vec<_>>(),
        )
    }

    fn raw_settings(&self) -> &Result<Settings> {
        self.parts
            .settings
            .raw(|| match Settings::read(&self.home.config_path()) {
                Err(error) if error.is::<SyntaxError>() => {
                    self.meter.load_config(self).ok_or(error)
                }
                read => read,
            })
    }

    pub fn syntax_error(&self) -> Option<&SyntaxError> {
        self.raw_settings().as_ref().err()?.downcast_ref()
    }

    pub fn settings(&self) -> Result<&Settings> {
        if let Some(error) = self.syntax_error() {
            bail!(t!("needs-config", line = error.line, column = error.column));
        }
        self.raw_settings()
            .as_ref()
            .map_err(|error| anyhow!("{error:#}"))
    }

    pub fn gateway(&self) -> Result<&Gateway> {
        self.parts
            .gateway
            .get(|| Gateway::read(&self.home, self.now))
    }

    fn running(&self) -> Option<&lean_home::gateway::Running> {
        self.gateway().ok()?.running()
    }

    pub fn variables(&self) -> Result<&Variables> {
        self.parts.variables.get(|| {
            let gateway = self
                .running()
                .map(|running| running.environment.clone())
                .unwrap_or_default();
            Ok(Variables {
                file: Variables::read_file(&self.home.join(".env"))?,
                gateway,
            })
        })
    }

    pub fn platforms(&self) -> Result<&Names> {
        self.parts.platforms.get(|| {
            let settings = self.settings()?;
            // These are only further signs of use; the checks that need state.db report it if it is unreadable.
            let mut seen =
                database::sources_since(&self.home, self.now - RECENT).unwrap_or_default();
            if self.agent == Agent::None {
                // A config repository has no .env, so its lists are the only sign of what is in use. Hermes's setup
                // writes `[hermes-NAME]` for platforms that nobody has chosen.
                for entry in settings.at(&["platform_toolsets"]).entries() {
                    let stock = format!("hermes-{}", entry.name().replace('_', "-"));
                    if entry
                        .value
                        .names()
                        .is_none_or(|names| names.concat().replace('_', "-") != stock)
                    {
                        seen.insert(entry.name().into_owned());
                    }
                }
                seen.extend(
                    self.policy
                        .toolsets
                        .iter()
                        .flat_map(|rule| rule.platforms.keys().cloned()),
                );
            }
            seen.retain(|name| platforms::is_known(name));
            seen.extend(
                self.running()
                    .into_iter()
                    .flat_map(|running| running.connected.clone()),
            );
            Ok(platforms::in_use(settings, self.variables()?, seen))
        })
    }

    pub fn install(&self) -> Result<&Install> {
        self.parts.install.get(|| match &self.agent {
            Agent::None => bail!(t!("agent-none")),
            Agent::At(path) => Install::at(path),
            Agent::Find => {
                let running = self
                    .running()
                    .and_then(|running| running.executable.clone());
                Install::find(
                    &self.home,
                    self.launch.agent.clone().into_iter().chain(running),
                )
            }
        })
    }

    pub fn skill_scans(&self) -> Result<&Vec<Scan>> {
        self.parts.scans.get(|| match &self.inputs[..] {
            [] => Ok(skills::scan_home(
                &self.home,
                self.settings()?,
                self.variables()?,
            )),
            folders => Ok(folders.iter().map(|folder| Scan::of(folder)).collect()),
        })
    }

    pub fn skills(&self) -> Result<&Library> {
        self.parts
            .skills
            .get(|| Ok(Library::read(self.skill_scans()?)))
    }

    pub fn skill_records(&self) -> Result<&Records> {
        self.parts
            .skill_records
            .get(|| Records::read(&self.home.join("skills")))
    }

    /// The skills that come with the installed Hermes, if they can be found.
    pub fn bundled_skills(&self) -> Option<&Library> {
        let load = || {
            let named = self
                .variables()
                .ok()?
                .get("HERMES_BUNDLED_SKILLS")
                .map(PathBuf::from);
            let told = || self.measured()?.facts.bundled_skills.clone();
            let dir = named
                .or_else(told)
                .or_else(|| self.install().ok()?.bundled_skills())
                .filter(|dir| dir.is_dir())?;
            Some(Library::read(&[Scan::of(&dir)]))
        };
        self.parts.bundled_skills.get_or_init(load).as_ref()
    }

    pub fn jobs(&self) -> Result<&Vec<Job>> {
        self.parts.jobs.get(|| cron::jobs(&self.home))
    }

    pub fn unloadable_jobs(&self) -> Option<&cron::Unloadable> {
        self.parts
            .jobs
            .raw(|| cron::jobs(&self.home))
            .as_ref()
            .err()?
            .downcast_ref()
    }

    pub fn history(&self) -> Result<&crate::history::History> {
        self.parts
            .history
            .get(|| crate::history::History::read(&self.state_dir))
    }

    pub fn disk(&self) -> Result<&crate::disk::Parts> {
        self.parts.disk.get(|| crate::disk::weigh(&self.home))
    }

    pub fn logs(&self) -> Result<&lean_logs::Digest> {
        self.parts
            .logs
            .get(|| crate::logs::read::all(self, crate::logs::read::window(self)))
    }

    pub fn log_catalogue(&self) -> &lean_logs::Catalogue {
        self.parts
            .log_catalogue
            .get_or_init(|| lean_logs::Catalogue::with(&self.policy.logs.catalogue))
    }

    pub fn usage(&self) -> Result<&Usage> {
        self.parts.usage.get(|| Usage::read(&self.home))
    }

    /// A check that gives only notes need not run when nobody would see them.
    pub fn wants_notes(&self, rules: &[&str]) -> bool {
        self.thorough
            || self
                .policy
                .accept
                .iter()
                .any(|accept| rules.contains(&accept.rule.as_str()))
    }

    pub fn days_of_history(&self) -> Result<i64> {
        Ok(self
            .usage()?
            .since
            .map_or(0, |since| (self.now - since).num_days().max(0)))
    }

    /// Whether "no use was seen" can be taken for "unused".
    pub fn has_long_history(&self) -> Result<bool> {
        let limits = &self.policy.idle;
        Ok(self.days_of_history()? >= limits.min_days.into()
            && self.usage()?.conversations >= limits.min_sessions)
    }

    /// Repairs leave alone what the user has accepted.
    pub fn accepts(&self, rule: &str, subject: &str) -> bool {
        self.policy.accept.iter().any(|accept| {
            accept.rule == rule
                && self.is_subject(&accept.subject, subject)
                && accept.holds_at(self.now)
        })
    }

    /// The user types a subject as the report showed it.
    pub fn is_subject(&self, typed: &str, subject: &str) -> bool {
        typed == subject || typed == self.sanitizer().short(subject)
    }

    pub fn measurement(&self) -> Result<Option<&Measurement>> {
        self.parts
            .measurement
            .get(|| self.meter.measure(self))
            .map(Option::as_ref)
    }

    /// For checks that only gain from a measurement. The check that needs one reports its failure.
    pub fn measured(&self) -> Option<&Measurement> {
        self.measurement().ok().flatten()
    }

    pub fn baseline(&self) -> Result<&Baseline> {
        self.parts
            .baseline
            .get(|| Baseline::read(&self.baseline_path))
    }

    /// The installed Hermes's own dialect if it could be asked, and else each that it may have.
    pub fn dialects(&self) -> &[Dialect] {
        self.parts.dialects.get_or_init(|| {
            let unasked = Answers::default();
            let answers = self
                .measured()
                .map_or(&unasked, |found| &found.facts.dialect);
            // A config that cannot be read tells no release, and has a finding of its own.
            Dialect::candidates(
                answers,
                self.settings().ok().and_then(Settings::config_version),
            )
        })
    }

    /// The likeliest dialect, or the one that [`Snapshot::assuming`] has chosen.
    pub fn dialect(&self) -> &Dialect {
        &self.dialects()[self.parts.assumed.get()]
    }

    /// Does the work as if the home's Hermes had this one of [`Snapshot::dialects`].
    pub fn assuming<T>(&self, candidate: usize, work: impl FnOnce() -> T) -> T {
        let before = self.parts.assumed.replace(candidate);
        let result = work();
        self.parts.assumed.set(before);
        result
    }

    /// The tables are the installed Hermes's, with its plugins, so a name that they lack means nothing to it.
    pub fn is_dialect_asked(&self) -> bool {
        self.dialect().origin == Origin::Asked
    }

    pub fn resolver(&self) -> Result<Resolver<'_>> {
        Ok(Resolver::new(
            self.dialect(),
            self.settings()?,
            self.variables()?,
        ))
    }

    /// Knows this home's secrets.
    pub fn sanitizer(&self) -> &Sanitizer {
        self.parts.sanitizer.get_or_init(|| {
            // Secrets that cannot be read here cannot be read by Hermes either, and so are in none of its logs.
            let of_channels = self
                .variables()
                .map(|variables| self.policy.notify.secrets(variables))
                .unwrap_or_default();
            let secrets = Secrets::of_home(&self.home, self.variables().ok()).with(of_channels);
            Sanitizer::new(secrets)
        })
    }
}
