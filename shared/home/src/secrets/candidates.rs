//! Collects the values that may be secret, and each part of them that may turn up alone.

use super::harmless::{looks_random, names_a_secret};
use regex::Regex;
use std::sync::LazyLock;

/// A shorter part of a value, such as an entry of a list, is in many texts by chance.
const SHORTEST_PART: usize = 8;
/// Where it is only a guess that a value is a password, it must be this long.
const SHORTEST_GUESSED_PASSWORD: usize = 6;

/// The word after one of these is `NAME=VALUE` or `NAME: VALUE`.
const FLAGS_WITH_A_PAIR: [&str; 5] = ["-e", "--env", "-H", "--header", "--headers"];
/// The word after one of these may be a password, or hold one.
const FLAGS_WITH_A_LOGIN: [&str; 3] = ["-p", "-u", "--user"];

/// A name, then `=` or `:`, then a value in either kind of quotes or in none.
static LABELLED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let label = r#"([[:word:]-]+)["']?[[:space:]]*[=:][[:space:]]*"#;
    let value = r#""([^"]*)"|'([^']*)'|([^[:space:];,&"'{}]+)"#;
    Regex::new(&format!("{label}(?:{value})")).expect("a valid pattern")
});

pub(super) struct Candidate {
    pub value: String,
    /// Its name says that it is one.
    pub is_credential: bool,
}

#[derive(Default)]
pub(super) struct Candidates {
    pub found: Vec<Candidate>,
}

impl Candidates {
    /// Adds the value alone, and none of its parts.
    pub fn push(&mut self, value: &str, is_credential: bool) {
        let value = value.trim();
        if !value.is_empty() {
            self.found.push(Candidate {
                value: value.to_owned(),
                is_credential,
            });
        }
    }

    /// Adds the value and its parts.
    pub fn add(&mut self, name: &str, value: &str) {
        let name_hints = name.split('_').any(names_a_secret);
        let is_credential =
            names_a_secret(name) || (name_hints && value.len() >= SHORTEST_GUESSED_PASSWORD);
        self.push(value, is_credential);
        self.add_parts_of_urls(value);
        self.add_labelled_parts(value);
        self.add_second_of_two_words(value, is_credential);
        self.add_list_entries(value);
        if is_credential {
            self.add_parts_of_credential(value);
        }
    }

    /// `user:PASSWORD`, and `Scheme TOKEN`.
    fn add_second_of_two_words(&mut self, value: &str, is_credential: bool) {
        let words: Vec<&str> = value.trim().split([':', ' ']).collect();
        let [first, second] = words[..] else {
            return;
        };
        if value.contains(':') && !value.contains('/') {
            self.push(second, is_credential);
        } else if first.starts_with(char::is_uppercase) && second.len() >= SHORTEST_PART {
            self.push(second, false);
        }
    }

    fn add_list_entries(&mut self, value: &str) {
        const SEPARATORS: [char; 3] = [',', ';', '\n'];
        if !value.contains(SEPARATORS) {
            return;
        }
        for entry in value.split(SEPARATORS) {
            if entry.len() >= SHORTEST_PART {
                self.push(entry, false);
            }
        }
    }

    /// `Bearer TOKEN`, a cookie's `name=VALUE`, and `user:PASSWORD`.
    fn add_parts_of_credential(&mut self, value: &str) {
        for pair in value.split(';') {
            let unpadded = pair.trim().trim_end_matches('=');
            let last = unpadded.rsplit([' ', '=', ':']).next().unwrap_or("");
            if last.len() >= SHORTEST_PART && !pair.contains("://") {
                self.push(last, true);
            }
        }
    }

    /// Such as the password in a connection string, or in JSON.
    fn add_labelled_parts(&mut self, text: &str) {
        // Most homes then never compile the pattern.
        if !text.contains(['=', ':']) {
            return;
        }
        for found in LABELLED_VALUE.captures_iter(text) {
            let (_, [name, value]) = found.extract();
            if names_a_secret(name) {
                self.push(value, true);
            }
        }
    }

    pub fn add_parts_of_urls(&mut self, text: &str) {
        for word in text.split_whitespace() {
            if let Some((_scheme, url)) = word.split_once("://") {
                self.add_parts_of_url(url);
            }
        }
    }

    /// `url` comes without its scheme.
    fn add_parts_of_url(&mut self, url: &str) {
        let (login, address) = url.rsplit_once('@').unwrap_or(("", url));
        if let Some((_user, password)) = login.split_once(':') {
            self.push_decoded(password, true);
        } else if looks_random(login) {
            self.push_decoded(login, true);
        }

        let (host_and_path, query) = address.split_once('?').unwrap_or((address, ""));
        for segment in host_and_path.split('/').skip(1) {
            if looks_random(segment) {
                self.push_decoded(segment, false);
            }
        }
        for parameter in query.split(['&', '#']) {
            let (name, value) = parameter.split_once('=').unwrap_or(("", parameter));
            self.push_decoded(value, names_a_secret(name));
        }
    }

    /// Masking finds the escaped forms of a value, so the plain one covers them.
    fn push_decoded(&mut self, escaped: &str, is_credential: bool) {
        let plain = percent_encoding::percent_decode_str(escaped).decode_utf8_lossy();
        self.push(&plain, is_credential);
    }

    pub fn add_command_line(&mut self, words: &[String]) {
        let mut flag = "";
        for word in words {
            self.add_parts_of_urls(word);
            self.add_labelled_parts(word);
            // MySQL's `-pPASSWORD`.
            if let Some(password) = word.strip_prefix("-p")
                && password.len() >= SHORTEST_GUESSED_PASSWORD
            {
                self.push(password, false);
            }
            self.add_argument(flag, word);

            let awaits_a_value = word.starts_with('-') && !word.contains('=');
            flag = if awaits_a_value { word } else { "" };
        }
    }

    /// `flag` is the one right before the word, or empty.
    fn add_argument(&mut self, flag: &str, word: &str) {
        let is_flag = word.starts_with('-');
        if names_a_secret(flag) || (FLAGS_WITH_A_LOGIN.contains(&flag) && !is_flag) {
            // `-p` may also give a port, which must not count as a credential.
            let name = if flag == "-p" { flag } else { "password" };
            self.add(name, word);
            return;
        }

        let takes_pair = FLAGS_WITH_A_PAIR.contains(&flag);
        let pair = if takes_pair {
            word.split_once(['=', ':'])
        } else {
            word.split_once('=')
        };
        if let Some((name, value)) = pair
            && (takes_pair || names_a_secret(name) || looks_random(value))
        {
            self.add(name, value);
        } else if pair.is_none() && looks_random(word) && !word.contains('.') && !is_flag {
            self.push(word, false);
        } else if word.contains(' ')
            && let Some(inner) = shlex::split(word)
            && inner.len() > 1
        {
            // A whole command line for `sh -c`.
            self.add_command_line(&inner);
        }
    }
}
