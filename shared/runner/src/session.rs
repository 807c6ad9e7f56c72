//! One home, opened for one run.

use crate::isolation::isolated;
use crate::setup::Setup;
use anyhow::ensure;
use lean_analysis::{Input, MoreNeeds, Shell};
use lean_checks::{Check, exceptions};
use lean_gather::{Gatherer, Measurer, Options};
use lean_home::skills::Host;
use lean_home::{Home, files};
use lean_policy::Policy;
use lean_report::{Report, Sanitizer};
use lean_snapshot::{Need, Snapshot};
use lean_store::Store;
use lean_text::{path as shown, t};
use lean_views::{Picture, View};
use std::cell::OnceCell;

/// In the state folder: where the agent and its programs were last found.
pub(crate) const LAUNCH_FILE: &str = "launch.json";

pub struct Session<'a> {
    pub setup: &'a Setup,
    pub gatherer: Gatherer,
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
        let store = Store {
            dir: paths.dir.clone(),
        };
        let measurer = Measurer {
            store: store.clone(),
            // It is only a hint, and the next baseline writes it anew.
            launch: files::json(&store.dir.join(LAUNCH_FILE))
                .ok()
                .flatten()
                .unwrap_or_default(),
            measuring: setup.measuring,
            policy_is_sound,
            tokenizer: setup.tokenizer,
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
        Self {
            setup,
            gatherer: Gatherer::new(snapshot, options, measurer),
            store,
            shell,
            sanitizer: OnceCell::new(),
        }
    }

    /// With the parts that have been gathered so far.
    pub fn snapshot(&self) -> &Snapshot {
        &self.gatherer.snapshot
    }

    /// The config is always among the parts, since it tells the secrets.
    pub fn gather(&mut self, needs: &[Need]) -> &Snapshot {
        self.gatherer.gather(&[Need::Config]);
        self.gatherer.gather(needs)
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

    /// Knows this home's secrets, once the config has been gathered.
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
    }

    /// Runs each check apart from the others' failures, then applies the policy's exceptions.
    pub fn check(&mut self, checks: &[Check], report: &mut Report) {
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
        exceptions::apply(self.input(&[]), &examined, &mut report.findings);
    }

    /// Adds the full picture, if the output has room for it.
    pub fn draw(&mut self, views: &[View], report: &mut Report) {
        if !self.shows_all() {
            return;
        }
        let mut picture = Picture::default();
        for view in views {
            isolated(view.family, report, |_| {
                (view.draw)(self.full_input(view.needs, view.more_needs), &mut picture)
            });
        }
        report.tables.extend(picture.tables);
        report.trends.extend(picture.trends);
        report.treemaps.extend(picture.treemaps);
        report.metrics.extend(picture.metrics);
        report.attach(picture.sections);
    }

    /// Orders the report, and makes all its text safe to send.
    pub(crate) fn close(mut self, report: &mut Report) {
        report.profile = Some(self.snapshot().home.profile());
        report.consolidate();
        if report.is_empty() {
            return;
        }
        let offers_accept = self.setup.offers_accept;
        let input = self.input(&[]);
        if offers_accept {
            exceptions::offer(input, &mut report.findings);
        }
        input
            .sanitizer
            .sparing(input.shell.take_spelled())
            .report(report);
    }
}
