//! Reads the places in which a home keeps credentials. A file that is damaged is read as far as it goes.

use super::harmless::{Judge, looks_random, names_a_secret};
use crate::dotenv::{Variables, assignment};
use crate::{Home, Names, files, settings};
use lean_config::{Document, Node, Value};
use regex_lite::Regex;
use std::path::Path;
use std::sync::LazyLock;

/// Of auth.json, the fields that say what a login is for.
const DESCRIBES_LOGIN: [&str; 12] = [
    "provider",
    "active_provider",
    "label",
    "source",
    "auth_type",
    "auth_mode",
    "token_type",
    "scope",
    "last_status",
    "updated_at",
    "expires_at",
    "last_refresh",
];

struct Candidate {
    value: String,
    /// Its name says that it is one.
    is_credential: bool,
}

#[derive(Default)]
struct Found {
    candidates: Vec<Candidate>,
    names: Names,
    /// The config that is being read.
    source: String,
}

/// What the values below a key of the config are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Ordinary,
    EnvOrHeaders,
    Names,
}

pub(super) fn secrets(home: &Home, variables: Option<&Variables>) -> Vec<String> {
    let mut homes = vec![home.clone()];
    homes.extend(
        home.all_profiles()
            .unwrap_or_default()
            .into_iter()
            .filter(|other| other != home),
    );
    let mut found = Found::default();
    for home in &homes {
        found.read_dotenv(&lenient_text(&home.join(".env")));
        found.read_config(&lenient_text(&home.config_path()));
        found.read_logins(&lenient_text(&home.join("auth.json")));
    }
    found.read_config(&lenient_text(&settings::managed_path()));
    // The environment is full of other things, so there the name must tell.
    let own = std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    for (name, value) in own.chain(
        variables
            .into_iter()
            .flat_map(|variables| variables.gateway.clone()),
    ) {
        if names_a_secret(&name) && name != "PWD" {
            found.add(&name, &value);
        } else {
            found.add_parts_of_urls(&value);
        }
    }
    let judge = Judge {
        homes: &homes,
        names: found.names,
    };
    found
        .candidates
        .retain(|candidate| !judge.is_harmless(&candidate.value, candidate.is_credential));
    found
        .candidates
        .into_iter()
        .map(|candidate| candidate.value)
        .collect()
}

/// What cannot be read here cannot be read by the agent either, and so is in none of its logs.
fn lenient_text(path: &Path) -> String {
    files::text(path).unwrap_or_default()
}

impl Found {
    fn push(&mut self, value: &str, is_credential: bool) {
        if !value.trim().is_empty() {
            self.candidates.push(Candidate {
                value: value.trim().to_owned(),
                is_credential,
            });
        }
    }

    /// The value, and each part of it that may turn up alone.
    fn add(&mut self, name: &str, value: &str) {
        let is_credential =
            names_a_secret(name) || value.len() >= 6 && name.split('_').any(names_a_secret);
        self.push(value, is_credential);
        self.add_parts_of_urls(value);
        self.add_labelled_parts(value);
        // `user:PASSWORD`, and `Scheme TOKEN`.
        match value.trim().split([':', ' ']).collect::<Vec<_>>()[..] {
            [_, last] if value.contains(':') && !value.contains('/') => {
                self.push(last, is_credential)
            }
            [first, last] if first.starts_with(char::is_uppercase) && last.len() >= 8 => {
                self.push(last, false)
            }
            _ => {}
        }
        let parts: Vec<&str> = value.split([',', ';', '\n']).collect();
        for part in parts
            .iter()
            .filter(|part| parts.len() > 1 && part.len() >= 8)
        {
            self.push(part, false);
        }
        if !is_credential {
            return;
        }
        for pair in value.split(';') {
            // `Bearer TOKEN`, a cookie's `name=VALUE`, and `user:PASSWORD`.
            let last = pair
                .trim()
                .trim_end_matches('=')
                .rsplit([' ', '=', ':'])
                .next()
                .unwrap_or("");
            if last.len() >= 8 && !pair.contains("://") {
                self.push(last, true);
            }
        }
    }

    /// Such as the password in a connection string, or in JSON.
    fn add_labelled_parts(&mut self, text: &str) {
        static PAIRS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"([\w-]+)["']?\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|([^\s;,&"'{}]+))"#)
                .expect("a valid pattern")
        });
        if !text.contains(['=', ':']) {
            return;
        }
        for pair in PAIRS
            .captures_iter(text)
            .filter(|pair| names_a_secret(&pair[1]))
        {
            for value in pair.iter().skip(2).flatten() {
                self.push(value.as_str(), true);
            }
        }
    }

    fn add_parts_of_urls(&mut self, text: &str) {
        for (_, rest) in text
            .split_whitespace()
            .filter_map(|word| word.split_once("://"))
        {
            let (login, address) = rest.rsplit_once('@').unwrap_or(("", rest));
            match login.split_once(':') {
                Some((_, password)) => self.push_decoded(password, true),
                None if looks_random(login) => self.push_decoded(login, true),
                None => {}
            }
            let (path, query) = address.split_once('?').unwrap_or((address, ""));
            for part in path.split('/').skip(1).filter(|part| looks_random(part)) {
                self.push_decoded(part, false);
            }
            for pair in query.split(['&', '#']) {
                let (name, value) = pair.split_once('=').unwrap_or(("", pair));
                self.push_decoded(value, names_a_secret(name));
            }
        }
    }

    /// Masking finds the escaped forms of a value, so the plain one covers them.
    fn push_decoded(&mut self, escaped: &str, is_credential: bool) {
        self.push(
            &percent_encoding::percent_decode_str(escaped).decode_utf8_lossy(),
            is_credential,
        );
    }

    /// Line by line, since a value that a later line replaces was in use before.
    fn read_dotenv(&mut self, text: &str) {
        for line in text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.starts_with('#'))
        {
            match assignment(line) {
                Some((name, value)) if !value.trim_matches(['=', '"', '\'']).is_empty() => {
                    self.add(&name, &value)
                }
                // A line of a quoted value that has several, such as a private key.
                _ if line.len() >= 8 && line.contains(|c: char| c.is_ascii_lowercase()) => {
                    self.push(line.trim_end_matches(['"', '\'']), false);
                }
                _ => {}
            }
        }
    }

    fn read_logins(&mut self, text: &str) {
        static STRINGS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"("(?:[^"\\]|\\.)*"|\d+)(\s*:)?"#).expect("a valid pattern")
        });
        let mut key = String::new();
        for found in STRINGS.captures_iter(text) {
            let string: String = serde_json::from_str(&found[1])
                .unwrap_or_else(|_| found[1].trim_matches('"').to_owned());
            if found.get(2).is_some() {
                key = string;
            } else if key.ends_with("url") {
                self.add_parts_of_urls(&string);
            } else if !found[1].starts_with('"') {
                self.push(
                    &string,
                    is_credential_setting(&key) && !key.contains("expire"),
                );
            } else if !DESCRIBES_LOGIN.contains(&key.as_str()) {
                self.add(&key, &string);
            }
        }
    }

    fn read_config(&mut self, text: &str) {
        match Document::parse(text) {
            Ok(document) => {
                self.source = text.to_owned();
                self.read_node(&document.root, Place::Ordinary, "");
                // Of a key that is set twice, the tree has only the later value.
                if !document.duplicates.is_empty() {
                    self.read_loose_yaml(text);
                }
            }
            Err(_) => self.read_loose_yaml(text),
        }
    }

    /// Takes a `Place` and not the parent's key. LLVM's IPSCCP pass miscompiles a function that passes one of its own
    /// parameters to itself in an earlier position, and `cargo install --git` builds with that pass.
    fn read_node(&mut self, node: &Node, place: Place, key: &str) {
        let below = match key {
            _ if place == Place::EnvOrHeaders => place,
            "toolsets" | "platform_toolsets" | "disabled_toolsets" | "model" | "default"
            | "provider" => Place::Names,
            _ if key == "env"
                || key.ends_with("_env") && node.is_map()
                || key.ends_with("headers") =>
            {
                Place::EnvOrHeaders
            }
            _ if place == Place::Names && !node.is_map() && !names_a_secret(key) => place,
            _ => Place::Ordinary,
        };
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
                self.read_arguments(&node.one_or_many());
                self.read_arguments(
                    &items
                        .iter()
                        .map(|item| self.as_written(item))
                        .collect::<Vec<_>>(),
                );
            }
            Value::List(items) => items
                .iter()
                .for_each(|item| self.read_node(item, below, key)),
            Value::Null | Value::Bool(_) => {}
            _ => {
                let text = node.python_str();
                if below == Place::EnvOrHeaders || is_credential_setting(key) {
                    self.add(key, &text);
                    self.add(key, &self.as_written(node));
                } else if key == "command" || key == "args" {
                    self.read_arguments(&shlex::split(&text).unwrap_or_default());
                } else if below == Place::Names && !text.contains("://") {
                    self.names.insert(text);
                } else {
                    self.add_parts_of_urls(&text);
                }
            }
        }
    }

    /// YAML reads `0123` as 83, and a diff shows the file's own spelling.
    fn as_written(&self, node: &Node) -> String {
        self.source
            .get(node.span.clone())
            .unwrap_or("")
            .trim_matches(['"', '\''])
            .to_owned()
    }

    fn read_arguments(&mut self, words: &[String]) {
        let mut flag = "";
        for word in words {
            self.add_parts_of_urls(word);
            self.add_labelled_parts(word);
            // MySQL's `-pPASSWORD`.
            self.push(
                word.strip_prefix("-p")
                    .filter(|rest| rest.len() >= 6)
                    .unwrap_or(""),
                false,
            );
            let takes_pair = ["-e", "--env", "-H", "--header", "--headers"].contains(&flag);
            let pair = if takes_pair {
                word.split_once(['=', ':'])
            } else {
                word.split_once('=')
            };
            match pair {
                _ if names_a_secret(flag)
                    || ["-p", "-u", "--user"].contains(&flag) && !word.starts_with('-') =>
                {
                    self.add(if flag == "-p" { flag } else { "password" }, word);
                }
                Some((name, value))
                    if takes_pair || names_a_secret(name) || looks_random(value) =>
                {
                    self.add(name, value)
                }
                None if looks_random(word) && !word.contains('.') && !word.starts_with('-') => {
                    self.push(word, false)
                }
                // A whole command line for `sh -c`.
                _ if word.contains(' ') => {
                    let inner = shlex::split(word).unwrap_or_default();
                    if inner.len() > 1 {
                        self.read_arguments(&inner);
                    }
                }
                _ => {}
            }
            flag = if word.starts_with('-') && !word.contains('=') {
                word
            } else {
                ""
            };
        }
    }

    /// Without a tree it is not known what is under `env`, so every value counts that is not a plain word.
    fn read_loose_yaml(&mut self, text: &str) {
        static TOKENS: LazyLock<Regex> = LazyLock::new(|| {
            let quoted = r#""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"#;
            Regex::new(&format!(r"([\w.-]+):(?:\s|$)|{quoted}|[^\s,\[\]{{}}]+"))
                .expect("a valid pattern")
        });
        let mut words = Vec::new();
        for line in text
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with('#'))
        {
            let mut key = "";
            for found in TOKENS.captures_iter(line) {
                if let Some(name) = found.get(1) {
                    key = name.as_str();
                    self.names.insert(key.to_owned());
                    // A plain value may have spaces and commas, up to the end of its line.
                    if is_credential_setting(key)
                        || key.starts_with(|c: char| c.is_ascii_uppercase())
                    {
                        let rest = line[name.end() + 1..].split(" #").next().unwrap_or("");
                        self.add(key, rest.trim().trim_matches(['"', '\'']));
                    }
                    continue;
                }
                if found[0].starts_with('#') {
                    break;
                }
                let value = Document::parse(&found[0])
                    .ok()
                    .and_then(|own| own.root.str().map(str::to_owned));
                let value = value.unwrap_or_else(|| found[0].trim_matches(['"', '\'']).to_owned());
                let is_word = value.len() < 16
                    && value
                        .chars()
                        .all(|c| c.is_ascii_lowercase() || "_-".contains(c));
                if !is_word
                    || is_credential_setting(key)
                    || key.starts_with(|c: char| c.is_ascii_uppercase())
                {
                    self.add(key, &value);
                }
                if value != "-" {
                    words.push(value);
                }
            }
        }
        self.read_arguments(&words);
    }
}

/// `auth: oauth` is a mode, and `key_env` and `record_key` name a variable and a key of the keyboard.
fn is_credential_setting(key: &str) -> bool {
    names_a_secret(key)
        && !["auth", "record_key"].contains(&key)
        && !key.ends_with("_env")
        && !key.ends_with("_mode")
}
