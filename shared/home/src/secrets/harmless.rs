//! The values that are plainly no secret: a number, a switch, a path, or the name of something in
//! the home.

use super::shapes::has_letters_and_digits;
use crate::{Home, Names, cron, dialect, files, platforms};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

/// Words that choose a behaviour, or stand in for a key that is not needed.
const SWITCHES: &[&str] = &[
    "true",
    "false",
    "yes",
    "no",
    "on",
    "off",
    "none",
    "null",
    "auto",
    "all",
    "default",
    "enabled",
    "disabled",
    "always",
    "never",
    "manual",
    "debug",
    "info",
    "warn",
    "warning",
    "error",
    "trace",
    "critical",
    "verbose",
    "quiet",
    "production",
    "development",
    "test",
    "local",
    "docker",
    "ssh",
    "stdio",
    "http",
    "https",
    "json",
    "text",
    "utf-8",
    "utf8",
    "c.utf-8",
    "application/json",
    "text/event-stream",
    "unused",
    "dummy",
    "empty",
    "not-needed",
];
/// Our own messages are full of these.
const EVERYDAY_WORDS: [&str; 8] = [
    "hermes", "home", "agent", "lean", "root", "user", "admin", "main",
];
/// These tell of a secret as a whole word of a name.
const TELLING_WORDS: [&str; 8] = ["key", "pass", "pw", "pwd", "pat", "pin", "auth", "sid"];
/// These also tell of one within a word.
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
const PATH_STARTS: [&str; 4] = ["/", "~/", "./", "../"];
const SHORTEST_RANDOM_VALUE: usize = 16;
/// Of a profile, a skill or a job.
const LONGEST_NAME: usize = 64;

/// Under such a name even a number is secret.
pub fn names_a_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    // Only the last two words count: `KEY_ROTATION_MODE` is about a key, and is none.
    name.rsplit(['_', '-']).take(2).any(is_telling)
}

fn is_telling(word: &str) -> bool {
    // `MAX_TOKENS` counts them.
    if word.ends_with("tokens") {
        return false;
    }
    TELLING_WORDS.contains(&word) || TELLING_PARTS.iter().any(|part| word.contains(part))
}

/// `auth: oauth` is a mode, and `key_env` and `record_key` name a variable and a key of the
/// keyboard.
pub(super) fn is_credential_setting(key: &str) -> bool {
    names_a_secret(key)
        && !matches!(key, "auth" | "record_key")
        && !key.ends_with("_env")
        && !key.ends_with("_mode")
}

/// Long, with digits and letters, and neither a path nor a model's name.
pub(super) fn looks_random(value: &str) -> bool {
    value.len() >= SHORTEST_RANDOM_VALUE
        && has_letters_and_digits(value)
        && !value.contains(['/', ' ', '@'])
}

pub(super) struct Judge<'a> {
    /// The home that is checked, then its other profiles.
    homes: &'a [Home],
    /// Those that the configs give: of servers, toolsets and models.
    names: Names,
    // These are read when the first value needs them. What cannot be read names nothing, and the
    // value stays secret.
    skill_folders: OnceCell<Vec<PathBuf>>,
    job_names: OnceCell<Names>,
}

impl<'a> Judge<'a> {
    pub fn new(homes: &'a [Home], names: Names) -> Self {
        Self {
            homes,
            names,
            skill_folders: OnceCell::new(),
            job_names: OnceCell::new(),
        }
    }

    /// `is_credential`: the value's own name says that it is one.
    pub fn is_harmless(&self, value: &str, is_credential: bool) -> bool {
        let is_reference = value.starts_with("${") && value.ends_with('}');
        if is_reference || is_switch(value) || (!is_credential && is_number(value)) {
            return true;
        }
        if is_path(value, is_credential) || self.is_name(value) {
            return true;
        }
        !is_credential && self.is_everyday_word(value)
    }

    /// Such as a user called `hermes`.
    fn is_everyday_word(&self, value: &str) -> bool {
        let word = value.to_lowercase();
        EVERYDAY_WORDS.contains(&word.as_str())
            || self.is_in_a_homes_path(value)
            || is_toolset(&word)
    }

    fn is_in_a_homes_path(&self, value: &str) -> bool {
        let mut folders = self.homes.iter().flat_map(|home| home.dir.iter());
        folders.any(|folder| folder == value)
    }

    fn is_name(&self, value: &str) -> bool {
        if self.names.contains(value) || platforms::is_known(value) {
            return true;
        }
        let could_be_one =
            value.len() <= LONGEST_NAME && !value.contains(['/', '\0']) && !value.starts_with('.');
        if !could_be_one {
            return false;
        }
        if self.homes.iter().any(|home| home.profile() == value) {
            return true;
        }
        match self.homes.first() {
            Some(home) => self.has_skill(home, value) || self.has_job(home, value),
            None => false,
        }
    }

    fn has_skill(&self, home: &Home, name: &str) -> bool {
        let folders = self.skill_folders.get_or_init(|| {
            let skills = home.join("skills");
            let mut folders = files::children(&skills).unwrap_or_default();
            folders.push(skills);
            folders
        });
        folders
            .iter()
            .any(|folder| folder.join(name).join("SKILL.md").exists())
    }

    fn has_job(&self, home: &Home, name: &str) -> bool {
        let names = self.job_names.get_or_init(|| {
            let jobs = cron::jobs(home).unwrap_or_default();
            jobs.into_iter().map(|job| job.name).collect()
        });
        names.contains(name)
    }
}

fn is_switch(value: &str) -> bool {
    SWITCHES.contains(&value.to_ascii_lowercase().as_str())
}

fn is_toolset(word: &str) -> bool {
    // The spelling is asked first, since the tables take time to load.
    word.chars().all(|c| matches!(c, 'a'..='z' | '_')) && dialect::newest().catalog.knows(word)
}

/// Also several, as in a list of user ids, and an address or a version.
fn is_number(value: &str) -> bool {
    value
        .chars()
        .all(|c| c.is_ascii_digit() || ".,:-+ ".contains(c))
}

fn is_path(value: &str, is_credential: bool) -> bool {
    if !PATH_STARTS.iter().any(|start| value.starts_with(start)) {
        return false;
    }
    if Path::new(value).exists() {
        return true;
    }
    // A key in Base64 can begin with a slash.
    if value.contains(['+', '=']) || value.split('/').any(looks_random) {
        return false;
    }
    let names_a_file_in_a_folder = value.contains('.') && value.matches('/').count() > 1;
    !is_credential || names_a_file_in_a_folder
}
