//! One home, opened for one run.

use crate::meter::{AgentMeter, Given, Measuring};
use crate::{Common, Format, accept, isolated};
use anyhow::{Context, Result, ensure};
use lean_checks::baseline::{Baseline, Update};
use lean_checks::policy::{Policy, PolicyDraft};
use lean_checks::{Check, Snapshot};
use lean_home::{Home, files};
use lean_prompt::{Facts, Launch};
use lean_report::Report;
use lean_store::{Access, Store};
use lean_text::{path as shown, t};

const LAUNCH: &str = "launch.json";

pub struct Session {
    pub snapshot: Snapshot,
    pub store: Store,
    pub(crate) meter: AgentMeter,
}

impl Session {
    /// A policy that cannot be read is a gap, and the checks go on with the defaults.
    pub fn open(common: &Common, home: Home, report: &mut Report) -> Self {
        let store = Store {
            dir: common.state_dir(&home),
        };
        let policy_path = common
            .policy
            .clone()
            .unwrap_or_else(|| store.dir.join("policy.yaml"));
        let mut policy = Policy::default();
        let policy_is_sound = isolated("policy", report, |_| {
            ensure!(
                common.policy.is_none() || policy_path.exists(),
                t!("no-such-file", path = shown(&policy_path))
            );
            policy = Policy::read(&policy_path)?;
            Ok(())
        });
        // One report has one language, so with all profiles the default one decides.
        if let Some(language) = policy
            .lang
            .filter(|_| common.lang.is_none() && (!common.all_profiles || home.dir == home.root))
        {
            language.select();
        }
        let measuring = if common.fresh || common.gate {
            Measuring::Fresh
        } else {
            Measuring::CachedOrFresh
        };
        let meter = AgentMeter {
            store: store.clone(),
            measuring,
            policy_is_sound,
            given: None,
            tokenizer: None,
        };
        let snapshot = Snapshot {
            now: common.now(),
            agent: common.agent(),
            launch: files::json(&store.dir.join(LAUNCH))
                .ok()
                .flatten()
                .unwrap_or_default(),
            policy,
            state_dir: store.dir.clone(),
            policy_path,
            baseline_path: common
                .baseline
                .clone()
                .unwrap_or_else(|| store.dir.join("baseline.json")),
            shell: common.shell(&home),
            thorough: common.show || common.unattended || common.format() != Format::Text,
            inputs: common.inputs.clone(),
            log_options: Default::default(),
            candidate: None,
            meter: Box::new(meter.clone()),
            parts: Default::default(),
            home,
        };
        Self {
            snapshot,
            store,
            meter,
        }
    }

    fn change_meter(&mut self, change: impl FnOnce(&mut AgentMeter)) {
        change(&mut self.meter);
        self.snapshot.meter = Box::new(self.meter.clone());
    }

    pub fn set_measuring(&mut self, measuring: Measuring) {
        self.change_meter(|meter| meter.measuring = measuring);
    }

    /// Measures this request instead of an agent.
    pub fn set_request(&mut self, facts: Facts, keeps_descriptions: bool) {
        self.change_meter(|meter| {
            meter.given = Some(
                Given {
                    facts: Some(facts).into(),
                    keeps_descriptions,
                }
                .into(),
            )
        });
    }

    pub fn set_tokenizer(&mut self, tokenizer: lean_prompt::Tokenizer) {
        self.change_meter(|meter| meter.tokenizer = Some(tokenizer));
    }

    /// The agent's requests themselves, which no cache holds.
    pub fn ask_agent(&self) -> Result<Facts> {
        self.meter.facts(&self.meter.probe_as_is(&self.snapshot)?)
    }

    /// `--against`: reports what another install would do differently on this home.
    pub fn check_upgrade(&mut self, launcher: &std::path::Path, report: &mut Report) {
        let is_measured = isolated("upgrade", report, |_| {
            let (snapshot, install) = (&self.snapshot, lean_home::install::Install::at(launcher)?);
            let probe = lean_prompt::Probe {
                migrates: true,
                ..self.meter.probe(snapshot, &install, snapshot.settings()?)?
            };
            self.snapshot.candidate = Some(
                self.meter
                    .ask(snapshot, &probe)
                    .with_context(|| shown(launcher))?,
            );
            Ok(())
        });
        self.check(
            if is_measured {
                lean_checks::upgrade::CHECKS
            } else {
                &[lean_checks::config::unparsable::CHECK]
            },
            report,
        );
    }

    /// Reads everything again, after a change.
    pub(crate) fn reload(&mut self) {
        self.snapshot.forget();
        if let Ok(policy) = Policy::read(&self.snapshot.policy_path) {
            self.snapshot.policy = policy;
        }
    }

    /// Runs each check apart from the others' failures, then applies the policy's exceptions.
    pub fn check(&self, checks: &[Check], report: &mut Report) {
        let mut examined = Vec::new();
        for check in checks {
            let gaps = report.gaps.len();
            if isolated(check.family, report, |report| {
                (check.run)(&self.snapshot, report)
            }) && report.gaps.len() == gaps
            {
                examined.extend(check.rules);
            }
        }
        accept::apply(&self.snapshot, &examined, report);
    }

    /// Writes nothing unless every part could be measured.
    pub fn update_baseline(&mut self, parts: &[Update], report: &mut Report) {
        if self.meter.measuring == Measuring::CachedOrFresh {
            self.set_measuring(Measuring::Fresh);
        }
        isolated("baseline", report, |report| {
            let (_lock, path) = (self.store.lock().ok(), &self.snapshot.baseline_path);
            let mut baseline = Baseline::read(path)?;
            let changes = parts
                .iter()
                .map(|update| update(&self.snapshot, &mut baseline));
            let changes = changes
                .collect::<Result<Vec<_>>>()
                .with_context(|| t!("baseline-kept"))?
                .concat();
            lean_store::replace(
                path,
                files::pretty_json(&baseline)?.as_bytes(),
                Access::Shared,
            )?;
            report
                .actions
                .push(t!("baseline-saved", path = shown(path)));
            report
                .actions
                .extend(changes.iter().map(|line| format!("  {line}")));
            // The baseline may be a repository's, beside a home that is read-only.
            let _ = self.remember_launch();
            Ok(())
        });
    }

    /// Runs one of Hermes's own commands on this home, as the home's owner.
    pub fn hermes(&self, arguments: &[&str], input: &str) -> Result<String> {
        let (snapshot, install, settings) = (
            &self.snapshot,
            self.snapshot.install()?,
            lean_home::Settings::default(),
        );
        let meter = AgentMeter {
            policy_is_sound: true,
            ..self.meter.clone()
        };
        let (probe, words) = (
            meter.probe(snapshot, install, snapshot.settings().unwrap_or(&settings))?,
            install.words(&snapshot.home),
        );
        lean_prompt::run(
            probe
                .command(words[0].as_ref())
                .args(&words[1..])
                .args(arguments),
            input,
            probe.time_limit,
        )
    }

    /// Edits the policy, with a backup as for any change.
    pub fn edit_policy(&mut self, edit: impl FnOnce(&mut PolicyDraft) -> Result<()>) -> Result<()> {
        let _lock = self.store.lock()?;
        let (mut policy, mut plan) = (
            PolicyDraft::open(&self.snapshot.policy_path)?,
            lean_report::Plan::default(),
        );
        edit(&mut policy)?;
        policy.add_to(&mut plan);
        if !plan.steps.is_empty() {
            self.store.commit(
                &self.snapshot.home,
                lean_store::POLICY,
                self.snapshot.now,
                &plan.steps,
            )?;
            self.reload();
        }
        Ok(())
    }

    /// Saves where the agent and its programs are, for runs whose PATH lacks them.
    pub fn remember_launch(&self) -> Result<()> {
        let agent = Some(self.snapshot.install()?.launcher.clone());
        let (own, earlier) = (
            std::env::var("PATH").unwrap_or_default(),
            &self.snapshot.launch.path,
        );
        let kept = earlier.split(':').filter(|dir| {
            !own.split(':').any(|known| known == *dir) && std::path::Path::new(dir).is_dir()
        });
        let path = [own.as_str()]
            .into_iter()
            .chain(kept)
            .collect::<Vec<_>>()
            .join(":");
        self.store.save(
            LAUNCH,
            files::pretty_json(&Launch { agent, path })?.as_bytes(),
        )
    }
}
