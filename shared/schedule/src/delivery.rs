//! Tells each channel its news, and remembers what got through.

use crate::channels::{self, Channel, HEARTBEAT, STDOUT, failure};
use crate::delivery_state::{ChannelState, DeliveryState};
use crate::installed::{Installed, Via};
use crate::own_job::own_jobs;
use crate::replies::Replies;
use crate::reports;
use anyhow::Result;
use lean_home::cron::Job;
use lean_notify::Beat;
use lean_report::{Report, Status};
use lean_runner::{Format, Listing, Session, exit_code, isolated, print, remember_numbers, render};
use lean_text::{path as shown, t};
use std::process::ExitCode;

struct Courier<'a> {
    session: &'a Session<'a>,
    state: DeliveryState,
    replies: Replies,
    /// The line that names the saved report. It is saved when the first channel has news.
    footer: Option<String>,
}

pub(crate) fn deliver(mut session: Session, mut report: Report) -> ExitCode {
    let replies = Replies::of(&mut session);
    let session = &session;
    let flags = &session.setup.flags;
    // A state folder that cannot be written has been reported with the history, and the news must
    // still go out.
    let _lock = session.store.lock();
    let mut courier = Courier {
        session,
        state: DeliveryState::default(),
        replies,
        footer: None,
    };
    let is_state_sound = isolated("memory", &mut report, |_| {
        courier.state = DeliveryState::read(&session.store)?;
        Ok(())
    });
    // The checks report jobs that cannot be read.
    let job = own_jobs(&session.snapshot().home)
        .unwrap_or_default()
        .into_iter()
        .next();
    let was_last_unheard = courier.forget_unheard(job.as_ref());
    courier.tell_channels(&mut report);

    let has_failed = report.status() == Status::Incomplete || was_last_unheard;
    if let Err(error) = channels::heartbeat(
        session,
        if has_failed {
            Beat::Failure
        } else {
            Beat::Success
        },
    ) {
        report.gap("delivery", failure(session, HEARTBEAT, &error));
    }

    let status = report.status();
    let mut is_printed = if flags.shows_all() {
        // A folder that cannot be written is reported with the state.
        let _ = remember_numbers(session.setup, &report);
        print(&render(flags, report))
    } else {
        courier.tell_stdout(job, &mut report)
    };
    if is_state_sound
        && let Err(error) = courier.state.save(&session.store)
        && flags.format() == Format::Text
    {
        is_printed = false;
        if status != Status::Incomplete {
            print(&format!("{error:#}\n"));
        }
    }
    exit_code(flags, status, is_printed)
}

impl Courier<'_> {
    /// Whether Hermes failed to pass on what the last run printed. That is then news again.
    fn forget_unheard(&mut self, job: Option<&Job>) -> bool {
        let Some(before) = self.state.before_last.take() else {
            return false;
        };
        let has_failed = job.is_some_and(|job| job.delivery_error.is_some() || job.has_failed);
        if has_failed {
            self.state.channels.insert(STDOUT.to_owned(), before);
        }
        has_failed
    }

    fn tell_channels(&mut self, report: &mut Report) {
        let session = self.session;
        let mut chats = Vec::new();
        match Installed::read(&session.store) {
            // Hermes's own scheduler delivers what is printed.
            Ok(Some(installed)) if installed.via != Via::Hermes => chats = installed.chats(),
            Ok(_) => {}
            Err(error) => report.gap("schedule", format!("{error:#}")),
        }
        let mut failures = Vec::new();
        for channel in Channel::all(&session.snapshot().policy.notify, chats) {
            if let Err(error) = self.tell(&channel, report) {
                failures.push(t!(
                    "tried-again",
                    cause = failure(session, channel.name(), &error)
                ));
            }
        }
        // Only now, so that every channel gets the same report.
        for cause in failures {
            report.gap("delivery", cause);
        }
    }

    /// Whether the text got out.
    fn tell_stdout(&mut self, job: Option<Job>, report: &mut Report) -> bool {
        let targets = job.and_then(|job| job.deliver).unwrap_or_default();
        let Ok(before) = self.tell(&Channel::Stdout { targets }, report) else {
            return false;
        };
        self.state.before_last = before;
        true
    }

    /// If there was news, gives what the channel knew before.
    fn tell(&mut self, channel: &Channel, report: &mut Report) -> Result<Option<ChannelState>> {
        let now = self.session.snapshot().now;
        let known = self
            .state
            .channels
            .entry(channel.name().to_owned())
            .or_default();
        known.mark(report, now);
        if !report.has_news() {
            known.update(report, &[], now);
            return Ok(None);
        }
        let store = &self.session.store;
        let footer = self
            .footer
            .get_or_insert_with(|| match reports::save(store, report, now) {
                Ok(path) => t!("full-report", path = shown(path)),
                Err(error) => format!("{error:#}"),
            });
        let message = report.to_message(&self.replies.envelope(channel, footer));
        channel.send(self.session, report, &message, footer)?;
        let before = known.clone();
        known.update(report, &message.named, now);
        // A folder that cannot be written is reported with the state.
        let _ = Listing::of(&message.items, self.session.setup.flags.all_profiles)
            .save(store, channel.name());
        Ok(Some(before))
    }
}
