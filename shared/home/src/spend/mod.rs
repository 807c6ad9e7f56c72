//! The tokens that were spent lately, each booked at the time when it was spent.

mod bill;
mod dating;
mod records;
mod runs;

pub use bill::{Bill, Counts, Rates};
pub use runs::{Habits, habits};

use crate::sessions::{Session, Sessions, Starter};
use crate::{Home, Time, database, from_seconds};
use anyhow::Result;
use chrono::TimeDelta;
use records::Record;
use rusqlite::Connection;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A rough figure, where no tokenizer is at hand.
pub const BYTES_PER_TOKEN: u64 = 4;
/// The last week, and the four that it is compared with.
pub const WEEKS_READ: i32 = 5;
/// The clock of a container may be a little ahead.
const CLOCK_SKEW: TimeDelta = TimeDelta::minutes(10);

#[derive(Clone, Debug, Default)]
pub struct Spend {
    /// Those with a charge in the weeks that are read.
    pub conversations: Vec<Conversation>,
    /// The start of the oldest session.
    pub since: Option<Time>,
    /// The start of each session in those weeks that has messages and no count of tokens.
    pub uncounted: Vec<Time>,
}

/// A chat, or one run of a job, with all that it has delegated.
#[derive(Clone, Debug)]
pub struct Conversation {
    pub id: String,
    pub starter: Starter,
    pub started: Time,
    pub has_ended: bool,
    pub charges: Vec<Charge>,
}

/// One request, or several that were made within a short time.
#[derive(Clone, Debug, Default)]
pub struct Charge {
    pub time: Time,
    pub work: Work,
    pub bill: Bill,
    /// About how many tokens of the history were written on the day itself. `None` if all were.
    pub history_of_the_day: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Work {
    #[default]
    Own,
    Delegated,
    /// Such as compression, or making a title.
    SideTask(Arc<str>),
}

impl Spend {
    pub fn read(home: &Home, sessions: &Sessions, now: Time) -> Result<Self> {
        database::history(home, |connection| Self::query(connection, sessions, now))
    }

    fn query(connection: &Connection, sessions: &Sessions, now: Time) -> rusqlite::Result<Self> {
        let start = now - TimeDelta::weeks(WEEKS_READ.into());
        let window = start..now + CLOCK_SKEW;
        let mut conversations = BTreeMap::new();
        let mut uncounted = Vec::new();
        let records = records::read(connection, sessions, start.timestamp() as f64)?;
        for (session, records) in sessions.all.iter().zip(&records) {
            if records.is_uncounted {
                uncounted.push(from_seconds(session.started));
            }
            let mut charges = charges_of(connection, session, &records.recent)?;
            charges.retain(|charge| window.contains(&charge.time));
            if !charges.is_empty() {
                conversations
                    .entry(session.first)
                    .or_insert_with(|| Conversation::new(&sessions.all[session.first]))
                    .charges
                    .extend(charges);
            }
            // Its latest session tells.
            if !session.is_delegated
                && let Some(conversation) = conversations.get_mut(&session.first)
            {
                conversation.has_ended = !records.is_open;
            }
        }
        Ok(Self {
            conversations: conversations.into_values().collect(),
            since: sessions
                .all
                .first()
                .map(|first| from_seconds(first.started)),
            uncounted,
        })
    }
}

impl Conversation {
    fn new(first: &Session) -> Self {
        Self {
            id: first.id.clone(),
            starter: first.starter.clone(),
            started: from_seconds(first.started),
            has_ended: true,
            charges: Vec::new(),
        }
    }
}

/// The messages are read only for a session that went on for some time.
fn charges_of(
    connection: &Connection,
    session: &Session,
    records: &[Record],
) -> rusqlite::Result<Vec<Charge>> {
    let mut replies = Vec::new();
    if records.iter().any(Record::is_long) {
        replies = dating::replies(connection, &session.id)?;
    }
    let mut charges = Vec::new();
    for record in records {
        charges.extend(dating::charges(record, &replies));
    }
    Ok(charges)
}
