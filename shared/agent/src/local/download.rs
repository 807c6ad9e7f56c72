//! Downloads a model from a hub, with resume and a checksum.

use crate::AgentHome;
use crate::client::http;
use anyhow::{Context, Result, bail, ensure};
use lean_home::files;
use lean_text::{path as shown, t};
use reqwest::{StatusCode, header, redirect};
use sha2::{Digest, Sha256};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::time::Duration;

const TRIES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Hub {
    Huggingface,
    Modelscope,
}

pub(super) struct Remote {
    pub url: String,
    pub sha256: String,
    pub bytes: Option<u64>,
}

impl Remote {
    /// Asks the hub for the file's checksum and size.
    pub async fn find(
        home: &AgentHome,
        hub: Hub,
        source: &str,
        sha256: Option<&str>,
    ) -> Result<Self> {
        let [owner, repository, file] = source.splitn(3, '/').collect::<Vec<_>>()[..] else {
            bail!(t!("unknown-local-model", name = source))
        };
        ensure!(
            !owner.is_empty() && !owner.starts_with('.'),
            t!("no-such-file", path = source)
        );
        let (variable, usual) = [
            ("HF_ENDPOINT", "https://huggingface.co"),
            ("MODELSCOPE_ENDPOINT", "https://www.modelscope.cn"),
        ][hub as usize];
        let base = home
            .variables
            .get(variable)
            .unwrap_or_else(|| usual.to_owned())
            .trim_end_matches('/')
            .to_owned();
        let client = http(&base).timeout(Duration::from_secs(30)).build()?;
        let (url, told, bytes) = if hub == Hub::Huggingface {
            let url = format!("{base}/{owner}/{repository}/resolve/main/{file}");
            let response = client.head(&url).send().await?.error_for_status()?;
            let field = |names: [&str; 2]| {
                names.into_iter().find_map(|name| {
                    Some(
                        response
                            .headers()
                            .get(name)?
                            .to_str()
                            .ok()?
                            .trim_matches('"')
                            .to_owned(),
                    )
                })
            };
            (
                url,
                field(["x-linked-etag", "etag"]),
                field(["x-linked-size", "content-length"]).and_then(|size| size.parse().ok()),
            )
        } else {
            let listing = client
                .get(format!("{base}/api/v1/models/{owner}/{repository}/repo/files?Revision=master&Recursive=true"));
            let listing: serde_json::Value =
                listing.send().await?.error_for_status()?.json().await?;
            let entry = listing["Data"]["Files"]
                .as_array()
                .into_iter()
                .flatten()
                .find(|entry| entry["Path"] == file)
                .with_context(|| t!("no-such-file", path = source))?;
            (
                format!("{base}/models/{owner}/{repository}/resolve/master/{file}"),
                entry["Sha256"].as_str().map(str::to_owned),
                entry["Size"].as_u64(),
            )
        };
        let sha256 = sha256
            .map(str::to_owned)
            .or(told.filter(|told| told.len() == 64))
            .with_context(|| t!("no-checksum"))?;
        Ok(Self { url, sha256, bytes })
    }

    /// What has arrived stays in `part`, for the next try or the next run.
    pub async fn fetch(&self, part: &Path) -> Result<()> {
        let cannot_write = || t!("download-cannot-write", path = shown(part));
        let mut file = std::fs::File::options()
            .create(true)
            .append(true)
            .open(part)
            .with_context(cannot_write)?;
        file.try_lock().with_context(cannot_write)?;
        let client = http(&self.url)
            .redirect(redirect::Policy::limited(5))
            .read_timeout(Duration::from_secs(60))
            .build()?;
        let style =
            indicatif::ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}")?;
        let bar = indicatif::ProgressBar::new(self.bytes.unwrap_or(0))
            .with_style(style)
            .with_finish(indicatif::ProgressFinish::AndClear);
        for attempt in 1.. {
            let transfer = async {
                let response = client
                    .get(&self.url)
                    .header(header::RANGE, format!("bytes={}-", file.metadata()?.len()))
                    .send()
                    .await?;
                match response.status() {
                    StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
                    StatusCode::OK => file.set_len(0)?,
                    _ => {}
                }
                let mut response = response.error_for_status()?;
                bar.set_position(file.metadata()?.len());
                while let Some(chunk) = response.chunk().await? {
                    file.write_all(&chunk).with_context(cannot_write)?;
                    bar.inc(chunk.len() as u64);
                }
                file.sync_all().with_context(cannot_write)
            };
            match transfer.await {
                Err(error) if error.is::<reqwest::Error>() && attempt < TRIES => {
                    tokio::time::sleep(Duration::from_millis(300 * attempt)).await
                }
                Err(error) if error.is::<reqwest::Error>() => {
                    return Err(error.context(t!("download-broke-off")));
                }
                done => return done,
            }
        }
        Ok(())
    }
}

pub(super) fn checksum(path: &Path) -> Result<String> {
    let (mut reader, mut hash) = (
        BufReader::with_capacity(1 << 20, std::fs::File::open(path)?),
        Sha256::new(),
    );
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hash.update(chunk);
        let read = chunk.len();
        reader.consume(read);
    }
    Ok(files::hex(&hash.finalize()))
}
