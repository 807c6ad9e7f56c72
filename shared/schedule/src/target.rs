//! Who is told. There is no default that tells nobody.

use crate::installed::LOCAL;
use anyhow::{Result, bail, ensure};
use lean_home::platform_use::home_channel;
use lean_home::platforms::is_chat;
use lean_snapshot::{Snapshot, Variables};
use lean_text::{list, t};
use std::io::IsTerminal;

/// The targets, with commas between them.
pub(crate) fn choose(snapshot: &Snapshot, given: Option<&str>) -> Result<String> {
    let variables = snapshot.variables.get()?;
    let mut chats: Vec<&str> = snapshot
        .platforms
        .get()?
        .iter()
        .map(String::as_str)
        .collect();
    chats.retain(|platform| is_chat(platform));
    let chosen = match given {
        Some(given) => given.to_owned(),
        None => default_target(snapshot, &chats, variables)?,
    };
    let targets: Vec<_> = chosen.split(',').map(str::trim).collect();
    for target in &targets {
        if *target == LOCAL {
            continue;
        }
        let (platform, chat) = target.split_once(':').unwrap_or((target, ""));
        ensure!(
            chats.contains(&platform),
            t!(
                "target-not-in-use",
                platform,
                names = list(chats.iter().chain(&[LOCAL]))
            )
        );
        ensure!(
            !chat.is_empty() || home_channel(platform, variables).is_some(),
            t!("no-home-channel", platform)
        );
    }
    Ok(targets.join(","))
}

fn default_target(snapshot: &Snapshot, chats: &[&str], variables: &Variables) -> Result<String> {
    if let Some(platform) = chats
        .iter()
        .find(|platform| home_channel(platform, variables).is_some())
    {
        return Ok((*platform).to_owned());
    }
    let notify = &snapshot.policy.notify;
    if notify.mail.is_some() || notify.webhook.is_some() {
        return Ok(LOCAL.to_owned());
    }
    if !std::io::stdin().is_terminal() {
        bail!(t!("no-target"));
    }
    lean_runner::print(&format!("{} ", t!("ask-target")));
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(answer)
}
