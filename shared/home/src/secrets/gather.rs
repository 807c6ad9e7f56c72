//! Reads the places in which a home keeps credentials.
//! A file that is damaged is read as far as it goes.

use super::candidates::Candidates;
use super::config;
use super::harmless::{Judge, is_credential_setting, names_a_secret};
use crate::dotenv::{Variables, assignment};
use crate::{Home, Names, files, settings};
use regex::Regex;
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
/// A shorter line of `.env` that assigns nothing is a slip, and no part of a key.
const SHORTEST_CONTINUATION: usize = 8;

/// A string or a number. With a colon after it, it is a key.
static JSON_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?<literal>"(?:[^"\\]|\\.)*"|[0-9]+)(?<colon>[[:space:]]*:)?"#)
        .expect("a valid pattern")
});

pub(super) fn secrets(home: &Home, variables: Option<&Variables>) -> Vec<String> {
    let homes = with_other_profiles(home);
    let mut candidates = Candidates::default();
    let mut names = Names::new();
    for home in &homes {
        read_dotenv(&lenient_text(&home.join(".env")), &mut candidates);
        config::read(
            &lenient_text(&home.config_path()),
            &mut candidates,
            &mut names,
        );
        read_logins(&lenient_text(&home.join("auth.json")), &mut candidates);
    }
    config::read(
        &lenient_text(&settings::managed_path()),
        &mut candidates,
        &mut names,
    );
    for (name, value) in std::env::vars_os() {
        if let (Some(name), Some(value)) = (name.to_str(), value.to_str()) {
            read_environment_variable(name, value, &mut candidates);
        }
    }
    if let Some(variables) = variables {
        for (name, value) in &variables.gateway {
            read_environment_variable(name, value, &mut candidates);
        }
    }

    let judge = Judge::new(&homes, names);
    let mut secrets = Vec::new();
    for candidate in candidates.found {
        if !judge.is_harmless(&candidate.value, candidate.is_credential) {
            secrets.push(candidate.value);
        }
    }
    secrets
}

/// The home itself comes first.
/// Profiles that cannot be listed cannot be served by the agent either.
fn with_other_profiles(home: &Home) -> Vec<Home> {
    let mut homes = vec![home.clone()];
    for profile in home.all_profiles().unwrap_or_default() {
        if profile != *home {
            homes.push(profile);
        }
    }
    homes
}

/// What cannot be read here cannot be read by the agent either, and so is in none of its logs.
fn lenient_text(path: &Path) -> String {
    files::text(path).unwrap_or_default()
}

/// The environment is full of other things, so there the name must tell.
fn read_environment_variable(name: &str, value: &str, candidates: &mut Candidates) {
    if names_a_secret(name) && name != "PWD" {
        candidates.add(name, value);
    } else {
        candidates.add_parts_of_urls(value);
    }
}

/// Line by line, since a value that a later line replaces was in use before.
fn read_dotenv(text: &str, candidates: &mut Candidates) {
    for line in text.split(['\n', '\r']) {
        let line = line.trim();
        if line.starts_with('#') {
            continue;
        }
        // A line of Base64 that ends in padding only looks like an assignment.
        if let Some((name, value)) = assignment(line)
            && !value.trim_matches(['=', '"', '\'']).is_empty()
        {
            candidates.add(&name, &value);
        } else if continues_a_value(line) {
            candidates.push(line.trim_end_matches(['"', '\'']), false);
        }
    }
}

/// A quoted value may have several lines, as a private key has.
fn continues_a_value(line: &str) -> bool {
    line.len() >= SHORTEST_CONTINUATION && line.contains(|c: char| c.is_ascii_lowercase())
}

/// Token by token, so that a half-written auth.json gives what it has.
fn read_logins(text: &str, candidates: &mut Candidates) {
    // A home without the file need not compile the pattern.
    if text.is_empty() {
        return;
    }
    let mut key = String::new();
    for token in JSON_TOKEN.captures_iter(text) {
        let literal = &token["literal"];
        let is_number = !literal.starts_with('"');
        let value = match serde_json::from_str::<String>(literal) {
            Ok(unescaped) => unescaped,
            Err(_) => literal.trim_matches('"').to_owned(),
        };
        if token.name("colon").is_some() {
            key = value;
        } else if key.ends_with("url") {
            candidates.add_parts_of_urls(&value);
        } else if is_number {
            let is_credential = is_credential_setting(&key) && !key.contains("expire");
            candidates.push(&value, is_credential);
        } else if !DESCRIBES_LOGIN.contains(&key.as_str()) {
            candidates.add(&key, &value);
        }
    }
}
