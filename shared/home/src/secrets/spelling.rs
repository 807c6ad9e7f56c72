//! Finds a secret in a text, also where a URL, JSON, YAML or Python's `repr` has escaped some of it.

use super::MASK;
use regex_lite::Regex;
use std::sync::OnceLock;

/// A shorter secret counts only as a whole word, or it would garble the words that contain it.
pub(super) const UNMISTAKABLE: usize = 8;
/// A longer one, such as a certificate, is looked for as it is.
const LONGEST_ESCAPED: usize = 2000;

#[derive(Clone, Debug)]
pub(super) struct Secret {
    pub text: String,
    /// Its longest part that no escaping changes. Most texts lack it, and need no pattern.
    anchor: String,
    pattern: OnceLock<Option<Regex>>,
}

impl Secret {
    pub fn new(text: String) -> Self {
        let runs = text.split(|c: char| !c.is_ascii_alphanumeric());
        let anchor = runs.max_by_key(|run| run.len()).unwrap_or("").to_owned();
        Self {
            text,
            anchor,
            pattern: OnceLock::new(),
        }
    }

    /// `None` if the text does not have it.
    pub fn masked_in(&self, text: &str) -> Option<String> {
        if text.len() < self.text.len() || !text.contains(&self.anchor) {
            return None;
        }
        match self.pattern.get_or_init(|| self.compile()) {
            Some(pattern) => pattern
                .is_match(text)
                .then(|| pattern.replace_all(text, MASK).into_owned()),
            None => text
                .contains(&self.text)
                .then(|| text.replace(&self.text, MASK)),
        }
    }

    fn compile(&self) -> Option<Regex> {
        let is_short = self.text.len() < UNMISTAKABLE;
        if self.text.len() > LONGEST_ESCAPED || self.anchor == self.text && !is_short {
            return None;
        }
        let border = |end: Option<char>| {
            if is_short && end.is_some_and(|c| c.is_ascii_alphanumeric()) {
                r"\b"
            } else {
                ""
            }
        };
        let spellings: String = self.text.chars().map(spellings).collect();
        Regex::new(&format!(
            "{}{spellings}{}",
            border(self.text.chars().next()),
            border(self.text.chars().last())
        ))
        .ok()
    }
}

/// A pattern for one character. A text may have been escaped twice, as a URL inside JSON is.
fn spellings(character: char) -> String {
    let plain = regex_lite::escape(character.encode_utf8(&mut [0; 4]));
    if character.is_ascii_alphanumeric() {
        return plain;
    }
    let in_url: String = character
        .to_string()
        .bytes()
        .map(|byte| format!("%(?:25)?{byte:02x}"))
        .collect();
    let in_json: String = character
        .encode_utf16(&mut [0; 2])
        .iter()
        .map(|unit| format!(r"\\+u{unit:04x}"))
        .collect();
    let other = match character {
        ' ' => r"|\+",
        '\'' => "|''",
        '\n' => r"|\\+n| ",
        '\t' => r"|\\+t| ",
        _ => "",
    };
    format!(r"(?:(?i:{in_url}|{in_json}){other}|\\*{plain})")
}

#[cfg(test)]
mod tests {
    use super::Secret;

    #[test]
    fn each_escaped_form_is_found() {
        let secret = Secret::new(r#"p@ss w/ö"r'd+1"#.to_owned());
        for form in [
            r#"p@ss w/ö"r'd+1"#,
            "p%40ss%20w%2F%C3%B6%22r%27d%2B1",
            "p%40ss+w/%c3%b6%22r'd%2b1",
            r#"p@ss w\/\u00f6\"r'd+1"#,
            r#"p@ss w/ö\\\"r\'d+1"#,
            r#"p@ss w/ö"r''d+1"#,
        ] {
            assert_eq!(
                secret.masked_in(&format!("<{form}>")).as_deref(),
                Some("<***>"),
                "{form}"
            );
        }
    }

    #[test]
    fn a_short_secret_counts_only_as_a_word() {
        let secret = Secret::new("rose".to_owned());
        assert_eq!(
            secret.masked_in("prose, me:rose@host").as_deref(),
            Some("prose, me:***@host")
        );
        assert_eq!(secret.masked_in("roses"), None);
    }
}
