//! Which logs a run reads, and how much of each.

use crate::progress;
use anyhow::{Result, anyhow};
use chrono::TimeDelta;
use lean_home::secrets::Secrets;
use lean_home::{Home, Time, files, owner};
use lean_logs::{Catalogue, Clock, MOST_READ, Reading, Records, Source, log_files};
use lean_snapshot::{Logs, McpEvent, Snapshot};
use lean_text::{path as shown, t};
use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Each is open, with a buffer, for the whole pass.
const MOST_FILES: usize = 200;
/// How much of mcp-stderr.log is searched for the cause of a failure.
const MCP_TAIL: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct LogOptions {
    /// Instead of the policy's window. Named files are read whole without it.
    pub since: Option<TimeDelta>,
    pub with_lines: bool,
}

impl LogOptions {
    pub(crate) fn start_of_window(&self, snapshot: &Snapshot) -> Option<Time> {
        match self.since {
            Some(span) => Some(snapshot.now - span),
            None if snapshot.is_of_a_home() => {
                Some(snapshot.now - snapshot.policy.logs.window.span())
            }
            None => None,
        }
    }
}

/// One file that cannot be read does not hide the others.
pub(crate) fn read(
    snapshot: &Snapshot,
    secrets: &Secrets,
    options: &LogOptions,
    since: Option<Time>,
) -> Result<Logs> {
    let opened = if snapshot.is_of_a_home() {
        open_in_home(&snapshot.home, since)?
    } else {
        open_named(&snapshot.inputs)
    };
    let mut sources = Vec::new();
    let mut unreadable = Vec::new();
    for source in opened {
        match source {
            Ok(source) => sources.push(source),
            Err(error) => unreadable.push(format!("{error:#}")),
        }
    }
    let mut logs = digest(snapshot, secrets, sources, since, options.with_lines);
    logs.digest.unreadable.extend(unreadable);
    Ok(logs)
}

pub(crate) fn digest(
    snapshot: &Snapshot,
    secrets: &Secrets,
    sources: Vec<Source>,
    since: Option<Time>,
    with_lines: bool,
) -> Logs {
    let catalogue = Catalogue::with(&snapshot.policy.logs.catalogue);
    let mask = |text: &str| secrets.mask_foreign(text);
    let reading = Reading {
        catalogue: &catalogue,
        mask: &mask,
        now: snapshot.now,
        since,
        with_lines,
    };
    Logs {
        digest: reading.digest(sources),
        catalogue: catalogue.entries,
    }
}

fn open_named(paths: &[PathBuf]) -> Vec<Result<Source<'static>>> {
    let bar = progress::bytes();
    let mut sources = Vec::new();
    for path in paths {
        sources.push(files::open_named(path).and_then(|(file, size)| {
            bar.inc_length(size);
            Source::whole(path, bar.wrap_read(file))
        }));
    }
    sources
}

/// All are opened before any is read, newest first, so that a rotation in between neither repeats
/// nor hides one.
fn open_in_home(home: &Home, since: Option<Time>) -> Result<Vec<Result<Source<'static>>>> {
    let dir = home.join("logs");
    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for path in log_files(&dir)? {
        let Some(source) = open_unseen(&path, since, &mut seen).transpose() else {
            continue;
        };
        if sources.len() == MOST_FILES {
            sources.push(Err(anyhow!(t!(
                "too-many-logs",
                path = shown(dir),
                most = MOST_FILES
            ))));
            break;
        }
        sources.push(source);
    }
    Ok(sources)
}

/// `seen` has the device and inode of each file so far, since one may have two names.
fn open_unseen(
    path: &Path,
    since: Option<Time>,
    seen: &mut HashSet<(u64, u64)>,
) -> Result<Option<Source<'static>>> {
    owner::refuse_foreign_link(path)?;
    let Some((file, about)) = files::open(path)? else {
        return Ok(None);
    };
    let is_old = since.is_some_and(|since| about.mtime() < since.timestamp());
    if is_old || !seen.insert((about.dev(), about.ino())) {
        return Ok(None);
    }
    Source::bounded(path, file, MOST_READ).map(Some)
}

pub(crate) fn open_tail(path: &Path, bytes: u64) -> Result<Option<Source<'static>>> {
    owner::refuse_foreign_link(path)?;
    let Some((file, _)) = files::open(path)? else {
        return Ok(None);
    };
    Source::bounded(path, file, bytes).map(Some)
}

pub(crate) fn mcp_events(snapshot: &Snapshot, options: &LogOptions) -> Result<Vec<McpEvent>> {
    let named = snapshot
        .inputs
        .iter()
        .find(|path| path.ends_with("mcp-stderr.log"));
    let path = named.cloned().unwrap_or(snapshot.home.join(McpEvent::FILE));
    read_mcp_events(
        &path,
        MCP_TAIL,
        snapshot.now,
        options.start_of_window(snapshot),
    )
}

pub(crate) fn read_mcp_events(
    path: &Path,
    tail: u64,
    now: Time,
    since: Option<Time>,
) -> Result<Vec<McpEvent>> {
    let mut events = Vec::new();
    let Some(source) = open_tail(path, tail)? else {
        return Ok(events);
    };
    let since = since.map(Clock::seconds);
    let mut records = Records::new(source.input, Clock::at(now))?;
    while records.advance()? {
        let record = &records.current;
        let message = String::from_utf8_lossy(&record.message).into_owned();
        if let Some(server) = started_server(&message) {
            events.push(McpEvent::Started {
                server: server.to_owned(),
                time: record.time,
            });
        } else if record.time.is_none() || record.time >= since {
            let detail = String::from_utf8_lossy(&record.detail).into_owned();
            events.push(McpEvent::Output {
                level: record.level,
                message,
                detail,
            });
        }
    }
    Ok(events)
}

fn started_server(message: &str) -> Option<&str> {
    let (_, rest) = message.split_once("starting MCP server '")?;
    let (name, _) = rest.rsplit_once('\'')?;
    Some(name)
}
