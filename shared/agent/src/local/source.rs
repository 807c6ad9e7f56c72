//! Where a model comes from.

use super::model_files::Kind;
use crate::home::AgentHome;
use anyhow::{Result, bail};
use lean_home::files;
use lean_text::{Language, t};
use std::path::{Path, PathBuf};

pub(crate) struct Source {
    pub kind: Kind,
    /// What the file is called in the home.
    pub name: String,
    pub(super) place: Place,
}

pub(super) enum Place {
    File(PathBuf),
    /// `OWNER/REPOSITORY/FILE`
    Hub(String),
}

impl Source {
    /// From a file, a short name, or `OWNER/REPOSITORY/FILE`.
    pub fn parse(text: &str) -> Result<Self> {
        let path = Path::new(text);
        if path.exists() {
            let kind = Kind::of_content(path)?;
            return Ok(Self {
                kind,
                name: kind.file_name(&files::name(path)),
                place: Place::File(path.to_owned()),
            });
        }
        // These were meant as files on this machine.
        if text.starts_with(['/', '.', '~']) {
            bail!(t!("no-such-file", path = text));
        }
        let on_hub = behind_short_name(text).unwrap_or(text.to_owned());
        let Some(kind) = Kind::of_name(&on_hub) else {
            bail!(t!("unknown-local-model", name = text));
        };
        Ok(Self {
            kind,
            name: files::name(Path::new(&on_hub)),
            place: Place::Hub(on_hub),
        })
    }

    /// For speech, what the config names comes before what is built in.
    pub fn usual(home: &AgentHome, kind: Kind) -> Result<Self> {
        if kind != Kind::Chat
            && let Some(name) = home.settings.at(&kind.setting()).str()
            && !name.is_empty()
        {
            return Self::parse(name);
        }
        let is_chinese = home.is_in_china() || Language::current() == Language::Zh;
        Self::parse(match kind {
            Kind::Chat => "qwen2.5-0.5b",
            Kind::Whisper => "whisper-base",
            Kind::Voice if is_chinese => "zh_CN-huayan-medium",
            Kind::Voice => "en_US-ljspeech-medium",
        })
    }
}

/// The name of the file that a short name stands for. Any other name stays.
pub(super) fn file_name_behind(name: &str) -> String {
    match behind_short_name(name) {
        Some(on_hub) => files::name(Path::new(&on_hub)),
        None => name.to_owned(),
    }
}

fn behind_short_name(name: &str) -> Option<String> {
    if name.contains('/') {
        return None;
    }
    if let Some(size @ ("0.5b" | "1.5b")) = name.strip_prefix("qwen2.5-") {
        let repository = format!("Qwen/Qwen2.5-{}-Instruct-GGUF", size.to_uppercase());
        return Some(format!("{repository}/{name}-instruct-q4_k_m.gguf"));
    }
    if Kind::of_name(name).is_none()
        && let Some(size) = name.strip_prefix("whisper-")
    {
        return Some(format!("ggerganov/whisper.cpp/ggml-{size}.bin"));
    }
    if name.starts_with("ggml-") && name.ends_with(".bin") {
        return Some(format!("ggerganov/whisper.cpp/{name}"));
    }
    // Piper's voices are named like `en_US-ljspeech-medium`.
    let name = name.trim_end_matches(".onnx");
    let [
        locale,
        speaker,
        quality @ ("x_low" | "low" | "medium" | "high"),
    ] = name.split('-').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let (language, _) = locale.split_once('_')?;
    Some(format!(
        "rhasspy/piper-voices/{language}/{locale}/{speaker}/{quality}/{name}.onnx"
    ))
}
