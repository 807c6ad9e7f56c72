//! The values that are plainly no secret: a number, a switch, a path, or the name of something in the home.

use crate::{Home, Names, files, platforms};
use std::path::Path;

/// Words that choose a behaviour, or stand in for a key that is not needed.
const SWITCHES: &str = "true false yes no on off none null auto all default enabled disabled always never manual \
    debug info warn warning error trace critical verbose quiet production development test local docker ssh \
    stdio http https json text utf-8 utf8 c.utf-8 application/json text/event-stream unused dummy empty not-needed";
const TELLING_WORDS: [&str; 8] = ["key", "pass", "pw", "pwd", "pat", "pin", "auth", "sid"];
const TELLING_PARTS: [&str; 10] = [
    "apikey",
    "token",
    "secret",
    "passw",
    "passphrase",
    "authorization",
    "cookie",
    "credential",
    "bearer",
    "accesskey",
];

/// Under such a name even a number is secret.
pub fn names_a_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_telling = |word: &str| {
        TELLING_WORDS.contains(&word) || TELLING_PARTS.iter().any(|part| word.contains(part))
    };
    // `MAX_TOKENS` counts them, and `KEY_ROTATION_MODE` is about one.
    name.rsplit(['_', '-'])
        .take(2)
        .any(|word| is_telling(word) && !word.ends_with("tokens"))
}

/// Long, with digits and letters, and neither a path nor a model's name.
pub(super) fn looks_random(value: &str) -> bool {
    value.len() >= 16
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && !value.contains(['/', ' ', '@'])
}

pub(super) struct Judge<'a> {
    pub homes: &'a [Home],
    /// Those that the configs give: of servers, toolsets and models.
    pub names: Names,
}

impl Judge<'_> {
    /// `is_credential`: the value's own name says that it is one.
    pub fn is_harmless(&self, value: &str, is_credential: bool) -> bool {
        let is_reference = value.starts_with("${") && value.ends_with('}');
        is_reference
            || SWITCHES
                .split(' ')
                .any(|switch| switch.eq_ignore_ascii_case(value))
            || is_number(value) && !is_credential
            || is_path(value, is_credential)
            || self.is_name(value)
            || !is_credential && self.is_everyday_word(value)
    }

    /// Such as a user called `hermes`. Our own messages are full of these.
    fn is_everyday_word(&self, value: &str) -> bool {
        let word = value.to_lowercase();
        let is_toolset = || {
            word.bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
                && crate::dialect::newest().catalog.knows(&word)
        };
        [
            "hermes", "home", "agent", "lean", "root", "user", "admin", "main",
        ]
        .contains(&word.as_str())
            || self
                .homes
                .iter()
                .any(|home| home.dir.iter().any(|folder| folder == value))
            || is_toolset()
    }

    fn is_name(&self, value: &str) -> bool {
        if self.names.contains(value) || platforms::is_known(value) {
            return true;
        }
        let could_be_one =
            value.len() <= 64 && !value.contains(['/', '\0']) && !value.starts_with('.');
        if !could_be_one {
            return false;
        }
        self.homes.iter().any(|home| home.profile() == value)
            || self
                .homes
                .first()
                .is_some_and(|home| has_skill_or_job(home, value))
    }
}

/// What cannot be read names nothing, and the value stays secret.
fn has_skill_or_job(home: &Home, name: &str) -> bool {
    let skills = home.join("skills");
    let categories = files::children(&skills).unwrap_or_default();
    [&skills]
        .into_iter()
        .chain(&categories)
        .any(|folder| folder.join(name).join("SKILL.md").exists())
        || crate::cron::jobs(home)
            .unwrap_or_default()
            .iter()
            .any(|job| job.name == name)
}

/// Also several, as in a list of user ids, and an address or a version.
fn is_number(value: &str) -> bool {
    value
        .chars()
        .all(|c| c.is_ascii_digit() || ".,:-+ ".contains(c))
}

/// A key in Base64 can begin with a slash.
fn is_path(value: &str, is_credential: bool) -> bool {
    if !["/", "~/", "./", "../"]
        .iter()
        .any(|start| value.starts_with(start))
    {
        return false;
    }
    let is_written_like_one = !value.contains(['+', '=']) && !value.split('/').any(looks_random);
    Path::new(value).exists()
        || is_written_like_one
            && (!is_credential || value.contains('.') && value.matches('/').count() > 1)
}
