//! Which logs a run reads, and how much of each.

use crate::Snapshot;
use anyhow::{Result, anyhow};
use chrono::TimeDelta;
use lean_home::{Time, files};
use lean_logs::{Digest, MOST_READ, Reading, Source, log_files};
use std::collections::HashSet;

use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Each is open, with a buffer, for the whole pass.
const MOST_FILES: usize = 200;

/// Is given a file's content and its size, to show how far the reading is.
pub type Watcher = Box<dyn Fn(std::fs::File, u64) -> Box<dyn Read + Send>>;

#[derive(Default)]
pub struct Options {
    /// Instead of the policy's window. Named files are read whole without it.
    pub since: Option<TimeDelta>,
    pub with_lines: bool,
    pub watcher: Option<Watcher>,
}

fn digest_of(
    snapshot: &Snapshot,
    sources: Vec<Source>,
    since: Option<Time>,
    with_lines: bool,
) -> Digest {
    let mask = |text: &str| snapshot.sanitizer().mask_foreign(text);
    Reading {
        catalogue: snapshot.log_catalogue(),
        mask: &mask,
        now: snapshot.now,
        since,
        with_lines,
    }
    .digest(sources)
}

fn named(snapshot: &Snapshot, path: &Path) -> Result<Source<'static>> {
    let (file, size) = files::open_named(path)?;
    Source::whole(
        path,
        match &snapshot.log_options.watcher {
            Some(watch) => watch(file, size),
            None => Box::new(file),
        },
    )
}

/// All are opened before any is read, newest first, so that a rotation in between neither repeats nor hides one.
fn of_home(snapshot: &Snapshot, since: Option<Time>) -> Result<Vec<Result<Source<'static>>>> {
    let mut seen = HashSet::new();
    let mut open = |path: &Path| {
        lean_home::owner::refuse_foreign_link(path)?;
        let Some((file, about)) = files::open(path)? else {
            return Ok(None);
        };
        let is_wanted = since.is_none_or(|since| about.mtime() >= since.timestamp())
            && seen.insert((about.dev(), about.ino()));
        is_wanted
            .then(|| Source::bounded(path, file, MOST_READ))
            .transpose()
    };
    let dir = snapshot.home.join("logs");
    let mut sources: Vec<_> = log_files(&dir)?
        .iter()
        .filter_map(|path| open(path).transpose())
        .take(MOST_FILES + 1)
        .collect();
    if let Some(last) = sources.get_mut(MOST_FILES) {
        *last = Err(anyhow!(lean_text::t!(
            "too-many-logs",
            path = lean_text::path(dir),
            most = MOST_FILES
        )));
    }
    Ok(sources)
}

pub(crate) fn window(snapshot: &Snapshot) -> Option<TimeDelta> {
    snapshot.log_options.since.or(snapshot
        .inputs
        .is_empty()
        .then(|| snapshot.policy.logs.window.span()))
}

/// One file that cannot be read does not hide the others.
pub(crate) fn all(snapshot: &Snapshot, window: Option<TimeDelta>) -> Result<Digest> {
    let since = window.map(|window| snapshot.now - window);
    let opened = match &snapshot.inputs[..] {
        [] => of_home(snapshot, since)?,
        paths => paths.iter().map(|path| named(snapshot, path)).collect(),
    };
    let causes: Vec<_> = opened
        .iter()
        .filter_map(|source| source.as_ref().err())
        .map(|error| format!("{error:#}"))
        .collect();
    let mut digest = digest_of(
        snapshot,
        opened.into_iter().flatten().collect(),
        since,
        snapshot.log_options.with_lines,
    );
    digest.unreadable.extend(causes);
    Ok(digest)
}

pub(super) fn tail(path: &Path, bytes: u64) -> Result<Option<Source<'static>>> {
    lean_home::owner::refuse_foreign_link(path)?;
    files::open(path)?
        .map(|(file, _)| Source::bounded(path, file, bytes))
        .transpose()
}

pub(super) fn digest_of_tail(snapshot: &Snapshot, path: &Path, bytes: u64) -> Result<Digest> {
    Ok(digest_of(
        snapshot,
        tail(path, bytes)?.into_iter().collect(),
        None,
        false,
    ))
}
