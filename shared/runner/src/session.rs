//! One home, opened for one run. Its config is always gathered, since that tells the secrets.

use crate::flags::Format;
use crate::isolation::isolated;
use crate::setup::Setup;
use anyhow::{Result, ensure};
use lean_analysis::{Input, MoreNeeds, Shell};
use lean_checks::{Check, costs, exceptions};
use lean_gather::{Gatherer, Measurer, Options};
use lean_home::install::Install;
use lean_home::skills::Host;
use lean_home::{Home, Settings, files};
use lean_policy::Policy;
use lean_report::{Origin, Report, Sanitizer};
use lean_snapshot::{Need, Snapshot, Timetable};
use lean_store::Store;
use lean_text::{path as shown, t};
use lean_views::{Overview, View};
use std::cell::OnceCell;

/// In the state folder: where the agent and its programs were last found.
pub(crate) const LAUNCH_FILE: &str = "launch.json";

pub struct Session<'a> {
    pub setup: &'a Setup,
    pub(crate) gatherer: Gatherer,
    pub store: Store,
    shell: Shell,
    sanitizer: OnceCell<Sanitizer>,
}

impl<'a> Session<'a> {
    /// A policy that cannot be read is a gap, and the checks go on with the defaults.
    pub fn open(setup: &'a Setup, home: Home, report: &mut Report) -> Self {
        let flags = &setup.flags;
        let paths = setup.paths(&home);
        let mut policy = Policy::default();
        let policy_is_sound = isolated("policy", report, |_| {
            ensure!(
                flags.policy.is_none() || paths.policy.exists(),
                t!("no-such-file", path = shown(&paths.policy))
            );
            policy = Policy::read(&paths.policy)?;
            Ok(())
        });
        let speaks_for_the_report = !flags.all_profiles || home.dir == home.root;
        if let Some(language) = policy.lang
            && flags.lang.is_none()
            && speaks_for_the_report
        {
            language.select();
        }
        let store = setup.store(&home);
        let bytecode_home = if flags.all_profiles {
            Home::at(&home.root)
        } else {
            home.clone()
        };
        // Loading a vocabulary takes longer than all else.
        let needs_tokens = flags.show || policy.prompt.token_ceiling.is_some();
        let measurer = Measurer {
            store: store.clone(),
            bytecode_store: setup.store(&bytecode_home),
            // It is only a hint, and the next baseline writes it anew.
            launch: files::json(&store.dir.join(LAUNCH_FILE))
                .ok()
                .flatten()
                .unwrap_or_default(),
            measuring: setup.measuring,
            policy_is_sound,
            tokenizer: if needs_tokens { setup.tokenizer } else { None },
            keeps_descriptions: setup.keeps_descriptions,
            shared_servers: None,
        };
        let options = Options {
            agent: setup.agent(),
            requests: setup.requests.clone(),
            candidate: setup.candidate.clone(),
            logs: setup.logs,
        };
        let shell = setup.shell(&home);
        let snapshot = Snapshot {
            home,
            inputs: setup.inputs.clone(),
            paths,
            now: flags.now(),
            host: Host::detect(),
            policy,
            ..Snapshot::default()
        };
        let mut gatherer = Gatherer::new(snapshot, options, measurer);
        gatherer.gather(&[Need::Config]);
        Self {
            setup,
            gatherer,
            store,
            shell,
            sanitizer: OnceCell::new(),
        }
    }

    /// The home whose policy names the channels, and whose state folder knows what they were told.
    /// The checks report a policy that cannot be read.
    pub fn of_the_report(setup: &'a Setup) -> Result<Self> {
        setup.flags.select_language();
        Ok(Self::open(
            setup,
            setup.home_of_the_report()?,
            &mut Report::default(),
        ))
    }

    /// With the parts that have been gathered so far.
    pub fn snapshot(&self) -> &Snapshot {
        &self.gatherer.snapshot
    }

    pub fn gather(&mut self, needs: &[Need]) -> &Snapshot {
        self.gatherer.gather(needs)
    }

    pub fn provide_timetable(&mut self, timetable: Option<Timetable>) {
        self.gatherer.provide_timetable(timetable);
    }

    pub fn install(&self) -> Result<&Install> {
        Ok(self.gatherer.install.get()?)
    }

    pub fn require_sound_policy(&self) -> Result<()> {
        self.gatherer.measurer.require_sound_policy()
    }

    /// Runs a command of Hermes's on this home, as the home's owner, and gives what it printed.
    pub fn run_hermes(&self, arguments: &[&str], input: &str) -> Result<String> {
        let snapshot = self.snapshot();
        // Hermes must be able to send the message that says its config cannot be read.
        let defaults = Settings::default();
        let settings = snapshot.settings.if_readable().unwrap_or(&defaults);
        let probe =
            self.gatherer
                .measurer
                .probe_of_no_platform(snapshot, self.install()?, settings)?;
        let (program, words) = snapshot
            .launcher
            .get()?
            .split_first()
            .expect("a launcher has a program");
        lean_process::run(
            probe.command(program.as_ref()).args(words).args(arguments),
            input,
            probe.time_limit,
        )
    }

    pub fn input(&mut self, needs: &[Need]) -> Input<'_> {
        self.gather(needs);
        Input {
            snapshot: self.snapshot(),
            shell: &self.shell,
            sanitizer: self.sanitizer(),
            shows_notes: self.shows_all(),
            assumed_dialect: 0,
        }
    }

    /// Knows this home's secrets.
    pub fn sanitizer(&self) -> &Sanitizer {
        self.sanitizer
            .get_or_init(|| Sanitizer::new(self.gatherer.secrets().clone()))
    }

    /// A scheduled run saves the full report, whatever it sends.
    fn shows_all(&self) -> bool {
        self.setup.flags.shows_all() || self.setup.is_unattended
    }

    fn full_input(&mut self, needs: &[Need], more_needs: MoreNeeds) -> Input<'_> {
        // A part that is unreadable here stops the check or the view too, which then reports it.
        let more = more_needs(&self.input(needs)).unwrap_or_default();
        self.input(&more)
    }

    /// Reads everything again, after a change.
    pub(crate) fn reload(&mut self) {
        self.gatherer.forget();
        // One that cannot be read has been reported, and no edit makes it so.
        if let Ok(policy) = Policy::read(&self.snapshot().paths.policy) {
            self.gatherer.snapshot.policy = policy;
        }
        self.gatherer.gather(&[Need::Config]);
        self.sanitizer.take();
    }

    /// Runs the checks, applies the policy's exceptions, and prices what is left.
    pub fn check(&mut self, checks: &[Check], report: &mut Report) {
        let examined = self.run_checks(checks, report);
        exceptions::apply(self.input(&[]), &examined, &mut report.findings);
        costs::apply(
            self.input(costs::needs(&report.findings)),
            &mut report.findings,
        );
    }

    /// Runs each apart from the others' failures. Gives the rules whose checks ran to their end.
    pub fn run_checks(&mut self, checks: &[Check], report: &mut Report) -> Vec<&'static str> {
        let mut examined = Vec::new();
        let mut unexamined = Vec::new();
        for check in checks {
            let mut is_whole = false;
            isolated(check.family, report, |report| {
                let verdict = check.run(self.full_input(check.needs, check.more_needs));
                report.findings.extend_from_slice(verdict.findings());
                for gap in verdict.gaps() {
                    report.gap(&gap.check, &gap.cause);
                }
                is_whole = verdict.gaps().is_empty();
                Ok(())
            });
            if is_whole {
                examined.extend_from_slice(check.rules);
            } else {
                unexamined.extend_from_slice(check.rules);
            }
        }
        // Two checks may share a rule.
        examined.retain(|rule| !unexamined.contains(rule));
        examined
    }

    /// Adds the full picture, if the output has room for it.
    pub fn draw(&mut self, views: &[View], report: &mut Report) {
        if !self.shows_all() {
            return;
        }
        let mut overview = Overview::default();
        let has_treemaps_or_metrics = self.setup.is_unattended
            || matches!(self.setup.flags.format(), Format::Html | Format::Prometheus);
        for view in views {
            if view.is_for_treemaps_and_metrics && !has_treemaps_or_metrics {
                continue;
            }
            isolated(view.family, report, |_| {
                (view.draw)(self.full_input(view.needs, view.more_needs), &mut overview)
            });
        }
        report.tables.extend(overview.tables);
        report.trends.extend(overview.trends);
        report.treemaps.extend(overview.treemaps);
        report.metrics.extend(overview.metrics);
        report.breakdowns.extend(overview.breakdown);
        report.week = overview.week;
        report.attach(overview.sections);
    }

    /// Orders the report, and makes all its text safe to send.
    pub(crate) fn close(mut self, report: &mut Report) {
        report.profile = Some(self.snapshot().home.profile());
        report.consolidate();
        if report.is_empty() {
            return;
        }
        let snapshot = self.snapshot();
        report.origin = Some(Origin {
            time: snapshot.now,
            home: snapshot.is_of_a_home().then(|| shown(&snapshot.home.dir)),
            caveat: self.setup.caveat.map(|words| words()),
        });
        let offers_accept = self.setup.offers_accept;
        let input = self.input(&[]);
        if offers_accept {
            exceptions::offer(input, &mut report.findings);
        }
        let commands = input.shell.take_spelled();
        input.sanitizer.sparing(commands.clone()).report(report);
        report.commands = commands;
    }
}
