//! Mail, webhook and heartbeat. Each has a time limit and a few tries.

mod mail;
mod web;

use anyhow::Result;
use lean_checks::policy::notify::Notify;
use lean_home::dotenv::Variables;
use lean_home::files;
use std::time::Duration;

pub use web::Beat;

const TIME_LIMIT: Duration = Duration::from_secs(10);
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

pub struct Notifier<'a> {
    pub policy: &'a Notify,
    pub variables: &'a Variables,
}

enum Failure {
    /// The network or the server may be better in a moment.
    Passing(anyhow::Error),
    Lasting(anyhow::Error),
}

fn persevere(attempt: impl Fn() -> Result<(), Failure>) -> Result<()> {
    let mut pauses = PAUSES.into_iter();
    loop {
        match (attempt(), pauses.next()) {
            (Ok(()), _) => return Ok(()),
            (Err(Failure::Passing(_)), Some(pause)) => std::thread::sleep(pause),
            (Err(Failure::Passing(error) | Failure::Lasting(error)), _) => return Err(error),
        }
    }
}

impl Notifier<'_> {
    /// The policy's own certificates, as PEM.
    fn authorities(&self) -> Result<Option<Vec<u8>>> {
        self.policy
            .ca_file
            .as_deref()
            .map(|path| files::read_required(path, files::TEXT_LIMIT))
            .transpose()
    }
}
