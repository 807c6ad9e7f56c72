//! Asks a model hub where a file is, and for its checksum and size.

use crate::home::AgentHome;
use crate::http;
use anyhow::{Result, bail};
use lean_text::t;
use reqwest::header::LOCATION;
use reqwest::{Client, Response};
use serde_json::Value;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const SHA256_HEX_LENGTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Hub {
    Huggingface,
    Modelscope,
}

/// What a hub says of a file.
pub(super) struct RemoteFile {
    pub url: String,
    checksum: Option<String>,
    pub bytes: Option<u64>,
}

impl RemoteFile {
    /// For a small file, a hub may give a hash of another kind.
    pub fn sha256(&self) -> Option<&str> {
        let checksum = self.checksum.as_deref();
        checksum.filter(|checksum| checksum.len() == SHA256_HEX_LENGTH)
    }
}

impl Hub {
    pub(super) fn nearest(home: &AgentHome) -> Self {
        if home.is_in_china() {
            Self::Modelscope
        } else {
            Self::Huggingface
        }
    }

    /// `source` is `OWNER/REPOSITORY/FILE`.
    pub(super) async fn find(self, home: &AgentHome, source: &str) -> Result<RemoteFile> {
        let location = Location::parse(source)?;
        let endpoint = self.endpoint(home);
        let client = http::client_for(&endpoint).timeout(TIME_LIMIT).build()?;
        match self {
            Self::Huggingface => find_on_huggingface(&client, &endpoint, &location).await,
            Self::Modelscope => find_on_modelscope(&client, &endpoint, &location).await,
        }
    }

    fn endpoint(self, home: &AgentHome) -> String {
        let mirror = home.variables.get(match self {
            Self::Huggingface => "HF_ENDPOINT",
            Self::Modelscope => "MODELSCOPE_ENDPOINT",
        });
        let usual = match self {
            Self::Huggingface => "https://huggingface.co",
            Self::Modelscope => "https://www.modelscope.cn",
        };
        let endpoint = mirror.as_deref().unwrap_or(usual);
        endpoint.trim_end_matches('/').to_owned()
    }
}

struct Location<'a> {
    /// `OWNER/REPOSITORY`
    repository: String,
    file: &'a str,
}

impl<'a> Location<'a> {
    fn parse(source: &'a str) -> Result<Self> {
        let mut parts = source.splitn(3, '/');
        let (Some(owner), Some(repository), Some(file)) =
            (parts.next(), parts.next(), parts.next())
        else {
            bail!(t!("unknown-local-model", name = source));
        };
        Ok(Self {
            repository: format!("{owner}/{repository}"),
            file,
        })
    }
}

async fn find_on_huggingface(
    client: &Client,
    endpoint: &str,
    location: &Location<'_>,
) -> Result<RemoteFile> {
    let Location { repository, file } = location;
    let url = format!("{endpoint}/{repository}/resolve/main/{file}");
    let response = describe(client, &url).await?;
    // For a large file the response is a redirect, whose `x-linked-` headers describe its target.
    let checksum = first_header(&response, &["x-linked-etag", "etag"]);
    let size = first_header(&response, &["x-linked-size", "content-length"]);
    Ok(RemoteFile {
        url,
        checksum: checksum.map(str::to_owned),
        bytes: size.and_then(|size| size.parse().ok()),
    })
}

/// The response to a HEAD that tells of the file. A renamed repository, a mirror and a small file
/// each redirect without telling.
async fn describe(client: &Client, url: &str) -> Result<Response> {
    let mut response = client.head(url).send().await?;
    for _ in 0..http::MAX_REDIRECTS {
        let Some(location) = http::header(&response, LOCATION) else {
            break;
        };
        if response.headers().contains_key("x-linked-size") {
            break;
        }
        let next = response.url().join(location)?;
        response = client.head(next).send().await?;
    }
    Ok(response.error_for_status()?)
}

fn first_header<'a>(response: &'a Response, names: &[&str]) -> Option<&'a str> {
    let value = names
        .iter()
        .find_map(|name| http::header(response, *name))?;
    Some(value.trim_matches('"'))
}

async fn find_on_modelscope(
    client: &Client,
    endpoint: &str,
    location: &Location<'_>,
) -> Result<RemoteFile> {
    let Location { repository, file } = location;
    let listing_url =
        format!("{endpoint}/api/v1/models/{repository}/repo/files?Revision=master&Recursive=true");
    let response = client.get(listing_url).send().await?.error_for_status()?;
    let listing: Value = response.json().await?;
    if let Some(entries) = listing["Data"]["Files"].as_array()
        && let Some(entry) = entries.iter().find(|entry| entry["Path"] == *file)
    {
        return Ok(RemoteFile {
            url: format!("{endpoint}/models/{repository}/resolve/master/{file}"),
            checksum: entry["Sha256"].as_str().map(str::to_owned),
            bytes: entry["Size"].as_u64(),
        });
    }
    bail!(t!("no-such-file", path = format!("{repository}/{file}")))
}
