//! Moves a log's text into a backup. The log stays the same file, so programs that hold it open
//! carry on.

use crate::atomic::{Access, cannot_write, give_to_folder_owner, sync_folder};
use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use lean_home::{owner, sparse};
use lean_text::{path as shown, t};
use rustix::fs::OFlags;
use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

/// The part of a log that goes into the backup. The text before it is dropped.
#[derive(Clone, Copy)]
pub(crate) enum Saved {
    All,
    LastBytes(u64),
    FromOffset(u64),
}

/// Offsets in the log.
struct Span {
    start: u64,
    /// A log that is being written can only be cut at the end of a block, before its last byte.
    last_block: u64,
    end: u64,
}

/// A gzip file of two members, which reads as their concatenation. The second is the log's last
/// block.
struct Archive {
    file: File,
    first_member_length: u64,
}

/// Follows no link, and does not wait on a pipe that has taken the log's place.
pub(crate) fn open_log(path: &Path, options: &mut OpenOptions) -> Result<File> {
    owner::refuse_foreign_link(path)?;
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK;
    options
        .read(true)
        .custom_flags(flags.bits() as i32)
        .open(path)
        .with_context(|| cannot_write(path))
}

pub(crate) fn trim(path: &Path, copy: &Path, keep_tail: Option<u64>) -> Result<()> {
    let saved = match keep_tail {
        Some(bytes) => Saved::LastBytes(bytes),
        None => Saved::All,
    };
    move_out(path, copy, saved)
}

/// The log is cut last, once `copy` is whole and on disk. So after any failure or kill, it still
/// has all its text.
pub(crate) fn move_out(path: &Path, copy: &Path, saved: Saved) -> Result<()> {
    let log = open_log(path, File::options().write(true))?;
    let span = Span::of(&log, saved)?;
    let archive = match Archive::write(&log, &span, copy) {
        Ok(archive) => archive,
        Err(error) => {
            let _ = std::fs::remove_file(unfinished(copy));
            let message = match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                    t!("no-room", path = shown(path))
                }
                _ => cannot_write(copy),
            };
            return Err(error).context(message);
        }
    };

    let is_being_written = log.metadata()?.len() != span.end;
    let outcome = if is_being_written {
        cut_before_last_block(&log, &span, &archive)
            .with_context(|| t!("log-busy", path = shown(path)))
    } else {
        log.set_len(0).with_context(|| cannot_write(path))
    };
    if outcome.is_err() {
        // The log still has its text, which a rollback must not add a second time.
        let _ = std::fs::remove_file(copy);
    }
    outcome
}

impl Span {
    fn of(log: &File, saved: Saved) -> Result<Self> {
        let metadata = log.metadata()?;
        let end = metadata.len();
        let wanted_start = match saved {
            Saved::All => 0,
            Saved::LastBytes(bytes) => end.saturating_sub(bytes),
            Saved::FromOffset(offset) => offset,
        };
        let start = sparse::start_of_text(log, end)?.max(wanted_start);
        let last_byte = end.saturating_sub(1);
        let last_block = last_byte - last_byte % metadata.blksize();
        Ok(Self {
            start,
            last_block: last_block.max(start),
            end,
        })
    }
}

impl Archive {
    fn write(mut log: &File, span: &Span, copy: &Path) -> io::Result<Self> {
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(Access::Private.file_mode())
            .open(unfinished(copy))?;
        let folder = copy.parent().unwrap_or(copy);
        give_to_folder_owner(&file, folder)?;

        log.seek(SeekFrom::Start(span.start))?;
        add_member(&mut file, log.take(span.last_block - span.start))?;
        let first_member_length = file.stream_position()?;
        add_member(&mut file, log.take(span.end - span.last_block))?;

        file.sync_all()?;
        std::fs::rename(unfinished(copy), copy)?;
        sync_folder(folder);
        Ok(Self {
            file,
            first_member_length,
        })
    }
}

fn unfinished(copy: &Path) -> PathBuf {
    copy.with_added_extension("part")
}

fn add_member(file: &mut File, mut text: impl Read) -> io::Result<()> {
    let mut encoder = GzEncoder::new(file, Compression::fast());
    io::copy(&mut text, &mut encoder)?;
    encoder.finish()?;
    Ok(())
}

/// The last block stays in the log, and so leaves the archive.
fn cut_before_last_block(log: &File, span: &Span, archive: &Archive) -> io::Result<()> {
    archive.file.set_len(archive.first_member_length)?;
    cut_front(log, span.last_block)
}

/// Takes out the first bytes without touching the end, where a truncation would race with the
/// writer.
#[cfg(target_os = "linux")]
fn cut_front(log: &File, bytes: u64) -> io::Result<()> {
    use rustix::fs::{FallocateFlags, fallocate};
    // Only ext4 and XFS can close the gap. The others free its space, and leave a hole.
    if fallocate(log, FallocateFlags::COLLAPSE_RANGE, 0, bytes).is_err() {
        let leave_hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        fallocate(log, leave_hole, 0, bytes)?;
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn cut_front(_: &File, _: u64) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
