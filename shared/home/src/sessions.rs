//! The rows of `sessions` in state.db, each traced to whoever started its work.

use crate::database::{self, column_or};
use crate::spend::Bill;
use crate::{Home, Names};
use anyhow::Result;
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The platform of all jobs.
pub const CRON: &str = "cron";
const SUBAGENT: &str = "subagent";

/// Who started a piece of work.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Starter {
    /// By its id.
    Job(String),
    Platform(String),
}

impl Starter {
    /// A job's sessions are named `cron_JOBID_DATE_TIME`.
    fn of(session_id: &str, source: &str) -> Self {
        if source == CRON
            && let Some(rest) = session_id.strip_prefix("cron_")
            && let Some(job) = rest.rsplitn(3, '_').nth(2)
        {
            return Self::Job(job.to_owned());
        }
        Self::Platform(source.to_owned())
    }

    pub fn platform(&self) -> &str {
        match self {
            Self::Job(_) => CRON,
            Self::Platform(name) => name,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Session {
    pub id: String,
    pub starter: Starter,
    /// The place of the session with which its conversation began. Compression may continue a
    /// conversation in a new session, and each subagent has one of its own.
    pub first: usize,
    pub is_delegated: bool,
    /// In Unix seconds.
    pub started: f64,
    pub has_ended: bool,
    pub has_messages: bool,
    /// Of its own requests. Side tasks are not in it.
    pub bill: Bill,
    parent: Option<String>,
    was_compressed: bool,
}

impl Session {
    fn query(known: &Names) -> String {
        let optional = |name| column_or(known, name, "NULL");
        format!(
            "SELECT {}, id, source, started_at, {}, {} IS NOT NULL, {} IS 'compression', {} > 0
             FROM sessions",
            Bill::columns(known),
            optional("parent_session_id"),
            optional("ended_at"),
            optional("end_reason"),
            column_or(known, "message_count", "0"),
        )
    }

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let column = |offset| Bill::COLUMNS + offset;
        let id: String = row.get(column(0))?;
        let source = row.get_ref(column(1))?.as_str()?;
        Ok(Self {
            bill: Bill::from_row(row)?,
            starter: Starter::of(&id, source),
            id,
            first: 0,
            is_delegated: source == SUBAGENT,
            started: row.get(column(2))?,
            parent: row.get(column(3))?,
            has_ended: row.get(column(4))?,
            was_compressed: row.get(column(5))?,
            has_messages: row.get::<_, Option<bool>>(column(6))? == Some(true),
        })
    }

    /// A branch, or a chat after `/new`, also names a parent, but is a conversation of its own.
    fn continues(&self, parent: &Self) -> bool {
        let is_nameless_run = self.starter == Starter::Platform(CRON.to_owned());
        self.is_delegated || parent.was_compressed || is_nameless_run
    }
}

/// The oldest first.
#[derive(Clone, Debug, Default)]
pub struct Sessions {
    pub all: Vec<Session>,
    places: HashMap<String, usize>,
}

impl Sessions {
    pub fn read(home: &Home) -> Result<Self> {
        database::history(home, Self::query)
    }

    fn query(connection: &Connection) -> rusqlite::Result<Self> {
        let known = database::columns(connection, "sessions")?;
        let mut all: Vec<Session> = connection
            .prepare(&Session::query(&known))?
            .query_map([], Session::from_row)?
            .collect::<Result<_, _>>()?;
        all.sort_by(|one, other| one.started.total_cmp(&other.started));

        // Only an earlier session is taken for a parent, so there can be no circle.
        let mut places = HashMap::with_capacity(all.len());
        for place in 0..all.len() {
            let (earlier, rest) = all.split_at_mut(place);
            let session = &mut rest[0];
            session.first = place;
            if let Some(id) = &session.parent
                && let Some(&parent_place) = places.get(id)
            {
                let parent: &Session = &earlier[parent_place];
                if session.continues(parent) {
                    session.starter = parent.starter.clone();
                    session.first = parent.first;
                    session.is_delegated |= parent.is_delegated;
                }
            }
            places.insert(session.id.clone(), place);
        }
        Ok(Self { all, places })
    }

    pub fn place_of(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    pub fn get(&self, id: &str) -> Option<&Session> {
        Some(&self.all[self.place_of(id)?])
    }

    /// The first session of each conversation.
    pub fn beginnings(&self) -> impl DoubleEndedIterator<Item = &Session> {
        let places = self.all.iter().enumerate();
        places.filter_map(|(place, session)| (session.first == place).then_some(session))
    }
}
