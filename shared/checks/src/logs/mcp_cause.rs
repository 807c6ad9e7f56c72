//! Finds, in mcp-stderr.log, why a server does not start.
//!
//! All servers write to that file, and they start together, so the nearest header need not be the
//! author. An error belongs to the server whose program it names, or else to the only failing one
//! among those just started.

use lean_snapshot::server::Server;
use lean_snapshot::{Level, McpEvent, Names, Seconds, Settings, Snapshot};
use lean_text::t;
use std::collections::BTreeMap;

/// Headers this close in time are of one start.
const TOGETHER: Seconds = 5;
const ERROR_SIGNS: [&str; 13] = [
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

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    StartedWithOthers,
    OnlyOneFailing,
    NamedOrAlone,
}

struct Suspicion<'a> {
    evidence: Evidence,
    /// Of the start that the error follows.
    start: Option<Seconds>,
    error: &'a str,
}

/// A word by which a server's output gives it away.
struct Mark {
    word: String,
    server: String,
}

/// The likeliest error of each failing server that has one.
pub(super) fn find(snapshot: &Snapshot, failing: &Names) -> BTreeMap<String, String> {
    let mut causes = BTreeMap::new();
    if failing.is_empty() {
        return causes;
    }
    // What cannot be read is a gap already, and a finding stands without its cause.
    let Some(events) = snapshot.mcp_events.if_readable() else {
        return causes;
    };
    let Some(settings) = snapshot.settings.if_readable() else {
        return causes;
    };
    for (server, suspicion) in suspicions(events, &marks(settings), failing) {
        let Suspicion {
            evidence, error, ..
        } = suspicion;
        let cause = if evidence == Evidence::StartedWithOthers {
            t!("mcp-cause-unsure", error)
        } else {
            error.to_owned()
        };
        causes.insert(server, cause);
    }
    causes
}

fn suspicions<'a>(
    events: &'a [McpEvent],
    marks: &[Mark],
    failing: &Names,
) -> BTreeMap<String, Suspicion<'a>> {
    let mut best = BTreeMap::<String, Suspicion>::new();
    let mut just_started = BTreeMap::new();
    let mut start = None;
    for event in events {
        match event {
            McpEvent::Started { server, time } => {
                start = *time;
                just_started.retain(|_, earlier| are_together(*earlier, start));
                just_started.insert(server.clone(), start);
            }
            McpEvent::Output {
                level,
                message,
                detail,
            } if is_error(*level, message) => {
                let named = named_servers(marks, &format!("{message}\n{detail}"));
                let authors = if named.is_empty() {
                    just_started.keys().cloned().collect()
                } else {
                    named.clone()
                };
                let suspects = failing & &authors;
                let evidence = match suspects.len() {
                    1 if named.len() == 1 || just_started.len() == 1 => Evidence::NamedOrAlone,
                    1 => Evidence::OnlyOneFailing,
                    _ => Evidence::StartedWithOthers,
                };
                for server in suspects {
                    // Of one start, the first error is the cause and the others are its echo.
                    if best
                        .get(&server)
                        .is_none_or(|known| (evidence, start) > (known.evidence, known.start))
                    {
                        best.insert(
                            server,
                            Suspicion {
                                evidence,
                                start,
                                error: message.trim(),
                            },
                        );
                    }
                }
            }
            McpEvent::Output { .. } => {}
        }
    }
    best
}

fn are_together(earlier: Option<Seconds>, later: Option<Seconds>) -> bool {
    matches!((earlier, later), (Some(earlier), Some(later)) if later - earlier <= TOGETHER)
}

/// Node.js prints the line of source that throws before the error itself.
fn is_error(level: Level, message: &str) -> bool {
    let lower = message.to_lowercase();
    level == Level::Error
        || !message.starts_with("throw ") && ERROR_SIGNS.iter().any(|sign| lower.contains(sign))
}

fn named_servers(marks: &[Mark], text: &str) -> Names {
    marks
        .iter()
        .filter(|mark| text.contains(&mark.word))
        .map(|mark| mark.server.clone())
        .collect()
}

/// Each server's name, script or package, unless another has it too.
fn marks(settings: &Settings) -> Vec<Mark> {
    let mut marks = Vec::new();
    for server in settings.servers() {
        let others: Vec<String> = settings
            .servers()
            .filter(|other| other.name != server.name)
            .flat_map(telling_words)
            .collect();
        let name = server.name.clone();
        for word in telling_words(server) {
            if !others.iter().any(|other| other.contains(&word)) {
                marks.push(Mark {
                    word,
                    server: name.clone(),
                });
            }
        }
    }
    marks
}

/// A short or plain word is in a log by chance.
fn telling_words(server: Server) -> Vec<String> {
    let mut words = server.arguments();
    words.retain(|word| {
        word.len() > 5 && !word.starts_with('-') && word.contains(['/', '-', '_', '.'])
    });
    if server.name.len() > 3 {
        words.push(server.name);
    }
    words
}
