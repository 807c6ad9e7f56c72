//! Which log messages are worth following, and who looks after a large log.

use lean_snapshot::{Class, Digest, Group, Level, LogKind, OversizedLog, Snapshot};

pub const SIZE_RULE: &str = "logs/size";

const BAD_WORDS: [&str; 6] = ["error", "failed", "failure", "fatal", "panic", "exception"];

/// The warnings and errors that the catalogue does not know.
pub fn unknown_problems<'a>(snapshot: &Snapshot, digest: &'a Digest) -> Vec<&'a Group> {
    let mut groups = Vec::new();
    for group in &digest.groups {
        if group.class != Class::Unknown || group.is_overflow {
            continue;
        }
        // Many programs, and syslog, write no level. In a home, such lines are diagnostics that
        // come with every start.
        let is_judged_by_words = group.level == Level::None && !snapshot.is_of_a_home();
        if group.level >= Level::Warning || is_judged_by_words && sounds_bad(&group.template) {
            groups.push(group);
        }
    }
    groups
}

fn sounds_bad(template: &str) -> bool {
    let text = template.to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| BAD_WORDS.contains(&word)) || text.contains("失败")
}

/// What the baseline keeps of a group.
pub fn stored_digests(group: &Group) -> impl Iterator<Item = String> {
    group.digests.iter().map(|digest| format!("{digest:016x}"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeper {
    Nobody,
    /// Hermes rotates it, at a size that its config sets.
    Hermes,
    /// It is an old part of a log that something rotates.
    Rotated,
    /// It is no text log, or it is also another file through a link.
    Unknown,
}

pub fn keeper(snapshot: &Snapshot, log: &OversizedLog) -> Keeper {
    // A file far past the size at which Hermes rotates it shows that the rotation does not work.
    if log.name == "agent.log"
        && let Some(settings) = snapshot.settings.if_readable()
        && let Some(mebibytes) = settings.at(&["logging", "max_size_mb"]).count()
        && log.bytes >> 20 <= mebibytes
    {
        return Keeper::Hermes;
    }
    match log.kind {
        LogKind::Text => Keeper::Nobody,
        LogKind::Rotated => Keeper::Rotated,
        LogKind::Other => Keeper::Unknown,
    }
}
