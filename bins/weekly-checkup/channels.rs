//! The ways by which a message leaves, besides stdout.

use crate::install::Installed;
use anyhow::{Result, ensure};
use lean_checks::policy::notify::{Mail, Webhook};
use lean_notify::{Beat, Notifier};
use lean_report::{Finding, Message, Report, Room, Severity};
use lean_runner::Session;
use lean_text::t;

pub enum Channel<'a> {
    Mail(&'a Mail),
    Webhook(&'a Webhook),
    /// A target of `hermes send`, for a schedule that is not Hermes's own.
    Chat(String),
}

/// One message of the narrowest target, less what Hermes puts around it and its escapes.
pub fn chat_room(targets: &str) -> Room {
    let most = |target: &str| match target.split(':').next().unwrap_or("").trim() {
        "sms" => 1300,
        "telegram" | "slack" | "matrix" | "signal" | "feishu" | "dingtalk" | "email"
        | "mattermost" | "local" => 3200,
        _ => 1700,
    };
    Room::Characters(targets.split(',').map(most).min().unwrap_or(1700))
}

fn notifier(session: &Session) -> Result<Notifier<'_>> {
    Ok(Notifier {
        policy: &session.snapshot.policy.notify,
        variables: session.snapshot.variables()?,
    })
}

pub fn heartbeat(session: &Session, beat: Beat) -> Result<()> {
    session
        .snapshot
        .policy
        .notify
        .heartbeat
        .iter()
        .try_for_each(|url| notifier(session)?.heartbeat(url, beat))
}

pub fn failure(session: &Session, channel: &str, error: &anyhow::Error) -> String {
    session
        .snapshot
        .sanitizer()
        .short(&format!("{channel}: {error:#}"))
}

impl<'a> Channel<'a> {
    pub fn all(session: &'a Session, installed: Option<&Installed>) -> Vec<Self> {
        let notify = &session.snapshot.policy.notify;
        let chats = installed
            .into_iter()
            .flat_map(Installed::own_targets)
            .map(Self::Chat);
        notify
            .mail
            .iter()
            .map(Self::Mail)
            .chain(notify.webhook.iter().map(Self::Webhook))
            .chain(chats)
            .collect()
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Mail(_) => "mail",
            Self::Webhook(_) => "webhook",
            Self::Chat(target) => target,
        }
    }

    pub fn room(&self) -> Room {
        match self {
            Self::Mail(_) => Room::Characters(50_000),
            Self::Webhook(webhook) => {
                Room::Bytes(webhook.max_size.map_or(2000, |size| size.0 as usize))
            }
            Self::Chat(target) => chat_room(target),
        }
    }

    pub fn send(
        &self,
        session: &Session,
        report: &Report,
        message: &Message,
        footer: &str,
    ) -> Result<()> {
        match self {
            Self::Mail(mail) => notifier(session)?.mail(
                mail,
                &message.title,
                &message.text,
                &report.to_mail(&message.title, footer),
            ),
            Self::Webhook(webhook) => {
                notifier(session)?.webhook(webhook, &message.title, &message.text)
            }
            Self::Chat(target) => session
                .hermes(&["send", "--to", target, "--file", "-"], &message.text)
                .map(drop),
        }
    }
}

/// `--test-delivery`.
pub fn test(session: &Session, report: &mut Report) -> Result<()> {
    let installed = Installed::read(&session.store)?.map(Installed::sent_by_ourselves);
    let (channels, has_heartbeat) = (
        Channel::all(session, installed.as_ref()),
        session.snapshot.policy.notify.heartbeat.is_some(),
    );
    ensure!(!channels.is_empty() || has_heartbeat, t!("no-channel"));
    let mut sample = Report::default();
    sample.add(Finding::new(
        "delivery/sample",
        Severity::Warning,
        "sample",
        t!("sample"),
    ));
    let sent = channels.iter().filter_map(|channel| {
        Some((
            channel.name(),
            channel.send(
                session,
                &sample,
                &sample.to_message(channel.room(), "")?,
                "",
            ),
        ))
    });
    for (name, outcome) in
        sent.chain(has_heartbeat.then(|| ("heartbeat", heartbeat(session, Beat::Success))))
    {
        match outcome {
            Ok(()) => report.actions.push(t!("sample-sent", name)),
            Err(error) => report.gap("delivery", failure(session, name, &error)),
        }
    }
    Ok(())
}
