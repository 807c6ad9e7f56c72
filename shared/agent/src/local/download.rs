//! Downloads a file, and resumes where a transfer broke off.

use crate::http;
use anyhow::{Context, Result};
use backon::Retryable;
use indicatif::ProgressBar;
use lean_text::t;
use reqwest::header::RANGE;
use reqwest::redirect::Policy;
use reqwest::{Client, StatusCode};
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

const PAUSES: [Duration; 3] = [
    Duration::from_millis(300),
    Duration::from_millis(600),
    Duration::from_millis(900),
];
const MAX_SILENCE: Duration = Duration::from_secs(60);

/// What has arrived stays in `part`, for the next try or the next run.
pub(super) async fn fetch(url: &str, part: &Path, progress: ProgressBar) -> Result<()> {
    let file = open_locked(part).with_context(|| cannot_write(part))?;
    // Hubs redirect to their storage. No key is sent, so following is safe.
    let client = http::client_for(url)
        .redirect(Policy::limited(http::MAX_REDIRECTS))
        .read_timeout(MAX_SILENCE)
        .build()?;
    let download = Download {
        client,
        url,
        part,
        file,
        progress,
    };
    let outcome = (|| download.append_rest())
        .retry(PAUSES.into_iter())
        .sleep(tokio::time::sleep)
        .when(is_network_error)
        .await;
    match outcome {
        Err(error) if is_network_error(&error) => Err(error.context(t!("download-broke-off"))),
        outcome => outcome,
    }
}

struct Download<'a> {
    client: Client,
    url: &'a str,
    part: &'a Path,
    file: File,
    progress: ProgressBar,
}

impl Download<'_> {
    async fn append_rest(&self) -> Result<()> {
        let mut file = &self.file;
        let range = format!("bytes={}-", file.metadata()?.len());
        let response = self
            .client
            .get(self.url)
            .header(RANGE, range)
            .send()
            .await?;
        match response.status() {
            // Nothing is left to get.
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
            // The server ignores the range, and sends the whole file.
            StatusCode::OK => file.set_len(0)?,
            _ => {}
        }
        let mut response = response.error_for_status()?;
        self.progress.set_position(file.metadata()?.len());
        while let Some(chunk) = response.chunk().await? {
            file.write_all(&chunk)
                .with_context(|| cannot_write(self.part))?;
            self.progress.inc(chunk.len() as u64);
        }
        file.sync_all().with_context(|| cannot_write(self.part))
    }
}

/// The lock keeps two downloads from appending to one file.
fn open_locked(part: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).open(part)?;
    file.try_lock()?;
    Ok(file)
}

fn is_network_error(error: &anyhow::Error) -> bool {
    error.is::<reqwest::Error>()
}

fn cannot_write(part: &Path) -> String {
    t!("download-cannot-write", path = lean_text::path(part))
}
