//! The one message of a `chat` that has `-q` or `--audio`.

use crate::console::Console;
use crate::home::AgentHome;
use crate::speech::hearing;
use anyhow::{Result, ensure};
use lean_home::files;
use lean_text::t;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;
use std::io::Read;
use std::path::Path;

/// Far more than any model's window takes.
const MAX_PIPED_BYTES: u64 = 16 << 20;
/// A pipe that stays silent for longer may be one that nobody will close.
const PATIENCE: Timespec = Timespec {
    tv_sec: 2,
    tv_nsec: 0,
};

/// The query, what the voice note says and what is piped in, in that order.
pub(super) async fn message(
    home: &AgentHome,
    query: Option<&str>,
    audio: Option<&Path>,
    console: &Console,
) -> Result<String> {
    let mut parts = Vec::new();
    if let Some(query) = query
        && query != "-"
    {
        parts.push(query.to_owned());
    }
    if let Some(note) = audio {
        let heard = hearing::hear(home, note, console).await?;
        console.note(&t!("heard", text = &heard));
        parts.push(heard);
    }
    if query == Some("-") || (query.is_some() && is_piped()) {
        parts.push(piped_text(console)?);
    }
    parts.retain(|part| !part.trim().is_empty());
    ensure!(!parts.is_empty(), t!("message-empty"));
    Ok(parts.join("\n\n"))
}

/// A socket does not count: some programs hand one to each child, and never close it.
fn is_piped() -> bool {
    rustix::fs::fstat(std::io::stdin()).is_ok_and(|status| {
        let kind = FileType::from_raw_mode(status.st_mode);
        matches!(kind, FileType::Fifo | FileType::RegularFile)
    })
}

fn piped_text(console: &Console) -> Result<String> {
    let stdin = std::io::stdin();
    if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&PATIENCE)) == Ok(0) {
        console.note(&t!("waiting-for-input"));
    }
    let mut bytes = Vec::new();
    stdin.take(MAX_PIPED_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_PIPED_BYTES,
        t!("message-too-long")
    );
    let text = files::decode(&bytes);
    // A log may have a stray byte. With more, the model would get another encoding as noise.
    let unreadable = text.matches(char::REPLACEMENT_CHARACTER).count();
    let is_text = !text.contains('\0') && unreadable * 20 <= text.chars().count();
    ensure!(is_text, t!("input-not-text"));
    Ok(text.into_owned())
}
