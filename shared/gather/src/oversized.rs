//! The logs that are past the size limit, and what fills them.

use crate::logs;
use anyhow::Result;
use lean_home::secrets::Secrets;
use lean_home::{Time, files, sparse};
use lean_logs::log_files;
use lean_snapshot::{Filler, LogKind, McpEvent, OversizedLog, ServerStarts, Snapshot};
use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

/// How much of a log's end tells what fills it.
const SAMPLE: u64 = 4 << 20;
const LOG_ENDINGS: [&str; 7] = ["log", "out", "err", "txt", "jsonl", "stdout", "stderr"];
const PACKED_ENDINGS: [&str; 4] = ["gz", "xz", "bz2", "zst"];

pub(crate) fn find(snapshot: &Snapshot, secrets: &Secrets) -> Result<Vec<OversizedLog>> {
    let dir = snapshot.home.join("logs");
    let limit = snapshot.policy.logs.max_size.bytes();
    let mut found = Vec::new();
    for path in log_files(&dir)? {
        // What cannot be opened is a gap of the check that reads the logs.
        if !path.metadata().is_ok_and(|about| about.len() > limit) {
            continue;
        }
        let Some((file, about)) = files::open(&path)? else {
            continue;
        };
        let bytes = sparse::size(&file, about.len());
        if bytes <= limit {
            continue;
        }
        let kind = kind_of(&path, &file, &about)?;
        found.push(OversizedLog {
            name: lean_text::path(path.strip_prefix(&dir)?),
            bytes,
            kind,
            filler: if kind == LogKind::Other {
                None
            } else {
                filler(snapshot, secrets, &path)
            },
            most_started: if path.ends_with(McpEvent::FILE) {
                most_started(&path, snapshot.now)
            } else {
                None
            },
            path,
        });
    }
    Ok(found)
}

/// A database or an export may lie among the logs, and emptying it would break its program.
fn kind_of(path: &Path, file: &File, about: &Metadata) -> Result<LogKind> {
    let name = files::name(path);
    if let Some((_, ending)) = name.rsplit_once('.')
        && (PACKED_ENDINGS.contains(&ending) || ending.parse::<u32>().is_ok())
    {
        return Ok(LogKind::Rotated);
    }
    let undated =
        Path::new(name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c)));
    let has_logs_name = undated
        .extension()
        .is_none_or(|ending| LOG_ENDINGS.iter().any(|known| ending == *known));
    let has_other_name = path.is_symlink() || about.nlink() > 1;
    if has_logs_name && !has_other_name && holds_text(file, about.len())? {
        Ok(LogKind::Text)
    } else {
        Ok(LogKind::Other)
    }
}

/// By a sample from each quarter of the file.
fn holds_text(file: &File, length: u64) -> Result<bool> {
    let start = sparse::start_of_text(file, length)?;
    for quarter in 0..4 {
        let mut buffer = [0; 4096];
        let read = file.read_at(&mut buffer, start + (length - start) / 4 * quarter)?;
        let mut sample = &buffer[..read];
        // A crash can leave zeros at the end of a text.
        while let [rest @ .., 0] = sample {
            sample = rest;
        }
        if sample.contains(&0) || sample.starts_with(b"SQLite format") {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The finding stands without this detail.
fn filler(snapshot: &Snapshot, secrets: &Secrets, path: &Path) -> Option<Filler> {
    let source = logs::open_tail(path, SAMPLE).ok()??;
    let digest = logs::digest(snapshot, secrets, vec![source], None, false).digest;
    let largest = digest
        .groups
        .into_iter()
        .max_by_key(|group| group.tally.bytes)?;
    if largest.is_overflow {
        return None;
    }
    Some(Filler {
        template: largest.template,
        bytes: largest.tally.bytes,
        sample_bytes: digest.total.bytes,
    })
}

/// A server that fails is started again and again, and writes its trace each time.
fn most_started(path: &Path, now: Time) -> Option<ServerStarts> {
    let mut starts = BTreeMap::<String, u64>::new();
    for event in logs::read_mcp_events(path, SAMPLE, now, None).ok()? {
        if let McpEvent::Started { server, .. } = event {
            *starts.entry(server).or_default() += 1;
        }
    }
    let (name, count) = starts.into_iter().max_by_key(|(_, count)| *count)?;
    Some(ServerStarts { name, count })
}
