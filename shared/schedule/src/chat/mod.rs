//! `/lean`: what the plugin's `weekly-checkup chat` answers.

mod command;
pub(crate) mod owner;
pub(crate) mod plugin;

use crate::channels::{STDOUT, chat_room};
use crate::installed::{Installed, Via};
use crate::own_job::own_jobs;
use anyhow::{Context, Result};
use chrono::TimeDelta;
use command::ChatCommand;
use lean_home::cron::Job;
use lean_report::{Envelope, Reply, Report, TextOptions, diff_for_chat, marked_for_chat};
use lean_runner::{Listing, Session, Setup, collect, guarded, numbered, print};
use lean_snapshot::Snapshot;
use lean_text::t;
use owner::{Admission, OwnerChat, Sender};
use std::process::ExitCode;

/// No table is drawn, so the width is of no account.
const RECEIPT: TextOptions = TextOptions {
    show: false,
    width: 80,
};

/// From the end of a script to the end of its job, in which Hermes delivers what it has printed.
const DELIVERY_TIME: TimeDelta = TimeDelta::minutes(10);

#[derive(clap::Args)]
pub struct ChatMessage {
    #[command(flatten)]
    sender: Sender,
    #[arg(last = true)]
    words: Vec<String>,
}

struct Conversation<'a> {
    setup: &'a Setup,
    session: &'a Session<'a>,
    installed: &'a Installed,
    chat: &'a OwnerChat,
}

/// The chats in which `/lean` works, once the gateway has loaded it.
pub(crate) fn answering_chats<'a>(
    installed: &'a Installed,
    snapshot: &Snapshot,
) -> Vec<&'a OwnerChat> {
    match snapshot.variables.if_readable() {
        Some(variables) if plugin::is_on(snapshot) => owner::standing(installed, variables),
        _ => Vec::new(),
    }
}

/// To anyone but the owner it says nothing, not even that something is wrong.
pub(crate) fn run(message: &ChatMessage, mut setup: Setup) -> ExitCode {
    setup.is_unattended = true;
    setup.is_in_chat = true;
    guarded(&setup.flags, || match answer(message, &setup) {
        Ok(text) if print(&text) => ExitCode::SUCCESS,
        // The plugin then says that it did not work.
        _ => ExitCode::FAILURE,
    })
}

fn answer(message: &ChatMessage, setup: &Setup) -> Result<String> {
    let session = Session::of_the_report(setup)?;
    let Some(installed) = Installed::read(&session.store)? else {
        return Ok(String::new());
    };
    let variables = session.snapshot().variables.get()?;
    let chat = match owner::admit(&message.sender, &installed, variables) {
        Admission::Owner(chat) => chat,
        Admission::OwnerUnknown => {
            let user = session.sanitizer().short(&message.sender.user);
            return Ok(t!("lean-owner-unknown", user));
        }
        Admission::Stranger => return Ok(String::new()),
    };
    let conversation = Conversation {
        setup,
        session: &session,
        installed: &installed,
        chat,
    };
    let outcome = conversation.answer(ChatCommand::of(&message.words));
    Ok(outcome.unwrap_or_else(|error| failure(&session, &error)))
}

impl Conversation<'_> {
    fn answer(&self, command: ChatCommand) -> Result<String> {
        Ok(match command {
            ChatCommand::Report => self.report()?,
            ChatCommand::Item(number) => self.item(number)?,
            ChatCommand::Act(order) => {
                receipt(numbered::act(self.setup, &order, &self.listing()?)?)
            }
            ChatCommand::Undo => receipt(numbered::undo(self.setup)?),
            ChatCommand::Cost => self.cost(),
            ChatCommand::Help => t!("lean-help"),
            ChatCommand::NotUnderstood => {
                format!("{}\n\n{}", t!("lean-not-understood"), t!("lean-help"))
            }
        })
    }

    /// All that is open. As with any run by hand, the next scheduled one still tells its news.
    fn report(&self) -> Result<String> {
        let report = collect(self.setup, &|session, report| {
            session.check(&lean_checks::weekly(), report);
            session.draw(lean_views::SPENT, report);
        });
        let message = report.to_message(&Envelope {
            room: chat_room(&self.chat.target),
            has_markdown: true,
            reply: Reply::InChat {
                needs_restart: false,
            },
        });
        let listing = Listing::of(&message.items, self.setup.flags.all_profiles);
        let mut text = message.text;
        // On a full disk, the report is needed most.
        if let Err(error) = listing.save(&self.session.store, &self.chat.target) {
            text += &failure(self.session, &error);
        }
        Ok(text)
    }

    fn item(&self, number: usize) -> Result<String> {
        let listing = self.listing()?;
        let shown = numbered::listed(&listing, number)?;
        let today = numbered::check_again(self.setup, &listing);
        let item = numbered::todays_item(shown, &today)?;
        Ok(marked_for_chat(&item.in_full(number), &today.commands))
    }

    fn cost(&self) -> String {
        let report = collect(self.setup, &|session, report| {
            session.draw(lean_views::SPENT, report);
        });
        let mut blocks = Vec::from_iter(report.week.as_ref().map(|week| week.line()));
        for breakdown in &report.breakdowns {
            blocks.push(breakdown.lines().join("\n"));
        }
        blocks.extend(report.gap_lines());
        if blocks.is_empty() {
            return t!("nothing-spent");
        }
        marked_for_chat(&blocks.join("\n\n"), &[])
    }

    /// The last report that this chat has seen, whatever was printed elsewhere since.
    fn listing(&self) -> Result<Listing> {
        let store = &self.session.store;
        let direct = Listing::of_channel(store, &self.chat.target)?;
        let mut listing = direct.clone();
        if self.installed.via == Via::Hermes
            && let Some(printed) = Listing::of_channel(store, STDOUT)?
            && direct.is_none_or(|direct| direct.shown_at < printed.shown_at)
        {
            // If that never arrived, it is not known which numbers the user has in mind.
            let jobs = own_jobs(&self.session.snapshot().home)?;
            listing = jobs
                .iter()
                .any(|job| has_delivered(job, &printed))
                .then_some(printed);
        }
        listing.with_context(|| t!("lean-no-listing"))
    }
}

/// `--scheduled` can be run by hand too, and then reaches no chat.
fn has_delivered(job: &Job, printed: &Listing) -> bool {
    job.delivery_error.is_none()
        && job.last_run.is_some_and(|ended| {
            (TimeDelta::zero()..DELIVERY_TIME).contains(&(ended - printed.shown_at))
        })
}

fn receipt(mut report: Report) -> String {
    let diff = std::mem::take(&mut report.diff);
    let text = marked_for_chat(&report.to_text(RECEIPT), &report.commands);
    if diff.is_empty() {
        text
    } else {
        text + &diff_for_chat(&diff)
    }
}

/// It may quote a secret, or name a file.
fn failure(session: &Session, error: &anyhow::Error) -> String {
    let cause = session.sanitizer().line(&format!("{error:#}"));
    marked_for_chat(&t!("not-done", cause), &[])
}
