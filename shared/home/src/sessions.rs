//! The rows of `sessions` in state.db, each traced to whoever started its work.

use crate::Home;
use crate::database::{self, column_or};
use anyhow::Result;
use rusqlite::Connection;
use rusqlite::types::FromSql;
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
}

/// A session that names a parent.
struct Link {
    parent: String,
    follows_compression: bool,
    /// Under the desktop app, a subagent has its parent's source and only this mark.
    is_delegated: bool,
}

impl Link {
    /// A branch, or a chat after `/new`, also names a parent, but is a conversation of its own.
    fn continues_the_parent(&self, session: &Session) -> bool {
        let is_nameless_run = session.starter == Starter::Platform(CRON.to_owned());
        session.is_delegated || self.follows_compression || is_nameless_run
    }
}

/// By the row of each session that has one.
fn links(connection: &Connection) -> rusqlite::Result<HashMap<i64, Link>> {
    let known = database::columns(connection, "sessions")?;
    let parent = column_or(&known, "parent_session_id", "NULL");
    let end_reason = column_or(&known, "end_reason", "NULL");
    let config = column_or(&known, "model_config", "NULL");
    let mut statement = connection.prepare(&format!(
        "SELECT row, parent, (SELECT {end_reason} FROM sessions WHERE id = parent) IS 'compression',
                coalesce(instr(config, '\"_delegate_from\"'), 0) > 0
         FROM (SELECT rowid AS row, {parent} AS parent, {config} AS config FROM sessions)
         WHERE parent > ''"
    ))?;
    let links = statement.query_map([], |row| {
        let link = Link {
            parent: row.get(1)?,
            follows_compression: row.get(2)?,
            is_delegated: row.get(3)?,
        };
        Ok((row.get(0)?, link))
    })?;
    links.collect()
}

/// By row. A row may hold a whole prompt, but one column alone comes from Hermes's index of it.
fn column<T: FromSql>(connection: &Connection, name: &str) -> rusqlite::Result<HashMap<i64, T>> {
    connection
        .prepare(&format!("SELECT rowid, {name} FROM sessions"))?
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect()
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
        // So that all queries see the same rows.
        let transaction = connection.unchecked_transaction()?;
        let ids = column::<String>(&transaction, "id")?;
        let sources = column::<String>(&transaction, "source")?;
        let links = links(&transaction)?;
        let mut starts = Vec::from_iter(column::<f64>(&transaction, "started_at")?);
        starts.sort_unstable_by(|(one_row, one), (other_row, other)| {
            one.total_cmp(other).then(one_row.cmp(other_row))
        });

        let mut sessions = Self {
            all: Vec::with_capacity(starts.len()),
            places: HashMap::with_capacity(starts.len()),
        };
        for (row, started) in starts {
            let id = &ids[&row];
            let source = &sources[&row];
            let link = links.get(&row);
            let session = Session {
                id: id.clone(),
                starter: Starter::of(id, source),
                first: sessions.all.len(),
                is_delegated: source == SUBAGENT || link.is_some_and(|link| link.is_delegated),
                started,
            };
            sessions.add(session, link);
        }
        Ok(sessions)
    }

    /// Only an earlier session is taken for a parent, so there can be no circle.
    fn add(&mut self, mut session: Session, link: Option<&Link>) {
        if let Some(link) = link
            && link.continues_the_parent(&session)
            && let Some(parent) = self.get(&link.parent)
        {
            session.starter = parent.starter.clone();
            session.first = parent.first;
            session.is_delegated |= parent.is_delegated;
        }
        self.places.insert(session.id.clone(), self.all.len());
        self.all.push(session);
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
