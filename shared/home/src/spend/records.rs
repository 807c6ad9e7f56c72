//! Hermes's totals: one for each session, model and side task.

use super::{Bill, Counts, Work};
use crate::database;
use crate::sessions::{Session, Sessions, Starter};
use rusqlite::{Connection, Row};

/// Requests within this many seconds are booked together.
const SHORT: f64 = 3600.0;
/// Hermes files it as a task, and yet counts it in the session's own total.
const VOICE_CHAT: &str = "voice_chat";

/// Its times are in Unix seconds.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub work: Work,
    pub bill: Bill,
    pub first: f64,
    pub last: f64,
}

impl Record {
    pub fn is_long(&self) -> bool {
        self.last - self.first > SHORT
    }
}

/// What is known of one session.
#[derive(Default)]
pub(super) struct SessionRecords {
    /// Those that reach into the weeks that are read.
    pub recent: Vec<Record>,
    /// Of all its own requests that have a record.
    itemised: Counts,
    pub is_open: bool,
    /// It has messages, and no count of tokens.
    pub is_uncounted: bool,
}

/// One for each session, in the same order. `since` is in Unix seconds.
pub(super) fn read(
    connection: &Connection,
    sessions: &Sessions,
    since: f64,
) -> rusqlite::Result<Vec<SessionRecords>> {
    let mut all = Vec::new();
    all.resize_with(sessions.all.len(), SessionRecords::default);
    each_itemised(connection, sessions, since, |place, record| {
        let records = &mut all[place];
        if !matches!(record.work, Work::SideTask(_)) {
            records.itemised += record.bill.counts;
        }
        if record.last >= since {
            records.recent.push(record);
        }
    })?;

    let known = database::columns(connection, "sessions")?;
    let mut totals = connection.prepare(&format!(
        "SELECT {}, {} IS NULL, coalesce({}, 0) > 0 FROM sessions WHERE id = ?1",
        Bill::columns(&known),
        database::column_or(&known, "ended_at", "NULL"),
        database::column_or(&known, "message_count", "0"),
    ))?;
    for (session, records) in sessions.all.iter().zip(&mut all) {
        // Most sessions are such runs, and their rows are slow to read and tell nothing more. Every
        // run whose itemised rows were left out above is among them.
        if matches!(session.starter, Starter::Job(_))
            && (records.itemised.tokens() > 0 || session.started < since)
        {
            continue;
        }
        let last = last_message(connection, session)?;
        if last >= since || !records.recent.is_empty() {
            // It may have been pruned since the sessions were read.
            if let Some(row) = totals.query([&session.id])?.next()? {
                records.add_total(session, row, last)?;
            }
        }
    }
    Ok(all)
}

impl SessionRecords {
    /// What the session's total has beyond its itemised rows, which in an older release is all of
    /// it, becomes one more record.
    fn add_total(&mut self, session: &Session, row: &Row, last: f64) -> rusqlite::Result<()> {
        let whole = Bill::from_row(row)?;
        let has_messages: bool = row.get(Bill::COLUMNS + 1)?;
        self.is_open = row.get(Bill::COLUMNS)?;
        self.is_uncounted = has_messages && whole.counts.tokens() + self.itemised.tokens() == 0;
        let counts = whole.counts.without(&self.itemised);
        if counts.tokens() > 0 {
            let share = counts.tokens() as f64 / whole.counts.tokens() as f64;
            let usd = whole.usd.map(|usd| usd * share);
            self.recent.push(Record {
                work: work_of(session, ""),
                bill: Bill {
                    counts,
                    usd,
                    ..whole
                },
                first: session.started,
                last,
            });
        }
        Ok(())
    }
}

fn work_of(session: &Session, task: &str) -> Work {
    if !task.is_empty() && task != VOICE_CHAT {
        Work::SideTask(task.into())
    } else if session.is_delegated {
        Work::Delegated
    } else {
        Work::Own
    }
}

/// The older ones too, unless they are a job's: a chat's total may go beyond them.
fn each_itemised(
    connection: &Connection,
    sessions: &Sessions,
    since: f64,
    mut take: impl FnMut(usize, Record),
) -> rusqlite::Result<()> {
    let known = database::columns(connection, "session_model_usage")?;
    // The table came with Hermes 0.19.
    if known.is_empty() {
        return Ok(());
    }
    let mut statement = connection.prepare(&format!(
        "SELECT {}, session_id, {}, first_seen, last_seen FROM session_model_usage
         WHERE coalesce(last_seen, ?1) >= ?1 OR session_id NOT GLOB 'cron_*'",
        Bill::columns(&known),
        database::column_or(&known, "task", "''"),
    ))?;
    let column = |offset| Bill::COLUMNS + offset;
    let mut rows = statement.query([since])?;
    while let Some(row) = rows.next()? {
        // The session has begun since the sessions were read.
        let Some(place) = sessions.place_of(row.get_ref(column(0))?.as_str()?) else {
            continue;
        };
        let session = &sessions.all[place];
        let first: Option<f64> = row.get(column(2))?;
        let last: Option<f64> = row.get(column(3))?;
        let first = first.unwrap_or(session.started);
        let last = match last {
            Some(last) => last,
            None => last_message(connection, session)?,
        };
        let record = Record {
            work: work_of(session, row.get_ref(column(1))?.as_str().unwrap_or("")),
            bill: Bill::from_row(row)?,
            first,
            last: last.max(first),
        };
        take(place, record);
    }
    Ok(())
}

fn last_message(connection: &Connection, session: &Session) -> rusqlite::Result<f64> {
    let last: Option<f64> = connection
        .prepare_cached("SELECT max(timestamp) FROM messages WHERE session_id = ?1")?
        .query_row([&session.id], |row| row.get(0))?;
    Ok(last.unwrap_or(session.started).max(session.started))
}
