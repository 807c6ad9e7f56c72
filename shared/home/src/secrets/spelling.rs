//! Finds a secret in a text, also where a URL, JSON, YAML or Python's `repr` has escaped some of
//! it.

use super::MASK;
use regex::Regex;
use std::sync::OnceLock;

/// A shorter secret counts only as a whole word, or it would garble the words that contain it.
const UNMISTAKABLE: usize = 8;
/// A longer one, such as a certificate, is looked for as it is.
const LONGEST_ESCAPED: usize = 2000;
const ASCII_WORD_BOUNDARY: &str = r"(?-u:\b)";

#[derive(Clone, Debug)]
pub(super) struct Secret {
    pub text: String,
    /// Its longest part that no escaping changes. Most texts lack it, and need no pattern.
    anchor: String,
    /// `None` for a secret that is looked for as it is.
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

    pub fn is_short(&self) -> bool {
        self.text.len() < UNMISTAKABLE
    }

    /// `None` if the text does not have it.
    pub fn masked_in(&self, text: &str) -> Option<String> {
        if text.len() < self.text.len() || !text.contains(&self.anchor) {
            return None;
        }
        match self.pattern.get_or_init(|| self.compile()) {
            Some(pattern) if pattern.is_match(text) => {
                Some(pattern.replace_all(text, MASK).into_owned())
            }
            None if text.contains(&self.text) => Some(text.replace(&self.text, MASK)),
            _ => None,
        }
    }

    fn compile(&self) -> Option<Regex> {
        let has_one_spelling = self.anchor == self.text && !self.is_short();
        if has_one_spelling || self.text.len() > LONGEST_ESCAPED {
            return None;
        }
        let mut pattern = self.boundary_at(self.text.chars().next()?).to_owned();
        for character in self.text.chars() {
            pattern += &spellings(character);
        }
        pattern += self.boundary_at(self.text.chars().next_back()?);
        // Only its size can make it fail, and the plain spelling is then still masked.
        Regex::new(&pattern).ok()
    }

    fn boundary_at(&self, outermost: char) -> &'static str {
        if self.is_short() && outermost.is_ascii_alphanumeric() {
            ASCII_WORD_BOUNDARY
        } else {
            ""
        }
    }
}

/// A pattern for one character. A text may have been escaped twice, as a URL inside JSON is.
fn spellings(character: char) -> String {
    let plain = character.to_string();
    if character.is_ascii_alphanumeric() {
        return plain;
    }
    let mut in_url = String::new();
    for byte in plain.bytes() {
        in_url += &format!("%(?:25)?{byte:02x}");
    }
    let mut in_json = String::new();
    for unit in plain.encode_utf16() {
        in_json += &format!(r"\\+u{unit:04x}");
    }
    let mut forms = vec![format!("(?i-u:{in_url}|{in_json})")];
    match character {
        ' ' => forms.push(r"\+".to_owned()),
        '\'' => forms.push("''".to_owned()),
        '\n' => forms.push(r"\\+n| ".to_owned()),
        '\t' => forms.push(r"\\+t| ".to_owned()),
        _ => {}
    }
    forms.push(format!(r"\\*{}", regex::escape(&plain)));
    format!("(?:{})", forms.join("|"))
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
