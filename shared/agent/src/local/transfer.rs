//! Brings a model's files into the home.

use super::download;
use super::hub::{Hub, RemoteFile};
use super::model_files::{self, Kind, PART_SUFFIX, voice_config_path};
use super::source::{Place, Source};
use crate::home::AgentHome;
use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use lean_home::files;
use lean_text::{path as shown, t};
use std::fs;
use std::path::{Path, PathBuf};

/// What it takes to have a model in the home. Planning it changes nothing.
pub(crate) struct Transfer {
    pub path: PathBuf,
    kind: Kind,
    way: Way,
    sha256: Option<String>,
}

enum Way {
    IsThere,
    Copy(PathBuf),
    Download(RemoteFile),
}

impl Transfer {
    /// `sha256` overrides the hub's checksum.
    pub async fn plan(
        home: &AgentHome,
        source: &Source,
        hub: Option<Hub>,
        sha256: Option<&str>,
    ) -> Result<Self> {
        let path = model_files::folder(home).join(&source.name);
        let mut sha256 = sha256.map(str::to_owned);
        let way = match &source.place {
            Place::File(file) => {
                let config = voice_config_path(file);
                if source.kind == Kind::Voice && !config.exists() {
                    bail!(t!("voice-needs-config", path = shown(config)));
                }
                Way::Copy(file.clone())
            }
            Place::Hub(_) if path.exists() => Way::IsThere,
            Place::Hub(on_hub) => {
                let remote = find(home, hub, source.kind, on_hub).await?;
                sha256 = sha256.or(remote.sha256().map(str::to_owned));
                ensure!(sha256.is_some(), t!("no-checksum"));
                Way::Download(remote)
            }
        };
        Ok(Self {
            path,
            kind: source.kind,
            way,
            sha256,
        })
    }

    pub fn url(&self) -> Option<&str> {
        match &self.way {
            Way::Download(remote) => Some(&remote.url),
            _ => None,
        }
    }

    /// The room that it still needs, as far as that is known.
    pub fn bytes(&self) -> u64 {
        let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
        match &self.way {
            Way::IsThere => 0,
            Way::Copy(file) => size(file),
            Way::Download(remote) => {
                let arrived = size(&part_of(&self.path));
                remote.bytes.unwrap_or(0).saturating_sub(arrived)
            }
        }
    }

    /// A voice's config comes first, so that a model that is there is whole.
    pub async fn run(&self, progress_bar: fn() -> ProgressBar) -> Result<()> {
        let part = part_of(&self.path);
        let config = voice_config_path(&self.path);
        let config_part = part_of(&config);
        match &self.way {
            Way::IsThere => return self.check_installed(),
            Way::Copy(file) => {
                if self.kind == Kind::Voice {
                    copy(&voice_config_path(file), &config_part)?;
                }
                copy(file, &part)?;
            }
            Way::Download(remote) => {
                if self.kind == Kind::Voice {
                    // Hubs give no SHA-256 for so small a file, so no earlier part is trusted.
                    files::if_present(fs::remove_file(&config_part), &config_part)?;
                    let url = format!("{}.json", remote.url);
                    download::fetch(&url, &config_part, ProgressBar::hidden()).await?;
                }
                let progress = progress_bar();
                progress.set_length(remote.bytes.unwrap_or(0));
                download::fetch(&remote.url, &part, progress).await?;
            }
        }
        self.check_part(&part)?;
        if self.kind == Kind::Voice {
            fs::rename(config_part, config)?;
        }
        Ok(fs::rename(part, &self.path)?)
    }

    fn check_part(&self, part: &Path) -> Result<()> {
        if let Some(Mismatch { found, expected }) = self.mismatch(part)? {
            // Resuming could never mend it.
            fs::remove_file(part)?;
            bail!(t!("wrong-checksum", found, expected));
        }
        self.kind.check(part)
    }

    fn check_installed(&self) -> Result<()> {
        if let Some(Mismatch { found, expected }) = self.mismatch(&self.path)? {
            let name = files::name(&self.path);
            bail!(t!("installed-checksum", name, found, expected));
        }
        Ok(())
    }

    fn mismatch(&self, file: &Path) -> Result<Option<Mismatch>> {
        let Some(expected) = self.sha256.clone() else {
            return Ok(None);
        };
        let found = model_files::sha256(file)?;
        if found.eq_ignore_ascii_case(&expected) {
            return Ok(None);
        }
        Ok(Some(Mismatch { found, expected }))
    }
}

struct Mismatch {
    found: String,
    expected: String,
}

async fn find(home: &AgentHome, hub: Option<Hub>, kind: Kind, on_hub: &str) -> Result<RemoteFile> {
    let hub = hub.unwrap_or(Hub::nearest(home));
    match hub.find(home, on_hub).await {
        // The makers of the speech models publish them on Hugging Face alone.
        Err(_) if kind != Kind::Chat && hub != Hub::Huggingface => {
            Hub::Huggingface.find(home, on_hub).await
        }
        outcome => outcome,
    }
}

fn part_of(path: &Path) -> PathBuf {
    path.with_file_name(files::name(path) + PART_SUFFIX)
}

fn copy(file: &Path, part: &Path) -> Result<()> {
    files::if_present(fs::remove_file(part), part)?;
    if let Err(error) = fs::copy(file, part) {
        // Half a copy cannot be resumed, and may have filled the disk.
        let _ = fs::remove_file(part);
        return Err(error).context(t!("cannot-write", path = shown(part)));
    }
    Ok(())
}
