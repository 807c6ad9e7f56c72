//! How the reader of each channel can act on a message.

use crate::channels::Channel;
use crate::chat::{answering_chats, plugin};
use crate::installed::Installed;
use lean_analysis::{Shell, Tool};
use lean_report::{Envelope, Reply};
use lean_runner::Session;
use lean_snapshot::Need;

pub(crate) struct Replies {
    /// Those in which `/lean` answers.
    targets: Vec<String>,
    needs_restart: bool,
    fix_command: String,
    keep_command: String,
}

impl Replies {
    pub fn of(session: &mut Session) -> Self {
        // Delivery reports an install.json that cannot be read.
        let installed = Installed::read(&session.store).ok().flatten();
        let input = session.input(&[Need::GatewayState]);
        let mut targets = Vec::new();
        if let Some(installed) = &installed {
            for chat in answering_chats(installed, input.snapshot) {
                targets.push(chat.target.clone());
            }
        }
        Self {
            targets,
            needs_restart: plugin::needs_restart(input.snapshot),
            fix_command: input.command(Tool::WeeklyCheckup, &["fix"]),
            keep_command: input.command(Tool::WeeklyCheckup, &["keep"]),
        }
    }

    pub fn envelope(&self, channel: &Channel, full_report: &str) -> Envelope {
        let targets = channel.targets();
        let has_command = self
            .targets
            .iter()
            .any(|own| targets.contains(&own.as_str()));
        let reply = if has_command {
            Reply::InChat {
                needs_restart: self.needs_restart,
            }
        } else {
            // Each channel has numbers of its own, since each has its own news.
            let told = Shell::join(["--told", channel.name()]);
            Reply::AtShell {
                fix: format!("{} {told}", self.fix_command),
                keep: format!("{} {told}", self.keep_command),
                full_report: full_report.to_owned(),
            }
        };
        Envelope {
            room: channel.size_limit(),
            // Hermes turns it into each platform's own markup.
            has_markdown: !targets.is_empty(),
            reply,
        }
    }
}
