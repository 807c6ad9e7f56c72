//! Requests that were saved, or that are captured from any program.

use crate::progress;
use anyhow::{Context, Result};
use lean_prompt::{Body, Capture, Facts, read_bodies};
use lean_snapshot::{RequestPair, Snapshot};
use lean_text::t;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug)]
pub enum Requests {
    Saved(Vec<PathBuf>),
    /// From runs of this command against a stand-in server.
    Captured {
        command: Vec<String>,
        port: Option<u16>,
    },
}

impl Requests {
    pub(crate) fn main(&self, snapshot: &Snapshot) -> Result<Facts> {
        match self {
            Self::Saved(paths) => Ok(Body::heaviest(main_bodies(paths)?)?.into_facts()),
            Self::Captured { command, port } => Ok(capture(command, *port, snapshot, 1)?.remove(0)),
        }
    }

    pub(crate) fn pair(&self, snapshot: &Snapshot) -> Result<RequestPair> {
        let requests = match self {
            Self::Saved(paths) => {
                let bodies = main_bodies(paths)?.into_iter().take(2);
                bodies.map(Body::into_facts).collect()
            }
            Self::Captured { command, port } => capture(command, *port, snapshot, 2)?,
        };
        let mut requests = requests.into_iter();
        let (first, second) = requests
            .next()
            .zip(requests.next())
            .with_context(|| t!("needs-two-requests"))?;
        Ok(RequestPair {
            first,
            second,
            are_fresh: matches!(self, Self::Captured { .. }),
        })
    }
}

fn main_bodies(paths: &[PathBuf]) -> Result<Vec<Body>> {
    let mut bodies = Vec::new();
    for path in paths {
        bodies.extend(read_bodies(path)?);
    }
    Ok(Body::without_side_requests(bodies))
}

fn capture(
    command: &[String],
    port: Option<u16>,
    snapshot: &Snapshot,
    runs: usize,
) -> Result<Vec<Facts>> {
    let _spinner = progress::spinner(t!("asking-agent"));
    let policy = &snapshot.policy.prompt;
    let capture = Capture {
        command,
        port: port.unwrap_or(0),
        time_limit: Duration::from_secs(policy.time_limit.into()),
        may_contact: &policy.may_contact,
    };
    capture.requests(runs)
}
