//! Hermes's totals: one for each session, model and side task.

use super::{Bill, Counts, Work};
use crate::database;
use crate::sessions::{Session, Sessions};
use rusqlite::Connection;
use std::collections::HashMap;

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

/// Those that reach past `since`, by the place of their session.
pub(super) fn read(
    connection: &Connection,
    sessions: &Sessions,
    since: f64,
) -> rusqlite::Result<HashMap<usize, Vec<Record>>> {
    let mut records = HashMap::<usize, Vec<Record>>::new();
    let mut itemised = vec![Counts::default(); sessions.all.len()];
    each_itemised(connection, sessions, |place, record| {
        if !matches!(record.work, Work::SideTask(_)) {
            itemised[place] += record.bill.counts;
        }
        if record.last >= since {
            records.entry(place).or_default().push(record);
        }
    })?;
    for (place, session) in sessions.all.iter().enumerate() {
        if let Some(record) = remainder(connection, session, &itemised[place])?
            && record.last >= since
        {
            records.entry(place).or_default().push(record);
        }
    }
    Ok(records)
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

fn each_itemised(
    connection: &Connection,
    sessions: &Sessions,
    mut take: impl FnMut(usize, Record),
) -> rusqlite::Result<()> {
    let known = database::columns(connection, "session_model_usage")?;
    // The table came with Hermes 0.19.
    if known.is_empty() {
        return Ok(());
    }
    let mut statement = connection.prepare(&format!(
        "SELECT {}, session_id, {}, first_seen, last_seen FROM session_model_usage",
        Bill::columns(&known),
        database::column_or(&known, "task", "''"),
    ))?;
    let column = |offset| Bill::COLUMNS + offset;
    let mut rows = statement.query([])?;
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

/// What a session's total has beyond its itemised rows, which in an older release is all of it.
fn remainder(
    connection: &Connection,
    session: &Session,
    itemised: &Counts,
) -> rusqlite::Result<Option<Record>> {
    let whole = &session.bill;
    let counts = whole.counts.without(itemised);
    if counts.tokens() == 0 {
        return Ok(None);
    }
    let share = counts.tokens() as f64 / whole.counts.tokens() as f64;
    let bill = Bill {
        counts,
        usd: whole.usd.map(|usd| usd * share),
        ..whole.clone()
    };
    Ok(Some(Record {
        work: work_of(session, ""),
        bill,
        first: session.started,
        last: last_message(connection, session)?,
    }))
}

fn last_message(connection: &Connection, session: &Session) -> rusqlite::Result<f64> {
    let last: Option<f64> = connection
        .prepare_cached("SELECT max(timestamp) FROM messages WHERE session_id = ?1")?
        .query_row([&session.id], |row| row.get(0))?;
    Ok(last.unwrap_or(session.started).max(session.started))
}
