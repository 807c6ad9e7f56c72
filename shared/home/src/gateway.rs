//! Whether the gateway runs, and since when.

use crate::{Home, Names, Time, files, from_seconds, parse_time};
use anyhow::Result;
use chrono::TimeDelta;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The heartbeat is written every 30 seconds.
const HEARTBEAT_PATIENCE: TimeDelta = TimeDelta::minutes(5);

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
        let state = |home: &Home| {
            files::json::<Value>(&home.join("gateway_state.json"))
                .ok()
                .flatten()
        };
        let root = Home::at(&home.root);
        let served = state(&root)
            .and_then(|state| state["served_profiles"].as_array().cloned())
            .unwrap_or_default();
        let home = if served.contains(&home.profile().into()) {
            &root
        } else {
            home
        };
        let Some(record) = files::json::<Value>(&home.join("gateway.pid"))? else {
            return Ok(if state(home).is_some() {
                Self::Stopped
            } else {
                Self::NeverRan
            });
        };
        let pid = record["pid"].as_u64().or(record.as_u64()).unwrap_or(0);
        let heartbeat = files::json::<Value>(&home.join("state/gateway.heartbeat"))
            .ok()
            .flatten()
            .unwrap_or_default();
        let last_seen = heartbeat["updated_at"].as_str().and_then(parse_time);
        let ticks = start_ticks(pid).filter(|ticks| {
            record["start_time"]
                .as_u64()
                .is_none_or(|start| start == *ticks)
        });
        // From outside a container its process ids mean nothing, and the heartbeat is all there is.
        let beats = heartbeat["pid"] == pid
            && last_seen.is_some_and(|seen| now - seen < HEARTBEAT_PATIENCE);
        if ticks.is_none() && !beats && !exists_without_procfs(pid) {
            return Ok(Self::Died { last_seen });
        }
        let platforms = state(home)
            .and_then(|state| state["platforms"].as_object().cloned())
            .unwrap_or_default();
        Ok(Self::Running(Running {
            started: ticks
                .and_then(wall_time)
                .or(heartbeat["start_time"].as_f64().map(from_seconds)),
            executable: record["argv"][0].as_str().map(PathBuf::from),
            environment: ticks.map(|_| environment(pid)).unwrap_or_default(),
            connected: platforms
                .into_iter()
                .filter(|(_, link)| link["state"] == "connected")
                .map(|(name, _)| name)
                .collect(),
        }))
    }

    pub fn running(&self) -> Option<&Running> {
        if let Self::Running(running) = self {
            Some(running)
        } else {
            None
        }
    }
}

/// Field 22 of the process's stat file, which tells it from a later one with the same id.
fn start_ticks(pid: u64) -> Option<u64> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    fields.next().filter(|state| *state != "Z")?;
    fields.nth(18)?.parse().ok()
}

fn exists_without_procfs(pid: u64) -> bool {
    let pid = rustix::process::Pid::from_raw(pid.min(i32::MAX as u64) as i32);
    !cfg!(target_os = "linux")
        && pid.is_some_and(|pid| rustix::process::test_kill_process(pid).is_ok())
}

fn wall_time(ticks: u64) -> Option<Time> {
    let stat = std::fs::read_to_string("/proc/stat").ok()?;
    let boot: f64 = stat
        .lines()
        .find_map(|line| line.strip_prefix("btime "))?
        .parse()
        .ok()?;
    Some(from_seconds(
        boot + ticks as f64 / rustix::param::clock_ticks_per_second() as f64,
    ))
}

fn environment(pid: u64) -> BTreeMap<String, String> {
    let bytes = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    text.split('\0')
        .filter_map(|pair| pair.split_once('='))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}
