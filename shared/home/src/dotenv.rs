//! The home's `.env`, in python-dotenv's dialect, over the environment of the process.

use crate::{Home, files};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub file: BTreeMap<String, String>,
    /// The running gateway's own environment: in a container, tokens may exist nowhere else.
    pub gateway: BTreeMap<String, String>,
    /// The environment of this program.
    pub process: BTreeMap<String, String>,
}

impl Variables {
    pub fn of_process() -> Self {
        let mut process = BTreeMap::new();
        for (name, value) in std::env::vars_os() {
            if let (Ok(name), Ok(value)) = (name.into_string(), value.into_string()) {
                process.insert(name, value);
            }
        }
        Self {
            process,
            ..Self::default()
        }
    }

    pub fn read(home: &Home) -> Result<Self> {
        Ok(Self {
            file: Self::read_file(&home.join(".env"))?,
            ..Self::of_process()
        })
    }

    pub fn read_file(path: &Path) -> Result<BTreeMap<String, String>> {
        Ok(files::text(path)?
            .split(['\n', '\r'])
            .filter_map(assignment)
            .collect())
    }

    /// Blank counts as unset.
    pub fn get(&self, name: &str) -> Option<String> {
        let value = self
            .file
            .get(name)
            .or(self.gateway.get(name))
            .or(self.process.get(name))?;
        if value.trim().is_empty() {
            None
        } else {
            Some(value.clone())
        }
    }

    /// `~`, `$NAME` and `${NAME}`, as Python expands a path. What is unset stays as written.
    pub fn expand(&self, text: &str) -> String {
        let user_dir = || Some(lean_text::path(crate::owner::user_dir()));
        shellexpand::full_with_context_no_errors(text, user_dir, |name| self.get(name)).into_owned()
    }
}

/// The name and the value that a line sets.
pub(crate) fn assignment(line: &str) -> Option<(String, String)> {
    let line = line.trim_start();
    if line.starts_with('#') {
        return None;
    }
    let (name, value) = line
        .strip_prefix("export ")
        .unwrap_or(line)
        .split_once('=')?;
    let value = match value.trim_start().chars().next() {
        Some(quote @ ('"' | '\'')) => unquote(&value.trim_start()[1..], quote),
        _ => value
            .split(" #")
            .next()?
            .split("\t#")
            .next()?
            .trim()
            .to_owned(),
    };
    Some((name.trim().to_owned(), value))
}

/// The text up to the closing quote.
fn unquote(text: &str, quote: char) -> String {
    let mut value = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character == quote {
            break;
        }
        if character == '\\'
            && let Some(escaped) = characters.next_if(|next| [quote, '\\'].contains(next))
        {
            value.push(escaped);
        } else {
            value.push(character);
        }
    }
    value
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_are_read_as_python_dotenv_reads_them() {
        for (line, value) in [
            ("A=b#c", Some("b#c")),
            ("  export A = b c  # why", Some("b c")),
            (r#"A="b \" # c" # why"#, Some("b \" # c")),
            ("A= # none yet", Some("")),
            ("# A=b", None),
        ] {
            assert_eq!(
                super::assignment(line),
                value.map(|value| ("A".to_owned(), value.to_owned())),
                "{line}"
            );
        }
    }
}
