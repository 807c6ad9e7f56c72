//! Whom `/lean` answers: the owner, in a chat that gets the report.

use crate::installed::{Installed, LOCAL};
use lean_home::platform_use::home_channel;
use lean_snapshot::Variables;
use serde::{Deserialize, Serialize};

/// A chat as it was when `install` ran. Any allowed user can move the home channel with
/// `/sethome`, and must not become the owner by that.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct OwnerChat {
    /// As `--deliver` has it.
    pub target: String,
    pub platform: String,
    /// It may end with a thread, behind a colon.
    pub chat: String,
    /// The one user that the platform lets in, if there is just one.
    pub only_user: Option<String>,
}

/// Who wrote, as the gateway says.
#[derive(clap::Args)]
pub struct Sender {
    #[arg(long)]
    platform: String,
    #[arg(long)]
    chat: String,
    /// `dm` for a chat of two
    #[arg(long)]
    chat_type: String,
    #[arg(long)]
    pub(super) user: String,
}

pub(super) enum Admission<'a> {
    Owner(&'a OwnerChat),
    /// The report's chat is a group, and nobody in it is known as the owner.
    OwnerUnknown,
    Stranger,
}

impl OwnerChat {
    /// `None` for a target that is no chat, or is given by a name that anyone could take.
    pub fn of(target: &str, variables: &Variables) -> Option<Self> {
        let (platform, chat) = match target.split_once(':') {
            Some((platform, chat)) => (platform, chat.to_owned()),
            None if target == LOCAL => return None,
            None => (target, home_channel(target, variables)?),
        };
        if chat.starts_with('#') {
            return None;
        }
        let allowed = variables.get(&format!("{}_ALLOWED_USERS", platform.to_uppercase()));
        Some(Self {
            target: target.to_owned(),
            platform: platform.to_owned(),
            chat: chat.trim().to_owned(),
            only_user: allowed
                .map(|users| users.trim().to_owned())
                .filter(|users| !users.contains([',', '*'])),
        })
    }

    fn has(&self, sender: &Sender) -> bool {
        let rest = self.chat.strip_prefix(&sender.chat);
        self.platform == sender.platform
            && rest.is_some_and(|thread| thread.is_empty() || thread.starts_with(':'))
    }
}

impl Sender {
    fn is_alone(&self) -> bool {
        // Hermes calls Slack's group messages `dm` too. Only those of two have such an id.
        self.chat_type == "dm" && (self.platform != "slack" || self.chat.starts_with('D'))
    }
}

/// Those of the chats of `install` that still get the report.
pub(crate) fn standing<'a>(installed: &'a Installed, variables: &Variables) -> Vec<&'a OwnerChat> {
    let mut chats = Vec::from_iter(&installed.owner_chats);
    chats.retain(|then| {
        OwnerChat::of(&then.target, variables).is_some_and(|now| now.chat == then.chat)
    });
    chats
}

pub(super) fn admit<'a>(
    sender: &Sender,
    installed: &'a Installed,
    variables: &Variables,
) -> Admission<'a> {
    let chats = standing(installed, variables);
    let Some(chat) = chats.into_iter().find(|chat| chat.has(sender)) else {
        return Admission::Stranger;
    };
    let is_owner = if sender.is_alone() {
        true
    } else if !installed.owners.is_empty() {
        installed.owners.contains(&sender.user)
    } else if let Some(only_user) = &chat.only_user {
        *only_user == sender.user
    } else {
        return Admission::OwnerUnknown;
    };
    if is_owner {
        Admission::Owner(chat)
    } else {
        Admission::Stranger
    }
}
