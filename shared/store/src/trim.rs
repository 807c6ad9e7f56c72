//! Copies a log and truncates it, so that the processes that hold it open carry on.

use crate::atomic::{adopt, cannot_write};
use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use lean_text::{path as shown, t};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// A writer faster than this would never be caught up with.
const CATCH_UP_ROUNDS: usize = 8;

pub(crate) fn trim(path: &Path, copy: &Path, keep_tail: Option<u64>) -> Result<()> {
    let no_link = rustix::fs::OFlags::NOFOLLOW.bits() as i32;
    let mut log =
        File::options().read(true).write(true).custom_flags(no_link).open(path).with_context(|| cannot_write(path))?;
    let length = log.metadata()?.len();
    log.seek(SeekFrom::Start(length.saturating_sub(keep_tail.unwrap_or(length))))?;
    let mut backup = back_up(&mut log, copy).map_err(|error| {
        let _ = std::fs::remove_file(copy);
        let is_full = [io::ErrorKind::StorageFull, io::ErrorKind::QuotaExceeded].contains(&error.kind());
        anyhow::Error::new(error).context(if is_full { t!("no-room", path = shown(path)) } else { cannot_write(copy) })
    })?;
    // The bulk is on disk. What came meanwhile is read at the last moment, so that next to nothing falls in between.
    let mut late = Vec::new();
    for _ in 0..CATCH_UP_ROUNDS {
        if (&log).take(4 << 20).read_to_end(&mut late)? == 0 {
            break;
        }
    }
    log.set_len(0).with_context(|| cannot_write(path))?;
    append(&mut backup, &mut &late[..]).map(drop).with_context(|| cannot_write(copy))
}

fn back_up(log: &mut File, copy: &Path) -> io::Result<File> {
    let mut backup = File::options().write(true).create_new(true).mode(0o600).open(copy)?;
    adopt(&backup, copy.parent().unwrap_or(copy))?;
    for _ in 0..CATCH_UP_ROUNDS {
        let pending = log.metadata()?.len().saturating_sub(log.stream_position()?);
        if append(&mut backup, &mut log.take(pending))? < 1 << 20 {
            break;
        }
    }
    Ok(backup)
}

/// A gzip file may have many members, and reads as their concatenation.
fn append(backup: &mut File, source: &mut impl Read) -> io::Result<u64> {
    let mut encoder = GzEncoder::new(backup, Compression::fast());
    let copied = io::copy(source, &mut encoder)?;
    encoder.finish()?.sync_all().map(|()| copied)
}
