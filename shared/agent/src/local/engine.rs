//! The programs that run models and read sound. They are run, never linked.

use super::model_files::Kind;
use crate::home::AgentHome;
use crate::process;
use anyhow::{Result, anyhow, ensure};
use lean_text::t;
use std::path::PathBuf;
use std::time::Duration;
use tokio::process::Command;

const CHECK_TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Engine {
    Llama,
    Whisper,
    Ffmpeg,
    Piper,
}

impl Engine {
    pub fn needed_for(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Chat => &[Self::Llama],
            Kind::Whisper => &[Self::Ffmpeg, Self::Whisper],
            Kind::Voice => &[Self::Piper],
        }
    }

    pub fn program(self) -> &'static str {
        match self {
            Self::Llama => "llama-server",
            Self::Whisper => "whisper-cli",
            Self::Ffmpeg => "ffmpeg",
            Self::Piper => "piper",
        }
    }

    /// On conda-forge, or for Piper on PyPI.
    pub fn package(self) -> &'static str {
        match self {
            Self::Llama => "llama.cpp",
            Self::Whisper => "whisper.cpp",
            Self::Ffmpeg => "ffmpeg",
            Self::Piper => "piper-tts",
        }
    }

    /// Roughly the room that its package takes, with all that it depends on.
    pub fn bytes(self) -> u64 {
        let mebibytes = match self {
            Self::Llama => 950,
            Self::Whisper => 200,
            Self::Ffmpeg => 700,
            Self::Piper => 400,
        };
        mebibytes << 20
    }

    /// Each has an environment of its own: llama.cpp and whisper.cpp bring different ggml
    /// libraries.
    pub(super) fn folder(self, home: &AgentHome) -> PathBuf {
        home.join("engines").join(self.package())
    }

    /// The program that the config names instead.
    pub fn configured(self, home: &AgentHome) -> Option<&str> {
        match self {
            Self::Llama => home.settings.at(&["models", "embedded", "server"]).str(),
            _ => None,
        }
    }

    /// The home's own copy comes before PATH: it is there because PATH had none that works.
    pub fn find(self, home: &AgentHome) -> Result<PathBuf> {
        if let Some(program) = self.configured(home) {
            return which::which(program).map_err(|_| anyhow!(t!("no-such-file", path = program)));
        }
        which::which(self.folder(home).join("bin").join(self.program()))
            .or_else(|_| which::which(self.program()))
            .map_err(|_| anyhow!(t!("needs-engine", program = self.program())))
    }

    pub fn command(self, home: &AgentHome) -> Result<Command> {
        Ok(process::command(home, self.find(home)?))
    }

    /// Fails unless the program starts, and is the one that is meant. Debian's `piper` sets up
    /// mice.
    pub async fn check(self, home: &AgentHome) -> Result<()> {
        let path = self.find(home)?;
        let mut command = process::command(home, &path);
        let help = process::output(command.arg("--help"));
        let help = tokio::time::timeout(CHECK_TIME_LIMIT, help).await??;
        let sign = match self {
            Self::Ffmpeg => "ffmpeg",
            Self::Llama | Self::Whisper | Self::Piper => "--model",
        };
        ensure!(
            help.stdout.contains(sign) || help.stderr.contains(sign),
            t!("another-program", path = lean_text::path(path))
        );
        Ok(())
    }
}
