//! `/lean`: what the plugin's `weekly-checkup chat` answers.

pub(crate) mod owner;
pub(crate) mod plugin;
mod wish;

use crate::channels::{STDOUT, chat_room};
use crate::installed::{Installed, Via};
use crate::own_job::own_jobs;
use anyhow::{Context, Result, ensure};
use lean_report::{Envelope, Reply, Report, TextOptions, diff_for_chat, marked_for_chat};
use lean_runner::{Listing, Session, Setup, collect, guarded, numbered, print};
use lean_snapshot::Snapshot;
use lean_text::t;
use owner::{Admission, OwnerChat, Sender};
use std::process::ExitCode;
use wish::Wish;

/// No table is drawn, so the width is of no account.
const RECEIPT: TextOptions = TextOptions {
    show: false,
    width: 80,
};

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
    let outcome = conversation.grant(Wish::of(&message.words));
    Ok(outcome.unwrap_or_else(|error| failure(&session, &error)))
}

impl Conversation<'_> {
    fn grant(&self, wish: Wish) -> Result<String> {
        Ok(match wish {
            Wish::Report => self.report()?,
            Wish::Item(number) => self.item(number)?,
            Wish::Act(order) => receipt(numbered::act(self.setup, &order, &self.listing()?)),
            Wish::Undo => receipt(numbered::undo(self.setup)),
            Wish::Cost => self.cost(),
            Wish::Help => t!("lean-help"),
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
        if self.installed.via == Via::Hermes
            && let Some(printed) = Listing::of_channel(store, STDOUT)?
            && direct
                .as_ref()
                .is_none_or(|direct| direct.shown_at < printed.shown_at)
        {
            // If it never arrived, the user's numbers are those of an older message.
            let jobs = own_jobs(&self.session.snapshot().home)?;
            ensure!(
                jobs.iter().all(|job| job.delivery_error.is_none()),
                t!("lean-no-listing")
            );
            return Ok(printed);
        }
        direct.with_context(|| t!("lean-no-listing"))
    }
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
