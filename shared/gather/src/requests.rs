//! Requests that were saved, or that are captured from any program.

use crate::progress;
use anyhow::{Context, Result};
use lean_prompt::{Body, Capture, Facts};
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
        Ok(Body::heaviest(self.bodies(snapshot, 1)?)?.into_facts())
    }

    pub(crate) fn pair(&self, snapshot: &Snapshot) -> Result<RequestPair> {
        let mut requests = self.bodies(snapshot, 2)?.into_iter().map(Body::into_facts);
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

    /// The main requests of the files, or that of each of `runs` runs of the command.
    fn bodies(&self, snapshot: &Snapshot, runs: usize) -> Result<Vec<Body>> {
        match self {
            Self::Saved(paths) => {
                let mut bodies = Vec::new();
                for path in paths {
                    bodies.extend(Body::read(path)?);
                }
                Ok(Body::without_side_requests(bodies))
            }
            Self::Captured { command, port } => {
                let _spinner = progress::spinner(t!("asking-agent"));
                let time_limit = Duration::from_secs(snapshot.policy.prompt.time_limit.into());
                let capture = Capture {
                    command,
                    port: port.unwrap_or(0),
                    time_limit,
                };
                capture
                    .requests(runs)?
                    .into_iter()
                    .map(Body::heaviest)
                    .collect()
            }
        }
    }
}
