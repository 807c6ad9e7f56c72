//! An answer becomes a WAV, through Piper.

use super::{language, plain};
use crate::home::AgentHome;
use crate::local::{Engine, Kind, voice_config_path};
use crate::process;
use anyhow::{Context, Result, bail, ensure};
use lean_home::files;
use lean_text::{path as shown, t};
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub(crate) struct Voice<'a> {
    home: &'a AgentHome,
    model: PathBuf,
    /// In English. A voice that someone trained at home may not tell it.
    language: Option<String>,
}

impl<'a> Voice<'a> {
    pub fn configured(home: &'a AgentHome) -> Result<Self> {
        match Kind::Voice.configured_file(home) {
            Some(model) => Self::open(home, model),
            None => bail!(t!("no-voice")),
        }
    }

    /// Fails unless all that it needs is there.
    pub fn open(home: &'a AgentHome, model: PathBuf) -> Result<Self> {
        Kind::Voice.check(&model)?;
        Engine::Piper.find(home)?;
        let config_path = voice_config_path(&model);
        let Some(config) = files::json::<Value>(&config_path)? else {
            bail!(t!("voice-needs-config", path = shown(config_path)));
        };
        let language = config["language"]["name_english"]
            .as_str()
            .map(str::to_owned);
        Ok(Self {
            home,
            model,
            language,
        })
    }

    /// On a failure `target` stays as it is.
    pub async fn speak(&self, answer: &str, target: &Path) -> Result<()> {
        let text = plain::spoken_text(answer);
        ensure!(!text.is_empty(), t!("nothing-to-speak"));
        if let Some(name) = &self.language
            && let Some(language) = language::named(name)
            && !language::can_speak(language, &text)
        {
            bail!(t!(
                "voice-cannot-speak",
                voice = files::name(&self.model),
                language = name
            ));
        }

        let scratch = tempfile::tempdir()?;
        let input = scratch.path().join("answer.txt");
        let wav = scratch.path().join("answer.wav");
        fs::write(&input, text)?;
        let mut piper = Engine::Piper.command(self.home)?;
        piper
            .arg("--model")
            .arg(&self.model)
            .arg("--output_file")
            .arg(&wav)
            // Under cron, Python might take the text for ASCII.
            .env("PYTHONUTF8", "1")
            .stdin(File::open(input)?);
        process::output(&mut piper).await?;

        let sound = fs::read(wav).context("piper")?;
        fs::write(target, sound).with_context(|| t!("cannot-write", path = shown(target)))
    }

    pub async fn test(&self) -> Result<()> {
        // Every language has a word for it.
        self.speak("1", tempfile::NamedTempFile::new()?.path())
            .await
    }
}
