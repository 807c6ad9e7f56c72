//! The ways by which a message leaves.

use crate::installed::{Installed, LOCAL};
use anyhow::{Result, ensure};
use lean_notify::{Beat, Notifier};
use lean_policy::Size;
use lean_policy::notify::{Mail, Notify, Webhook};
use lean_report::{Envelope, Finding, Message, Reply, Report, Severity, SizeLimit};
use lean_runner::{Session, print};
use lean_text::t;

pub(crate) const STDOUT: &str = "stdout";
pub(crate) const HEARTBEAT: &str = "heartbeat";

const MAIL_CHARACTERS: usize = 50_000;
const WEBHOOK_BYTES: u64 = 2000;

pub(crate) enum Channel<'a> {
    Mail(&'a Mail),
    Webhook(&'a Webhook),
    /// A target of `hermes send`, for a schedule that is not Hermes's own.
    Chat(String),
    /// Hermes's scheduler passes it on to these targets.
    Stdout {
        targets: String,
    },
}

impl<'a> Channel<'a> {
    /// Those of the policy, and these chats.
    pub fn all(notify: &'a Notify, chats: Vec<String>) -> Vec<Self> {
        let mut channels = Vec::new();
        channels.extend(notify.mail.as_ref().map(Self::Mail));
        channels.extend(notify.webhook.as_ref().map(Self::Webhook));
        channels.extend(chats.into_iter().map(Self::Chat));
        channels
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Mail(_) => "mail",
            Self::Webhook(_) => "webhook",
            Self::Chat(target) => target,
            Self::Stdout { .. } => STDOUT,
        }
    }

    pub fn size_limit(&self) -> SizeLimit {
        match self {
            Self::Mail(_) => SizeLimit::Characters(MAIL_CHARACTERS),
            Self::Webhook(webhook) => {
                SizeLimit::Bytes(webhook.max_size.map_or(WEBHOOK_BYTES, Size::bytes) as usize)
            }
            Self::Chat(targets) | Self::Stdout { targets } => chat_room(targets),
        }
    }

    /// The targets of Hermes's that it ends in.
    pub fn targets(&self) -> Vec<&str> {
        match self {
            Self::Mail(_) | Self::Webhook(_) => Vec::new(),
            Self::Chat(targets) | Self::Stdout { targets } => targets
                .split(',')
                .filter(|target| !["", LOCAL].contains(target))
                .collect(),
        }
    }

    pub fn send(
        &self,
        session: &Session,
        report: &Report,
        message: &Message,
        footer: &str,
    ) -> Result<()> {
        let Message { title, text, .. } = message;
        match self {
            Self::Mail(mail) => {
                notifier(session)?.mail(mail, title, text, &report.to_mail(title, footer))?
            }
            Self::Webhook(webhook) => notifier(session)?.webhook(webhook, title, text)?,
            Self::Chat(target) => {
                session.run_hermes(&["send", "--to", target, "--file", "-"], text)?;
            }
            Self::Stdout { .. } => ensure!(print(text), STDOUT),
        }
        Ok(())
    }
}

/// That of the narrowest among these targets, which have commas between them.
pub(crate) fn chat_room(targets: &str) -> SizeLimit {
    let narrowest = targets.split(',').map(chat_characters).min();
    SizeLimit::Characters(narrowest.expect("a split has at least one part"))
}

/// One message of the target's platform, less what Hermes puts around it and its escapes.
fn chat_characters(target: &str) -> usize {
    let (platform, _chat) = target.split_once(':').unwrap_or((target, ""));
    match platform.trim() {
        "sms" => 1300,
        "telegram" | "slack" | "matrix" | "signal" | "feishu" | "dingtalk" | "email"
        | "mattermost" | "local" => 3200,
        _ => 1700,
    }
}

fn notifier<'a>(session: &'a Session) -> Result<Notifier<'a>> {
    let snapshot = session.snapshot();
    Ok(Notifier {
        policy: &snapshot.policy.notify,
        variables: snapshot.variables.get()?,
    })
}

pub(crate) fn heartbeat(session: &Session, beat: Beat) -> Result<()> {
    match &session.snapshot().policy.notify.heartbeat {
        Some(url) => notifier(session)?.heartbeat(url, beat),
        None => Ok(()),
    }
}

/// A server's answer may quote a secret.
pub(crate) fn failure(session: &Session, channel: &str, error: &anyhow::Error) -> String {
    session.sanitizer().short(&format!("{channel}: {error:#}"))
}

/// `--test-delivery`. No scheduler carries the sample, so it goes to each chat directly.
pub(crate) fn send_samples(session: &Session, report: &mut Report) -> Result<()> {
    let notify = &session.snapshot().policy.notify;
    let chats = Installed::read(&session.store)?
        .as_ref()
        .map(Installed::chats)
        .unwrap_or_default();
    let channels = Channel::all(notify, chats);
    ensure!(
        !channels.is_empty() || notify.heartbeat.is_some(),
        t!("no-channel")
    );
    let mut sample = Report::default();
    sample.add(Finding::new(
        "delivery/sample",
        Severity::Warning,
        "sample",
        t!("sample"),
    ));
    let mut outcomes = Vec::new();
    for channel in &channels {
        let message = sample.to_message(&Envelope {
            room: channel.size_limit(),
            has_markdown: false,
            reply: Reply::Impossible,
        });
        outcomes.push((channel.name(), channel.send(session, &sample, &message, "")));
    }
    if notify.heartbeat.is_some() {
        outcomes.push((HEARTBEAT, heartbeat(session, Beat::Success)));
    }
    for (name, outcome) in outcomes {
        match outcome {
            Ok(()) => report.actions.push(t!("sample-sent", name)),
            Err(error) => report.gap("delivery", failure(session, name, &error)),
        }
    }
    Ok(())
}
