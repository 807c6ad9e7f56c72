//! When a delivery is tried again.

use anyhow::Result;
use backon::BlockingRetryable;
use std::time::Duration;

const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

pub(crate) enum Failure {
    /// The network or the server may be better in a moment.
    Transient(anyhow::Error),
    Permanent(anyhow::Error),
}

pub(crate) fn with_retries(attempt: impl FnMut() -> Result<(), Failure>) -> Result<()> {
    let outcome = attempt
        .retry(PAUSES.into_iter())
        .when(|failure| matches!(failure, Failure::Transient(_)))
        .call();
    match outcome {
        Ok(()) => Ok(()),
        Err(Failure::Transient(error) | Failure::Permanent(error)) => Err(error),
    }
}
