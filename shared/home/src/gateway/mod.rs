//! Whether the gateway runs, and since when.

mod process;

use crate::{Home, Names, Time, files, from_seconds, parse_time};
use anyhow::Result;
use chrono::TimeDelta;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The heartbeat is written every 30 seconds.
const HEARTBEAT_PATIENCE: TimeDelta = TimeDelta::minutes(5);
const WARM_UP: TimeDelta = TimeDelta::minutes(5);
const STATE_FILE: &str = "gateway_state.json";
const HEARTBEAT_FILE: &str = "state/gateway.heartbeat";

#[derive(Clone, Debug)]
pub enum Gateway {
    NeverRan,
    /// A clean stop removes gateway.pid.
    Stopped,
    Died {
        last_seen: Option<Time>,
    },
    /// It ended by itself, since it could not work.
    FailedToStart {
        reason: Option<String>,
    },
    Running(Running),
}

#[derive(Clone, Debug)]
pub struct Running {
    pub started: Option<Time>,
    pub executable: Option<PathBuf>,
    pub environment: BTreeMap<String, String>,
    /// By platform. `None` unless the gateway's state is of this process, in full operation, and of
    /// this home alone.
    pub links: Option<BTreeMap<String, Link>>,
    pub connected: Names,
}

/// What the gateway says of one platform.
#[derive(Clone, Debug)]
pub struct Link {
    pub state: LinkState,
    pub code: String,
    pub error: Option<String>,
    pub since: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkState {
    /// Connected, or off on purpose.
    Fine,
    Trying,
    GivenUp,
}

impl Running {
    /// It has had the time to connect, and to catch up with its jobs.
    pub fn is_warm(&self, now: Time) -> bool {
        self.started.is_none_or(|started| now - started > WARM_UP)
    }
}

impl Link {
    fn of(record: &Value) -> Self {
        let state = match record["state"].as_str() {
            Some("fatal" | "paused") => LinkState::GivenUp,
            Some("retrying" | "connecting" | "disconnected") => LinkState::Trying,
            _ => LinkState::Fine,
        };
        // Each new try is an update too.
        let since = match state {
            LinkState::Trying => &record["retrying_since"],
            LinkState::GivenUp | LinkState::Fine => &record["updated_at"],
        };
        Self {
            state,
            code: record["error_code"].as_str().unwrap_or("").to_owned(),
            error: record["error_message"].as_str().map(str::to_owned),
            since: since.as_str().and_then(parse_time),
        }
    }
}

impl Gateway {
    pub fn read(home: &Home, now: Time) -> Result<Self> {
        let own_dir = &home.dir;
        let home = serving_home(home);
        let state = status_file(&home, STATE_FILE);
        let failure = state.as_ref().and_then(Self::failed_start);
        let Some(record) = files::json::<Value>(&home.join("gateway.pid"))? else {
            return Ok(match state {
                Some(_) => failure.unwrap_or(Self::Stopped),
                None => Self::NeverRan,
            });
        };
        // The file may hold the bare number. No process has the id 0.
        let pid = record["pid"].as_u64().or(record.as_u64()).unwrap_or(0);

        let heartbeat = status_file(&home, HEARTBEAT_FILE).unwrap_or(Value::Null);
        let last_seen = heartbeat["updated_at"].as_str().and_then(parse_time);
        let is_beating = heartbeat["pid"] == pid
            && last_seen.is_some_and(|seen| now - seen < HEARTBEAT_PATIENCE);

        let process = match process::find(pid, record["start_time"].as_u64()) {
            Some(process) => process,
            // From outside a container its process ids mean nothing, and the heartbeat is all there
            // is.
            None if is_beating => process::Details::default(),
            None => return Ok(failure.unwrap_or(Self::Died { last_seen })),
        };
        let started_by_heartbeat = heartbeat["start_time"].as_f64().map(from_seconds);
        let state = state.unwrap_or(Value::Null);
        let is_in_operation = matches!(
            state["gateway_state"].as_str(),
            Some("running" | "degraded")
        );
        let tells_of_this_home = state["pid"] == pid && is_in_operation && home.dir == *own_dir;
        Ok(Self::Running(Running {
            links: tells_of_this_home.then(|| links(&state)),
            started: process.started.or(started_by_heartbeat),
            executable: record["argv"][0].as_str().map(PathBuf::from),
            environment: process.environment,
            connected: connected_platforms(&state),
        }))
    }

    fn failed_start(state: &Value) -> Option<Self> {
        let reason = state["exit_reason"].as_str().map(str::to_owned);
        (state["gateway_state"] == "startup_failed").then_some(Self::FailedToStart { reason })
    }

    pub fn running(&self) -> Option<&Running> {
        match self {
            Self::Running(running) => Some(running),
            _ => None,
        }
    }
}

/// These files only add detail to gateway.pid, so one that cannot be read counts as absent.
fn status_file(home: &Home, name: &str) -> Option<Value> {
    files::json(&home.join(name)).ok().flatten()
}

/// The default profile's gateway may serve other profiles too.
fn serving_home(home: &Home) -> Home {
    let root = Home::at(&home.root);
    if let Some(state) = status_file(&root, STATE_FILE)
        && let Some(served) = state["served_profiles"].as_array()
        && served.contains(&home.profile().into())
    {
        return root;
    }
    home.clone()
}

fn links(state: &Value) -> BTreeMap<String, Link> {
    let mut links = BTreeMap::new();
    for (name, record) in state["platforms"].as_object().into_iter().flatten() {
        links.insert(name.clone(), Link::of(record));
    }
    links
}

fn connected_platforms(state: &Value) -> Names {
    let mut connected = Names::new();
    if let Some(platforms) = state["platforms"].as_object() {
        for (name, link) in platforms {
            if link["state"] == "connected" {
                connected.insert(name.clone());
            }
        }
    }
    connected
}
