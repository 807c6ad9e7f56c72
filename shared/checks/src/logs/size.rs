//! A log past the size limit: what fills it, and whether anything rotates it.

use super::{mcp_cause, read};
use crate::{Check, Draft, Snapshot};
use anyhow::Result;
use lean_home::{files, sparse};
use lean_logs::{Clock, Records, log_files};
use lean_report::{Finding, Report, Severity, Step};
use lean_text::{disk_size, percent, t};
use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

const RULE: &str = "logs/size";
pub const CHECK: Check = Check {
    family: "logs",
    rules: &[RULE],
    run,
};

const SAMPLE: u64 = 4 << 20;
const LOG_ENDINGS: [&str; 7] = ["log", "out", "err", "txt", "jsonl", "stdout", "stderr"];

struct Oversized {
    path: PathBuf,
    /// Below `logs/`.
    name: String,
    bytes: u64,
    keeper: Keeper,
}

enum Keeper {
    Nobody,
    /// Hermes rotates it, at a size that its config sets.
    Hermes,
    /// It is an old part of a log that something rotates.
    Rotated,
    /// It is no text log, or it is also another file through a link.
    Unknown,
}

/// A database or an export may lie among the logs, and emptying it would break its program.
fn is_own_text_log(path: &Path, file: &File, about: &Metadata) -> Result<bool> {
    let name = files::name(path);
    let unrotated =
        Path::new(name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c)));
    let has_logs_name = unrotated
        .extension()
        .is_none_or(|end| LOG_ENDINGS.iter().any(|known| end == *known));
    if !has_logs_name || path.is_symlink() || about.nlink() > 1 {
        return Ok(false);
    }
    let start = sparse::start_of_text(file, about.len())?;
    for quarter in 0..4 {
        let mut sample = [0; 4096];
        let read = file.read_at(&mut sample, start + (about.len() - start) / 4 * quarter)?;
        let text = sample[..read]
            .iter()
            .rposition(|byte| *byte != 0)
            .map_or(&[][..], |last| &sample[..=last]);
        if text.contains(&0) || text.starts_with(b"SQLite format") {
            return Ok(false);
        }
    }
    Ok(true)
}

fn oversized(snapshot: &Snapshot) -> Result<Vec<Oversized>> {
    let dir = snapshot.home.join("logs");
    let mut found = Vec::new();
    for path in log_files(&dir)? {
        let limit = snapshot.policy.logs.max_size.0;
        // What cannot be opened is a gap of the check that reads the logs.
        if !path.metadata().is_ok_and(|about| about.len() > limit) {
            continue;
        }
        let Some((file, about)) = files::open(&path)? else {
            continue;
        };
        let bytes = sparse::size(&file, about.len());
        let name = lean_text::path(path.strip_prefix(&dir)?);
        let setting = snapshot
            .settings()
            .ok()
            .and_then(|settings| settings.at(&["logging", "max_size_mb"]).count());
        // A file far past the size at which Hermes rotates it shows that the rotation does not work.
        let keeper = match name.as_str() {
            "agent.log" if setting.is_some_and(|mebibytes| bytes >> 20 <= mebibytes) => {
                Keeper::Hermes
            }
            _ if [".gz", ".xz", ".bz2", ".zst"]
                .iter()
                .any(|end| name.ends_with(end))
                || name
                    .rsplit_once('.')
                    .is_some_and(|(_, end)| end.parse::<u32>().is_ok()) =>
            {
                Keeper::Rotated
            }
            _ if is_own_text_log(&path, &file, &about)? => Keeper::Nobody,
            _ => Keeper::Unknown,
        };
        found.extend((bytes > limit).then_some(Oversized {
            path,
            name,
            bytes,
            keeper,
        }));
    }
    Ok(found)
}

fn filler(snapshot: &Snapshot, path: &Path) -> Option<String> {
    let digest = read::digest_of_tail(snapshot, path, SAMPLE).ok()?;
    let group = digest
        .groups
        .iter()
        .max_by_key(|group| group.tally.bytes)
        .filter(|group| !group.is_overflow)?;
    Some(t!(
        "log-filler",
        share = percent(group.tally.bytes, digest.total.bytes),
        template = &group.template
    ))
}

/// A server that fails is started again and again, and writes its trace each time.
fn most_started(snapshot: &Snapshot, path: &Path) -> Option<String> {
    let mut records = Records::new(
        read::tail(path, SAMPLE).ok()??.input,
        Clock::at(snapshot.now),
    )
    .ok()?;
    let mut starts = BTreeMap::<String, u64>::new();
    while records.advance().ok()? {
        if let Some(name) =
            mcp_cause::started_server(&String::from_utf8_lossy(&records.current.message))
        {
            *starts.entry(name.to_owned()).or_default() += 1;
        }
    }
    starts
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(name, count)| t!("log-most-started", name, count))
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    for Oversized {
        path,
        name,
        bytes,
        keeper,
    } in oversized(snapshot)?
    {
        let finding = Finding::new(
            RULE,
            Severity::Warning,
            &name,
            t!("log-size", file = &name, bytes = disk_size(bytes)),
        )
        .details(if matches!(keeper, Keeper::Unknown) {
            None
        } else {
            filler(snapshot, &path)
        })
        .details(
            path.ends_with(mcp_cause::FILE)
                .then(|| most_started(snapshot, &path))
                .flatten(),
        )
        .details(snapshot.logs()?.partial.contains(&path).then(|| {
            t!(
                "log-partial",
                file = &name,
                bytes = disk_size(lean_logs::MOST_READ)
            )
        }))
        .weight(bytes);
        report.add(match keeper {
            Keeper::Nobody => finding
                .detail(t!("log-not-rotated"))
                .fix(snapshot.command("log-inspect", &["--apply"])),
            Keeper::Hermes => finding.advice(t!("log-rotated-by-hermes")),
            Keeper::Unknown => finding.advice(t!("log-not-text")),
            Keeper::Rotated => finding.advice(t!("log-rotated-part")),
        });
    }
    Ok(())
}

pub(super) fn plan(draft: &mut Draft, keep_tail: Option<u64>) -> Result<()> {
    let snapshot = draft.snapshot;
    for log in oversized(snapshot)?
        .into_iter()
        .filter(|log| matches!(log.keeper, Keeper::Nobody) && !snapshot.accepts(RULE, &log.name))
    {
        let (file, bytes) = (&log.name, disk_size(log.bytes));
        draft
            .plan
            .summary
            .push(match keep_tail.filter(|kept| *kept < log.bytes) {
                Some(kept) => t!(
                    "log-trims-losing",
                    file,
                    kept = disk_size(kept),
                    lost = disk_size(log.bytes - kept)
                ),
                None => t!("log-trims", file, bytes),
            });
        draft.plan.steps.push(Step::Trim {
            path: log.path,
            keep_tail,
        });
    }
    Ok(())
}
