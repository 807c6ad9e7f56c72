//! Who is told. There is no default that tells nobody.

use anyhow::{Result, bail, ensure};
use lean_checks::Snapshot;
use lean_home::platforms;
use lean_text::{list, t};
use std::io::IsTerminal;

pub const LOCAL: &str = "local";

pub fn choose(snapshot: &Snapshot, given: Option<&str>) -> Result<String> {
    let (variables, notify) = (snapshot.variables()?, &snapshot.policy.notify);
    let chats: Vec<_> = snapshot
        .platforms()?
        .iter()
        .filter(|platform| platforms::is_chat(platform))
        .collect();
    let chosen = match (
        given,
        chats
            .iter()
            .find(|platform| platforms::has_home_channel(platform, variables)),
    ) {
        (Some(given), _) => given.to_owned(),
        (None, Some(platform)) => (*platform).clone(),
        (None, None) if notify.mail.is_some() || notify.webhook.is_some() => LOCAL.to_owned(),
        (None, None) if std::io::stdin().is_terminal() => {
            lean_runner::print(&format!("{} ", t!("ask-target")));
            std::io::stdin()
                .lines()
                .next()
                .transpose()?
                .unwrap_or_default()
        }
        (None, None) => bail!(t!("no-target")),
    };
    let targets: Vec<_> = chosen.split(',').map(str::trim).collect();
    for target in targets.iter().filter(|target| **target != LOCAL) {
        let (platform, chat) = target.split_once(':').unwrap_or((target, ""));
        ensure!(
            chats.iter().any(|used| *used == platform),
            t!(
                "target-not-in-use",
                platform,
                names = list(chats.iter().map(|chat| chat.as_str()).chain([LOCAL]))
            )
        );
        ensure!(
            !chat.is_empty() || platforms::has_home_channel(platform, variables),
            t!("no-home-channel", platform)
        );
    }
    Ok(targets.join(","))
}
