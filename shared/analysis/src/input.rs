//! What a check, a view or a repair is given.

use crate::shell::{Shell, Tool};
use anyhow::Result;
use lean_report::Sanitizer;
use lean_snapshot::dialect::{Dialect, Origin};
use lean_snapshot::{Need, Resolver, Settings, Snapshot};
use lean_text::t;

/// Names the parts that are worth their cost only if those already gathered show something.
pub type MoreNeeds = fn(&Input) -> Result<Vec<Need>>;

pub fn no_more_needs(_: &Input) -> Result<Vec<Need>> {
    Ok(Vec::new())
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub snapshot: &'a Snapshot,
    pub shell: &'a Shell,
    pub sanitizer: &'a Sanitizer,
    /// Somebody will see the notes.
    pub shows_notes: bool,
    /// The place among the snapshot's dialects of the one that is assumed. The likeliest is 0.
    pub assumed_dialect: usize,
}

impl<'a> Input<'a> {
    fn dialects(&self) -> &'a [Dialect] {
        self.snapshot
            .dialects
            .get()
            .expect("the dialects are never unreadable")
    }

    /// # Panics
    /// Unless [`Need::Measurement`] was declared. So does all else here that depends on the
    /// dialect.
    pub fn dialect(&self) -> &'a Dialect {
        &self.dialects()[self.assumed_dialect]
    }

    /// This input once for each release that the home's Hermes may be, the likeliest first.
    pub fn each_dialect(self) -> impl Iterator<Item = Self> {
        (0..self.dialects().len()).map(move |assumed_dialect| Self {
            assumed_dialect,
            ..self
        })
    }

    pub fn is_dialect_certain(&self) -> bool {
        self.dialects().len() == 1
    }

    /// The tables are the installed Hermes's, with its plugins, so a name that they lack means
    /// nothing to it.
    pub fn is_dialect_asked(&self) -> bool {
        self.dialect().origin == Origin::Asked
    }

    /// Resolves the config on disk.
    pub fn resolver(&self) -> Result<Resolver<'a>> {
        self.resolver_for(self.snapshot.settings.get()?)
    }

    pub fn resolver_for(&self, settings: &'a Settings) -> Result<Resolver<'a>> {
        Ok(Resolver::new(
            self.dialect(),
            settings,
            self.snapshot.variables.get()?,
        ))
    }

    /// The shell notes each command that it spells, so that masking leaves it whole.
    pub fn command(&self, tool: Tool, arguments: &[&str]) -> String {
        self.shell.command(tool, arguments)
    }

    /// For the same files as this run.
    pub fn command_on_inputs(&self, tool: Tool, arguments: &[&str]) -> String {
        let inputs: Vec<_> = self.snapshot.inputs.iter().map(lean_text::path).collect();
        let mut words: Vec<_> = inputs.iter().map(String::as_str).collect();
        words.extend(arguments);
        self.command(tool, &words)
    }

    /// A command of Hermes's own, for the same home.
    pub fn hermes_command(&self, arguments: &[&str]) -> String {
        let launcher = self.snapshot.launcher.if_readable().map(Vec::as_slice);
        self.shell
            .hermes_command(&self.snapshot.home.dir, launcher, arguments)
    }

    /// For a gateway that does not run, and so hears no chat.
    pub fn start_advice(&self) -> String {
        t!(
            "start-advice",
            command = self.hermes_command(&["gateway", "restart"])
        )
    }

    /// Hermes refuses the command if the agent is asked to run it, so the chat has a way of its own.
    pub fn restart_advice(&self) -> String {
        t!(
            "restart-advice",
            command = self.hermes_command(&["gateway", "restart"])
        )
    }

    /// For what other programs wrote, which may have a secret that is neither known nor labelled.
    pub fn mask_foreign(&self, text: &str) -> String {
        self.sanitizer.secrets().mask_foreign(text)
    }

    /// Work that gives only notes can be skipped, unless an exception has to be held against them.
    pub fn wants_notes(&self, rules: &[&str]) -> bool {
        let exceptions = &self.snapshot.policy.accept;
        self.shows_notes
            || exceptions
                .iter()
                .any(|accept| rules.contains(&accept.rule.as_str()))
    }

    /// Whether the policy has an exception for this finding today.
    pub fn accepts(&self, rule: &str, subject: &str) -> bool {
        self.snapshot.policy.accept.iter().any(|accept| {
            accept.rule == rule
                && self.is_subject(&accept.subject, subject)
                && accept.holds_at(self.snapshot.now)
        })
    }

    /// The user types a subject as the report showed it.
    pub fn is_subject(&self, typed: &str, subject: &str) -> bool {
        typed == subject || typed == self.sanitizer.short(subject)
    }

    pub fn days_of_history(&self) -> Result<i64> {
        let Some(since) = self.snapshot.usage.get()?.since else {
            return Ok(0);
        };
        Ok((self.snapshot.now - since).num_days().max(0))
    }

    /// Whether "no use was seen" can be taken for "unused".
    pub fn has_long_history(&self) -> Result<bool> {
        let limits = &self.snapshot.policy.idle;
        let conversations = self.snapshot.usage.get()?.conversations;
        Ok(self.days_of_history()? >= limits.min_days.into()
            && conversations >= limits.min_sessions)
    }
}
