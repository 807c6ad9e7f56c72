//! The home's `.env`, in python-dotenv's dialect, over the environment of the process.

use crate::files;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub file: BTreeMap<String, String>,
    /// The running gateway's own environment: in a container, tokens may exist nowhere else.
    pub gateway: BTreeMap<String, String>,
}

impl Variables {
    pub fn read_file(path: &Path) -> anyhow::Result<BTreeMap<String, String>> {
        Ok(files::text(path)?
            .split(['\n', '\r'])
            .filter_map(assignment)
            .collect())
    }

    /// Blank counts as unset.
    pub fn get(&self, name: &str) -> Option<String> {
        let own = self
            .file
            .get(name)
            .or_else(|| self.gateway.get(name))
            .cloned();
        own.or_else(|| std::env::var(name).ok())
            .filter(|value| !value.trim().is_empty())
    }

    /// `~`, `$NAME` and `${NAME}`, as Python expands a path. What is unset stays as written.
    pub fn expand(&self, text: &str) -> String {
        let user = || Some(lean_text::path(crate::owner::user_dir()));
        shellexpand::full_with_context_no_errors(text, user, |name| self.get(name)).into_owned()
    }
}

pub(crate) fn assignment(line: &str) -> Option<(String, String)> {
    let line = line.trim_start();
    let (name, value) = line
        .strip_prefix("export ")
        .unwrap_or(line)
        .split_once('=')
        .filter(|_| !line.starts_with('#'))?;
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

fn unquote(text: &str, quote: char) -> String {
    let (mut value, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next().filter(|character| *character != quote) {
        let escaped = if character == '\\' {
            characters.next_if(|next| [quote, '\\'].contains(next))
        } else {
            None
        };
        value.push(escaped.unwrap_or(character));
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
