//! Moves a log's text into a backup, and back. The log stays the same file, so programs that hold it open carry on.

use crate::atomic::{adopt, cannot_write, sync_folder};
use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use lean_home::{files, owner, sparse};
use lean_text::{path as shown, t};
use std::fs::File;
use std::io::{self, BufRead, BufReader, LineWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

const CHUNK: usize = 1 << 20;

fn open(path: &Path, options: &mut std::fs::OpenOptions) -> Result<File> {
    owner::refuse_foreign_link(path)?;
    let no_link = rustix::fs::OFlags::NOFOLLOW | rustix::fs::OFlags::NONBLOCK;
    options
        .read(true)
        .custom_flags(no_link.bits() as i32)
        .open(path)
        .with_context(|| cannot_write(path))
}

pub(crate) fn trim(path: &Path, copy: &Path, keep_tail: Option<u64>) -> Result<()> {
    move_out(path, copy, |length| {
        length.saturating_sub(keep_tail.unwrap_or(length))
    })
}

/// The log is cut last, once `copy` is whole and on disk. So after any failure or kill, it still has all its text.
/// `saved_from` is given the log's length.
fn move_out(path: &Path, copy: &Path, saved_from: impl Fn(u64) -> u64) -> Result<()> {
    let log = open(path, File::options().write(true))?;
    let about = log.metadata()?;
    let length = about.len();
    let start = sparse::start_of_text(&log, length)?.max(saved_from(length));
    // A log that is being written can only be cut at the end of a block, before its last byte.
    let last_block = (length.saturating_sub(1) / about.blksize() * about.blksize()).max(start);
    let backup = back_up(&log, copy, start..last_block, length).map_err(|error| {
        let _ = std::fs::remove_file(unfinished(copy));
        let is_full =
            [io::ErrorKind::StorageFull, io::ErrorKind::QuotaExceeded].contains(&error.kind());
        anyhow::Error::new(error).context(if is_full {
            t!("no-room", path = shown(path))
        } else {
            cannot_write(copy)
        })
    })?;
    let cut = if log.metadata()?.len() == length {
        log.set_len(0).with_context(|| cannot_write(path))
    } else {
        let without_tail = backup.file.set_len(backup.bytes_before_tail);
        without_tail
            .and_then(|()| cut_front(&log, last_block))
            .with_context(|| t!("log-busy", path = shown(path)))
    };
    if cut.is_err() {
        let _ = std::fs::remove_file(copy);
    }
    cut
}

struct Copy {
    file: File,
    /// A gzip file may have many members, and reads as their concatenation. The last one is the log's last block.
    bytes_before_tail: u64,
}

fn unfinished(copy: &Path) -> PathBuf {
    copy.with_added_extension("part")
}

fn back_up(mut log: &File, copy: &Path, bulk: Range<u64>, length: u64) -> io::Result<Copy> {
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(0o600)
        .open(unfinished(copy))?;
    let folder = copy.parent().unwrap_or(copy);
    adopt(&file, folder)?;
    log.seek(SeekFrom::Start(bulk.start))?;
    add_member(&mut file, log.take(bulk.end - bulk.start))?;
    let bytes_before_tail = file.stream_position()?;
    add_member(&mut file, log.take(length - bulk.end))?;
    file.sync_all()?;
    std::fs::rename(unfinished(copy), copy)?;
    sync_folder(folder);
    Ok(Copy {
        file,
        bytes_before_tail,
    })
}

fn add_member(file: &mut File, mut text: impl Read) -> io::Result<()> {
    let mut encoder = GzEncoder::new(file, Compression::fast());
    io::copy(&mut text, &mut encoder)?;
    encoder.finish().map(drop)
}

/// Takes out the first bytes without touching the end, where a truncation would race with the writer.
#[cfg(target_os = "linux")]
fn cut_front(log: &File, bytes: u64) -> io::Result<()> {
    use rustix::fs::{FallocateFlags, fallocate};
    // Only ext4 and XFS can close the gap. The others free its space, and leave a hole.
    fallocate(log, FallocateFlags::COLLAPSE_RANGE, 0, bytes)
        .or_else(|_| {
            fallocate(
                log,
                FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE,
                0,
                bytes,
            )
        })
        .map_err(io::Error::from)
}

#[cfg(not(target_os = "linux"))]
fn cut_front(_: &File, _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Puts the lines of `copy` back before what the log has gained since. Can be run again after a kill or a full disk.
pub(crate) fn refill(path: &Path, copy: &Path) -> Result<()> {
    let log = open(path, File::options().append(true).create(true).mode(0o600))?;
    adopt(&log, path.parent().unwrap_or(path))?;
    let mut parts = vec![copy.to_owned()];
    let later = |number: usize| copy.with_added_extension(format!("later-{number}.gz"));
    while later(parts.len()).exists() {
        parts.push(later(parts.len()));
    }
    let mut missing = unpacked(&parts)?;
    let present = compare(&log, &mut missing).with_context(|| files::cannot_read(copy))?;
    if present.has_all {
        return Ok(());
    }
    // Only this tells a rollback that broke off from new lines that read like the old ones.
    let begun = copy.with_added_extension("refilling");
    let was_begun = begun.exists();
    if present.has_other_text || !was_begun && log.metadata()?.len() > 0 {
        // A file cannot grow at its front, so its newer lines go through the backup too.
        let newer = later(parts.len());
        move_out(path, &newer, |_| {
            if was_begun {
                present.end_of_same_lines
            } else {
                0
            }
        })?;
        parts.push(newer);
        missing = unpacked(&parts)?;
    }
    File::create(&begun).with_context(|| cannot_write(&begun))?;
    // Whole lines, so that another writer's never lands in the middle of one.
    let mut lines = LineWriter::with_capacity(CHUNK, &log);
    let written = io::copy(&mut missing, &mut lines)
        .and_then(|_| lines.flush())
        .and_then(|()| log.sync_all());
    written.with_context(|| cannot_write(path))
}

fn unpacked(parts: &[PathBuf]) -> Result<impl BufRead + use<>> {
    let mut text: Box<dyn Read> = Box::new(io::empty());
    for part in parts {
        let file = File::open(part).with_context(|| files::cannot_read(part))?;
        text = Box::new(text.chain(MultiGzDecoder::new(file)));
    }
    Ok(BufReader::with_capacity(CHUNK, text))
}

/// How much of the saved text a log begins with.
struct Present {
    has_all: bool,
    has_other_text: bool,
    end_of_same_lines: u64,
}

/// Reads past the start of `saved` that the log already has.
fn compare(mut log: &File, saved: &mut impl BufRead) -> io::Result<Present> {
    let mut at = sparse::start_of_text(log, log.metadata()?.len())?;
    let mut end_of_same_lines = at;
    log.seek(SeekFrom::Start(at))?;
    let mut present = BufReader::with_capacity(CHUNK, log);
    loop {
        let own = present.fill_buf()?;
        let old = saved.fill_buf()?;
        let same = own
            .iter()
            .zip(old)
            .take_while(|(own, old)| own == old)
            .count();
        if same == 0 {
            return Ok(Present {
                has_all: old.is_empty(),
                has_other_text: !own.is_empty(),
                end_of_same_lines,
            });
        }
        if let Some(last_break) = own[..same].iter().rposition(|byte| *byte == b'\n') {
            end_of_same_lines = at + last_break as u64 + 1;
        }
        at += same as u64;
        present.consume(same);
        saved.consume(same);
    }
}
