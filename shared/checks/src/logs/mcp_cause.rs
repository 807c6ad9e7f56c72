//! Finds, in mcp-stderr.log, why a server does not start.
//!
//! All servers write to that file, and they start together, so the nearest header need not be the author. An error
//! belongs to the server whose program it names, or else to the only failing one among those just started.

use super::read;
use crate::Snapshot;
use anyhow::Result;
use lean_home::Names;
use lean_logs::{Clock, Level, Record, Records};
use lean_text::t;
use std::collections::BTreeMap;

pub(super) const FILE: &str = "logs/mcp-stderr.log";
const TAIL: u64 = 2 << 20;
/// Headers this close in time are of one start.
const TOGETHER: i64 = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    StartedWithOthers,
    OnlyOneFailing,
    NamedOrAlone,
}

pub(super) fn started_server(message: &str) -> Option<&str> {
    message
        .split_once("starting MCP server '")?
        .1
        .rsplit_once('\'')
        .map(|(name, _)| name)
}

fn is_error(record: &Record, message: &str) -> bool {
    let signs = [
        "error:",
        "error ",
        "exception",
        "not found",
        "no such file",
        "denied",
        "refused",
        "fatal",
        "cannot ",
        "failed",
        "missing",
        "required",
        "err!",
    ];
    let lower = message.to_lowercase();
    record.level == Level::Error
        || !message.starts_with("throw ") && signs.iter().any(|sign| lower.contains(sign))
}

/// The words by which each server's output gives it away: its script or package, unless others have it too.
fn marks(snapshot: &Snapshot) -> Result<Vec<(String, String)>> {
    let words = |server: lean_home::settings::Server| {
        let own = server.arguments().into_iter().filter(|word| {
            word.len() > 5 && !word.starts_with('-') && word.contains(['/', '-', '_', '.'])
        });
        own.chain((server.name.len() > 3).then(|| server.name.clone()))
            .map(|word| (word, server.name.clone()))
            .collect::<Vec<_>>()
    };
    let all: Vec<_> = snapshot.settings()?.servers().flat_map(words).collect();
    Ok(all
        .iter()
        .filter(|(word, name)| {
            !all.iter()
                .any(|(other, owner)| other.contains(word.as_str()) && owner != name)
        })
        .cloned()
        .collect())
}

pub(super) fn find(snapshot: &Snapshot, failing: &Names) -> Result<BTreeMap<String, String>> {
    if failing.is_empty() {
        return Ok(BTreeMap::new());
    }
    let path = snapshot
        .inputs
        .iter()
        .find(|path| path.ends_with("mcp-stderr.log"))
        .cloned()
        .unwrap_or_else(|| snapshot.home.join(FILE));
    let Some(source) = read::tail(&path, TAIL)? else {
        return Ok(BTreeMap::new());
    };
    let (mut records, marks) = (
        Records::new(source.input, Clock::at(snapshot.now))?,
        marks(snapshot)?,
    );
    let since = read::window(snapshot).map(|window| Clock::seconds(snapshot.now - window));
    let (mut started, mut best) = (
        BTreeMap::new(),
        BTreeMap::<String, (Evidence, Option<i64>, String)>::new(),
    );
    let mut start = None;
    while records.advance()? {
        let (record, message) = (
            &records.current,
            String::from_utf8_lossy(&records.current.message),
        );
        if let Some(name) = started_server(&message) {
            start = record.time;
            started.retain(|_, time: &mut Option<i64>| {
                time.zip(start)
                    .is_some_and(|(time, start)| start - time <= TOGETHER)
            });
            started.insert(name.to_owned(), start);
            continue;
        }
        if !is_error(record, &message) || record.time.is_some() && record.time < since {
            continue;
        }
        let text = format!("{message}\n{}", String::from_utf8_lossy(&record.detail));
        let named: Names = marks
            .iter()
            .filter(|(word, _)| text.contains(word.as_str()))
            .map(|(_, name)| name.clone())
            .collect();
        let suspects: Vec<_> = failing
            .iter()
            .filter(|name| {
                if named.is_empty() {
                    started.contains_key(*name)
                } else {
                    named.contains(*name)
                }
            })
            .collect();
        let evidence = match suspects.len() {
            1 if named.len() == 1 || started.len() == 1 => Evidence::NamedOrAlone,
            1 => Evidence::OnlyOneFailing,
            _ => Evidence::StartedWithOthers,
        };
        for name in suspects {
            // Of one start, the first error is the cause and the others are its echo.
            if best
                .get(name)
                .is_none_or(|(known, time, _)| (evidence, start) > (*known, *time))
            {
                best.insert(name.clone(), (evidence, start, message.trim().to_owned()));
            }
        }
    }
    let worded = |(name, (evidence, _, error)): (String, (Evidence, _, String))| {
        (
            name,
            if evidence == Evidence::StartedWithOthers {
                t!("mcp-cause-unsure", error)
            } else {
                error
            },
        )
    };
    Ok(best.into_iter().map(worded).collect())
}
