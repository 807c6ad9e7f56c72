//! The model files in a home.

use super::source;
use crate::home::AgentHome;
use crate::lineup::{self, AUTO, CHOICE_SETTING};
use crate::models::Slot;
use crate::providers::Tier;
use anyhow::{Result, bail, ensure};
use lean_config::Edit;
use lean_home::files;
use lean_text::{path as shown, t};
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// A file has this after its name until it is whole and checked.
pub(super) const PART_SUFFIX: &str = ".part";
const HASH_BUFFER_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Chat,
    Whisper,
    Voice,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Chat, Self::Whisper, Self::Voice];

    fn suffix(self) -> &'static str {
        match self {
            Self::Chat => ".gguf",
            Self::Whisper => ".bin",
            Self::Voice => ".onnx",
        }
    }

    /// How such a file starts. For ONNX that is only the tag of its first field.
    fn magic(self) -> &'static [u8] {
        match self {
            Self::Chat => b"GGUF",
            Self::Whisper => b"lmgg",
            Self::Voice => b"\x08",
        }
    }

    /// Where the config names the file in use.
    pub fn setting(self) -> Vec<&'static str> {
        match self {
            Self::Chat => Slot::Extra(Tier::Embedded).path_of("default"),
            Self::Whisper => vec!["speech", "whisper"],
            Self::Voice => vec!["speech", "voice"],
        }
    }

    pub(super) fn of_name(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| name.ends_with(kind.suffix()))
    }

    pub(super) fn of_content(path: &Path) -> Result<Self> {
        let Some((file, _)) = files::open(path)? else {
            bail!(t!("no-such-file", path = shown(path)));
        };
        let mut start = Vec::new();
        file.take(4).read_to_end(&mut start)?;
        match Self::ALL
            .into_iter()
            .find(|kind| start.starts_with(kind.magic()))
        {
            Some(kind) => Ok(kind),
            None => bail!(t!("not-a-model", path = shown(path))),
        }
    }

    /// Fails unless the file exists and starts as one of this kind does.
    pub fn check(self, path: &Path) -> Result<()> {
        ensure!(
            Self::of_content(path)? == self,
            t!("wrong-kind-of-model", path = shown(path))
        );
        Ok(())
    }

    /// `name` may lack its suffix.
    pub(super) fn file_name(self, name: &str) -> String {
        format!("{}{}", name.trim_end_matches(self.suffix()), self.suffix())
    }

    /// The file that the config names: one in the home, or any by its whole path.
    pub fn configured_file(self, home: &AgentHome) -> Option<PathBuf> {
        match home.settings.at(&self.setting()).str() {
            None | Some("") => None,
            Some(name) => {
                let name = home.variables.expand(&source::file_name_behind(name));
                Some(folder(home).join(self.file_name(&name)))
            }
        }
    }
}

pub struct ModelFile {
    pub name: String,
    pub bytes: u64,
    pub(crate) kind: Kind,
}

pub(crate) fn folder(home: &AgentHome) -> PathBuf {
    home.join("models")
}

/// A Piper voice is two files.
pub(crate) fn voice_config_path(voice: &Path) -> PathBuf {
    voice.with_added_extension("json")
}

pub fn installed(home: &AgentHome) -> Result<Vec<ModelFile>> {
    let mut models = Vec::new();
    for path in files::children(&folder(home))? {
        let name = files::name(&path);
        if let Some(kind) = Kind::of_name(&name) {
            let bytes = path.metadata()?.len();
            models.push(ModelFile { name, bytes, kind });
        }
    }
    Ok(models)
}

/// Deletes a model or its unfinished download, and gives the line that says so.
pub fn remove(home: &mut AgentHome, model: &str) -> Result<String> {
    let model = source::file_name_behind(model);
    for kind in Kind::ALL {
        let name = kind.file_name(&model);
        let own_names = [name.clone(), format!("{name}.json")];
        // Only what the folder lists is deleted, so a name cannot lead out of it.
        let mut paths = files::children(&folder(home))?;
        paths.retain(|path| {
            let found = files::name(path);
            own_names
                .iter()
                .any(|own| own == found.trim_end_matches(PART_SUFFIX))
        });
        if paths.is_empty() {
            continue;
        }

        let mut edits = Vec::new();
        if kind.configured_file(home) == Some(folder(home).join(&name)) {
            edits.push(Edit::new(&kind.setting(), ""));
        }
        let main_setting = Slot::Main.path_of("default");
        if home.settings.at(&main_setting).str() == Some(&name) {
            edits.push(Edit::new(&main_setting, ""));
        }
        // Otherwise every new conversation would ask for a model that is gone.
        if kind == Kind::Chat
            && !edits.is_empty()
            && lineup::choice(home) == Some(Tier::Embedded.name())
        {
            edits.push(Edit::new(CHOICE_SETTING, AUTO));
        }
        home.edit_config(&edits)?;
        for path in paths {
            fs::remove_file(path)?;
        }
        return Ok(t!("model-removed", name));
    }
    bail!(t!("no-such-file", path = shown(folder(home).join(model))))
}

/// In hex. The file is streamed, since a model may be larger than the memory that is free.
pub(super) fn sha256(path: &Path) -> Result<String> {
    let mut reader = BufReader::with_capacity(HASH_BUFFER_BYTES, File::open(path)?);
    let mut hasher = Sha256::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(files::hex(&hasher.finalize()));
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}
