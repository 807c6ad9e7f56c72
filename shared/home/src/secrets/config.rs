//! Finds what may be secret in a config.yaml, even in one that does not parse.

use super::candidates::Candidates;
use super::harmless::{is_credential_setting, names_a_secret};
use crate::Names;
use lean_config::{Document, Node, Value};
use regex::Regex;
use std::sync::LazyLock;

const KEYS_OF_NAMES: [&str; 6] = [
    "toolsets",
    "platform_toolsets",
    "disabled_toolsets",
    "model",
    "default",
    "provider",
];
const LONGEST_PLAIN_WORD: usize = 15;
const QUOTES: [char; 2] = ['"', '\''];

/// A key with its colon, a quoted value, or a bare one.
static YAML_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let key = r"(?<key>[[:word:].-]+):(?:[[:space:]]|$)";
    let quoted = r#""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"#;
    let bare = r"[^[:space:],\[\]{}]+";
    Regex::new(&format!("{key}|{quoted}|{bare}")).expect("a valid pattern")
});

/// What the values below a key of the config are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Ordinary,
    EnvOrHeaders,
    Names,
}

impl Place {
    /// The place that `key`, whose value is `node`, opens within this one.
    fn below(self, key: &str, node: &Node) -> Self {
        let is_env = key == "env" || (key.ends_with("_env") && node.is_map());
        if self == Self::EnvOrHeaders || is_env || key.ends_with("headers") {
            return Self::EnvOrHeaders;
        }
        let continues_names = self == Self::Names && !node.is_map() && !names_a_secret(key);
        if KEYS_OF_NAMES.contains(&key) || continues_names {
            return Self::Names;
        }
        Self::Ordinary
    }
}

/// `names` gains those that the config gives to servers, toolsets and models, which are no secrets.
pub(super) fn read(text: &str, candidates: &mut Candidates, names: &mut Names) {
    let mut reader = Reader {
        text,
        candidates,
        names,
    };
    let Ok(document) = Document::parse(text) else {
        reader.read_loosely();
        return;
    };
    reader.read_node(&document.root, Place::Ordinary, "");
    // Of a key that is set twice, the tree has only the later value.
    if !document.duplicates.is_empty() {
        reader.read_loosely();
    }
}

struct Reader<'a> {
    text: &'a str,
    candidates: &'a mut Candidates,
    names: &'a mut Names,
}

impl Reader<'_> {
    fn read_node(&mut self, node: &Node, place: Place, key: &str) {
        let below = place.below(key, node);
        match &node.value {
            Value::Map(entries) => {
                for entry in entries {
                    if key == "mcp_servers" {
                        self.names.insert(entry.name().into_owned());
                    }
                    self.read_node(&entry.value, below, &entry.name());
                }
            }
            Value::List(items) if key == "args" => {
                let written: Vec<_> = items.iter().map(|item| self.as_written(item)).collect();
                self.candidates.add_command_line(&node.one_or_many());
                self.candidates.add_command_line(&written);
            }
            Value::List(items) => {
                for item in items {
                    self.read_node(item, below, key);
                }
            }
            Value::Null | Value::Bool(_) => {}
            _ => self.read_scalar(node, below, key),
        }
    }

    fn read_scalar(&mut self, node: &Node, place: Place, key: &str) {
        let value = node.python_str();
        if place == Place::EnvOrHeaders || is_credential_setting(key) {
            let written = self.as_written(node);
            self.candidates.add(key, &value);
            self.candidates.add(key, &written);
        } else if key == "command" || key == "args" {
            if let Some(words) = shlex::split(&value) {
                self.candidates.add_command_line(&words);
            }
        } else if place == Place::Names && !value.contains("://") {
            self.names.insert(value);
        } else {
            self.candidates.add_parts_of_urls(&value);
        }
    }

    /// YAML reads `0123` as 83, and a diff shows the file's own spelling.
    fn as_written(&self, node: &Node) -> String {
        let written = self.text.get(node.span.clone()).unwrap_or("");
        written.trim_matches(QUOTES).to_owned()
    }

    /// Without a tree it is not known what is under `env`, so every value counts that is not a
    /// plain word.
    fn read_loosely(&mut self) {
        let mut values = Vec::new();
        for line in self.text.lines() {
            let line = line.trim();
            if !line.starts_with('#') {
                self.read_line_loosely(line, &mut values);
            }
        }
        // Any of them may be an entry of `args`.
        self.candidates.add_command_line(&values);
    }

    fn read_line_loosely(&mut self, line: &str, values: &mut Vec<String>) {
        let mut key = "";
        for token in YAML_TOKEN.captures_iter(line) {
            if let Some(found) = token.name("key") {
                key = found.as_str();
                self.names.insert(key.to_owned());
                // A plain value may have spaces and commas, up to the end of its line.
                if may_hold_a_secret(key) {
                    let rest = &line[found.end() + ":".len()..];
                    let (value, _comment) = rest.split_once(" #").unwrap_or((rest, ""));
                    self.candidates.add(key, value.trim().trim_matches(QUOTES));
                }
                continue;
            }
            if token[0].starts_with('#') {
                break;
            }
            let value = unquote(&token[0]);
            if may_hold_a_secret(key) || !is_plain_word(&value) {
                self.candidates.add(key, &value);
            }
            if value != "-" {
                values.push(value);
            }
        }
    }
}

/// A key with a capital is likely that of a variable or a header.
fn may_hold_a_secret(key: &str) -> bool {
    is_credential_setting(key) || key.starts_with(|c: char| c.is_ascii_uppercase())
}

fn unquote(token: &str) -> String {
    if let Ok(document) = Document::parse(token)
        && let Some(text) = document.root.str()
    {
        return text.to_owned();
    }
    token.trim_matches(QUOTES).to_owned()
}

fn is_plain_word(value: &str) -> bool {
    value.len() <= LONGEST_PLAIN_WORD && value.chars().all(|c| matches!(c, 'a'..='z' | '_' | '-'))
}
