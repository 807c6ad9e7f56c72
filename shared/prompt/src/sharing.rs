//! Lets the probes of several profiles start an MCP server once between them.
//!
//! `probe/lean_sharing.py` records, plays back, and decides which servers are the same. This half
//! carries the recordings from one probe to the next, and keeps two probes from recording the same
//! server side by side.

use lean_home::server::Server;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// What servers wrote, each under a digest of all that led up to it.
pub(crate) type Recordings = BTreeMap<String, String>;

/// A local server as the config has it, before Hermes fills in variables.
///
/// It only tells which probes should wait for each other. If it is wrong about two servers, that
/// costs time.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LocalServer {
    command_line: Vec<String>,
    variables: BTreeMap<String, Option<String>>,
    folder: Option<String>,
}

impl LocalServer {
    /// `None` for a remote server.
    pub fn of(server: &Server) -> Option<Self> {
        let command_line = server.arguments();
        if command_line.is_empty() {
            return None;
        }
        let mut variables = BTreeMap::new();
        for variable in server.entry.get("env").entries() {
            let value = variable.value.text().map(String::from);
            variables.insert(variable.name().into_owned(), value);
        }
        Some(Self {
            command_line,
            variables,
            folder: server.entry.get("cwd").str().map(str::to_owned),
        })
    }
}

/// What local MCP servers have answered during one run.
///
/// It can hold secrets, so it has neither `Debug` nor `Serialize`.
#[derive(Default)]
pub struct SharedServers {
    state: Mutex<State>,
    claim_ended: Condvar,
}

#[derive(Default)]
struct State {
    recordings: Recordings,
    /// A probe that is still running is the first to start these.
    claimed: BTreeSet<LocalServer>,
    /// They are recorded or will never be, so waiting for them gains nothing.
    tried: BTreeSet<LocalServer>,
}

/// Keeps other probes of the same servers waiting until it is dropped.
pub(crate) struct Claim<'a> {
    shared: &'a SharedServers,
    servers: BTreeSet<LocalServer>,
}

impl SharedServers {
    /// Waits until none of the servers is claimed, and then claims those that no probe has tried.
    pub(crate) fn claim(&self, servers: BTreeSet<LocalServer>) -> Claim<'_> {
        let mut state = self.state();
        while !state.claimed.is_disjoint(&servers) {
            state = self
                .claim_ended
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
        let untried: BTreeSet<LocalServer> = servers.difference(&state.tried).cloned().collect();
        state.claimed.extend(untried.clone());
        Claim {
            shared: self,
            servers: untried,
        }
    }

    pub(crate) fn recordings(&self) -> Recordings {
        self.state().recordings.clone()
    }

    pub(crate) fn add(&self, recordings: Recordings) {
        self.state().recordings.extend(recordings);
    }

    /// A panic in one profile's check must not stop the others.
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let mut state = self.shared.state();
        for server in std::mem::take(&mut self.servers) {
            state.claimed.remove(&server);
            state.tried.insert(server);
        }
        self.shared.claim_ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn server(command: &str) -> BTreeSet<LocalServer> {
        BTreeSet::from([LocalServer {
            command_line: vec![command.to_owned()],
            ..LocalServer::default()
        }])
    }

    #[test]
    fn a_second_probe_of_a_server_waits_for_the_recording() {
        let shared = SharedServers::default();
        let first = shared.claim(server("files"));
        std::thread::scope(|scope| {
            let second = scope.spawn(|| {
                let _claim = shared.claim(server("files"));
                shared.recordings()
            });
            std::thread::sleep(Duration::from_millis(50));
            shared.add(Recordings::from([("point".into(), "reply".into())]));
            drop(first);
            assert_eq!(second.join().unwrap().len(), 1);
        });
    }

    #[test]
    fn nobody_waits_for_another_server_or_for_one_that_was_tried() {
        let shared = SharedServers::default();
        drop(shared.claim(server("files")));
        let _browser = shared.claim(server("browser"));
        let second = shared.claim(server("files"));
        let third = shared.claim(server("files"));
        assert!(second.servers.is_empty() && third.servers.is_empty());
    }
}
