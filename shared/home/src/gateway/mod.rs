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
    Running(Running),
}

#[derive(Clone, Debug)]
pub struct Running {
    pub started: Option<Time>,
    pub executable: Option<PathBuf>,
    pub environment: BTreeMap<String, String>,
    pub connected: Names,
}

impl Gateway {
    pub fn read(home: &Home, now: Time) -> Result<Self> {
        let home = serving_home(home);
        let state = status_file(&home, STATE_FILE);
        let Some(record) = files::json::<Value>(&home.join("gateway.pid"))? else {
            return Ok(match state {
                Some(_) => Self::Stopped,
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
            None => return Ok(Self::Died { last_seen }),
        };
        let started_by_heartbeat = heartbeat["start_time"].as_f64().map(from_seconds);
        Ok(Self::Running(Running {
            started: process.started.or(started_by_heartbeat),
            executable: record["argv"][0].as_str().map(PathBuf::from),
            environment: process.environment,
            connected: connected_platforms(&state.unwrap_or(Value::Null)),
        }))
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
