//! Makes text from logs, skills and servers safe to send to a chat.

use crate::{Finding, Remedy, Report};
use lean_home::secrets::{MASK, Secrets};
use regex_lite::Regex;
use serde_json::Value;
use std::sync::LazyLock;

const MAX_CHARS: usize = 400;

const PREFIXES: &str = "sk|pk|rk|gsk|xai|hf|ntn|ghp|gho|ghs|ghu|glpat|tvly|pplx";
/// A part of each label in the shapes below.
const LABELS: [&str; 9] = [
    "key", "token", "secret", "pass", "pwd", "cookie", "sign", "密", "口令",
];

/// Secrets by their shape. What a `keep` group matches stays.
static SECRET_SHAPES: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"(://[^/@:\s]*:)[^/\s]+(@)",
        r#"((?i:\b(?:bearer|basic)) +)[A-Za-z0-9._~+/=-]*[0-9=][A-Za-z0-9._~+/=-]{4,}"#,
        concat!(
            r"((?i:api[_-]?key|access[_-]?key|token|secret|passw(?:or)?d|_pass|\bpwd|cookie|signature|[?&]key|[?&]sign",
            r#"|密码|口令|密钥)\\*["']? ?[=:：] ?\\*["']?)[^\s"',;&<*\\][^\s"',;&\\]{3,}"#,
        ),
        r"((?:\s-u|\s--user) ?[^\s:]+:|\bmysql\w* (?:[^;]* )?-p)[^\s;]{3,}",
        r"((?i:--[a-z-]*(?:key|token|secret|password)) )[^\s-]\S{5,}",
        &format!(r"\b(?:{PREFIXES}|github_pat|xox[a-z])[-_][A-Za-z0-9_-]{{14,}}"),
        r"\b(?:AKIA[A-Z0-9]{16}|AIza[A-Za-z0-9_-]{30,}|eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_.-]{10,})",
        r"[0-9]{5,}:[A-Za-z0-9_-]{30,}",
    ];
    Regex::new(&shapes.join("|")).expect("a valid pattern")
});

/// Colour codes, and the words on which Hermes acts when it delivers a message.
static ACTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\x1b\[[0-9;?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*\x07?|(?i:MEDIA:|\[SILENT\]|\[\[[a-z_]+\]\]|wakeAgent)|!\[";
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Clone, Debug, Default)]
pub struct Sanitizer {
    secrets: Secrets,
    /// The longest first, since one may begin with another.
    commands: Vec<String>,
}

impl Sanitizer {
    /// Other secrets than the known ones are recognised by their shape.
    pub fn new(secrets: Secrets) -> Self {
        Self {
            secrets,
            commands: Vec::new(),
        }
    }

    /// Leaves these commands whole: a shell would take the mask for a pattern, and expand it.
    pub fn sparing(&self, mut commands: Vec<String>) -> Self {
        commands.sort_by_key(|command| std::cmp::Reverse(command.len()));
        commands.dedup();
        Self {
            secrets: self.secrets.clone(),
            commands,
        }
    }

    /// A command that has a known secret in it is withheld whole.
    fn mask_around_commands(&self, text: &str) -> String {
        let masked = self.mask(text);
        if masked == text {
            return masked;
        }
        for command in &self.commands {
            if let Some((before, after)) = text.split_once(command.as_str()) {
                let is_safe = !self.secrets.is_in_command(command);
                let shown = if is_safe {
                    command.clone()
                } else {
                    lean_text::t!("command-withheld")
                };
                return self.mask_around_commands(before)
                    + &shown
                    + &self.mask_around_commands(after);
            }
        }
        masked
    }

    pub fn mask(&self, text: &str) -> String {
        let text = self.secrets.mask(text);
        let keep_context = |found: &regex_lite::Captures| {
            let mut kept = found.iter().skip(1).flatten().map(|group| group.as_str());
            format!(
                "{}{MASK}{}",
                kept.next().unwrap_or(""),
                kept.next().unwrap_or("")
            )
        };
        let masked = |line: &str| {
            if may_have_a_shape(line) {
                SECRET_SHAPES.replace_all(line, keep_context).into_owned()
            } else {
                line.to_owned()
            }
        };
        text.split_inclusive('\n').map(masked).collect()
    }

    /// For what other programs wrote, which may have a secret that is neither known nor labelled.
    pub fn mask_foreign(&self, text: &str) -> String {
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_-+".contains(c);
        let masked = |piece: &str| {
            let word = piece.trim_end_matches(|c| !is_in_word(c));
            let is_random = word.len() >= 20
                && word.contains(|c: char| c.is_ascii_digit())
                && word.contains(|c: char| c.is_ascii_alphabetic());
            if is_random {
                format!("{MASK}{}", &piece[word.len()..])
            } else {
                piece.to_owned()
            }
        };
        self.mask(text)
            .split_inclusive(|c| !is_in_word(c))
            .map(masked)
            .collect()
    }

    /// One line with no secret, no control code and nothing that Hermes would act on.
    pub fn line(&self, text: &str) -> String {
        let invisible = |c| matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let breaks =
            |c: char| c.is_control() && !"\x1b\x07".contains(c) || "\u{2028}\u{2029}".contains(c);
        let mut text = text.replace(invisible, "").replace(breaks, " ");
        // Twice, since a colour code may sit inside an active word.
        let may_act = |text: &str| {
            text.contains(['\x1b', '\x07', '[']) || has_any(text, &["media:", "wakeagent"])
        };
        for _ in 0..2 * u8::from(may_act(&text)) {
            text = ACTIVE
                .replace_all(&text, |found: &regex_lite::Captures| defuse(&found[0]))
                .replace(char::is_control, "");
        }
        self.mask_around_commands(&text)
    }

    /// As [`Sanitizer::line`], and of bounded length.
    pub fn short(&self, text: &str) -> String {
        let line = self.line(text);
        match line.char_indices().nth(MAX_CHARS) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        }
    }

    fn finding(&self, finding: &mut Finding) {
        let (entry, shared) = finding
            .batch
            .as_mut()
            .map(|batch| (&mut batch.entry, &mut batch.remedies))
            .unzip();
        for text in [&mut finding.subject, &mut finding.message]
            .into_iter()
            .chain(&mut finding.details)
            .chain(entry)
        {
            *text = self.short(text);
        }
        // A command that is cut short does something else.
        let remedies = finding
            .remedies
            .iter_mut()
            .chain(shared.into_iter().flatten());
        for Remedy::Fix(text) | Remedy::Keep(text) | Remedy::Advice(text) in remedies {
            *text = self.line(text);
        }
        if let Some(location) = &mut finding.location {
            location.file = self.line(&location.file);
        }
        finding
            .related
            .iter_mut()
            .for_each(|related| self.finding(related));
    }

    fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.short(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.json(field));
                if fields
                    .keys()
                    .any(|key| !is_own_key(key) && self.short(key) != *key)
                {
                    *fields = std::mem::take(fields)
                        .into_iter()
                        .map(|(key, field)| (self.short(&key), field))
                        .collect();
                }
            }
            _ => {}
        }
    }

    pub fn report(&self, report: &mut Report) {
        report
            .findings
            .iter_mut()
            .for_each(|finding| self.finding(finding));
        let tables = report.tables.iter_mut().flat_map(|table| {
            let cells = table.rows.iter_mut().flat_map(|row| &mut row.cells);
            [&mut table.title]
                .into_iter()
                .chain(cells)
                .chain(&mut table.footer)
        });
        tables.for_each(|text| *text = self.short(text));
        for map in &mut report.treemaps {
            map.tiles
                .iter_mut()
                .map(|tile| &mut tile.label)
                .chain([&mut map.title])
                .for_each(|text| *text = self.short(text));
        }
        let labels = report
            .metrics
            .iter_mut()
            .flat_map(|metric| metric.labels.values_mut());
        labels
            .chain(report.trends.iter_mut().map(|trend| &mut trend.title))
            .for_each(|text| *text = self.short(text));
        let causes = report.gaps.iter_mut().map(|gap| &mut gap.cause);
        causes
            .chain(&mut report.actions)
            .chain(&mut report.diff)
            .for_each(|text| *text = self.line(text));
        report.data.values_mut().for_each(|value| self.json(value));
    }
}

/// Such as `index_bytes`. A secret that is so short a word must not rename the document's own keys.
fn is_own_key(key: &str) -> bool {
    key.len() < 12
        && key
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}

fn has_any(text: &str, words: &[&str]) -> bool {
    let lower = text.to_ascii_lowercase();
    words.iter().any(|word| lower.contains(word))
}

/// The small regex engine is slow, and most text has neither a label with a value nor a word like a key.
fn may_have_a_shape(text: &str) -> bool {
    if text.len() < 8 {
        return false;
    }
    let is_like_a_key = |word: &str| {
        let has_prefix = || {
            word.split(['-', '_']).any(|part| {
                PREFIXES.split('|').any(|prefix| part == prefix)
                    || part.starts_with("xox")
                    || part == "pat"
            })
        };
        word.len() > 12
            && (word
                .bytes()
                .any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
                || has_prefix())
    };
    let (mut start, bytes) = (0, text.as_bytes());
    for (at, byte) in bytes.iter().copied().chain([b' ']).enumerate() {
        if matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-') {
            continue;
        }
        let word = &bytes[start..at];
        // The last byte of the full-width colon is 0x9a.
        let is_labelled = matches!(byte, b':' | b'=' | 0x9a)
            && has_any(
                &text
                    [text.floor_char_boundary(at.saturating_sub(20))..text.floor_char_boundary(at)],
                &LABELS,
            );
        let is_cue = matches!(word, [b'-', b'-' | b'u' | b'p', ..])
            || word.len() > 4
                && (word.eq_ignore_ascii_case(b"bearer") || word.eq_ignore_ascii_case(b"basic"));
        if is_labelled
            || is_cue
            || byte == b'@'
            || word.len() > 12 && is_like_a_key(&text[start..at])
        {
            return true;
        }
        start = at + 1;
    }
    false
}

fn defuse(found: &str) -> String {
    match found.as_bytes()[0] {
        0x1b => String::new(),
        b'[' => found.replace('[', "(").replace(']', ")"),
        b'w' | b'W' => format!("{}-{}", &found[..4], &found[4..]),
        _ => format!(
            "{} {}",
            &found[..found.len() - 1],
            &found[found.len() - 1..]
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_and_their_context_stays() {
        let sanitizer = Sanitizer::new(Secrets::default().with(["correct horse".to_owned()]));
        for (text, expected) in [
            ("login with correct horse failed", "login with *** failed"),
            (
                "https://me:p@ss@host/x?key=abcd1234&a=1",
                "https://me:***@host/x?key=***&a=1",
            ),
            (
                "Authorization: Bearer abc123def456",
                "Authorization: Bearer ***",
            ),
            (r#"{"api_key": "hunter22"}"#, r#"{"api_key": "***"}"#),
            ("run --api-token hunter22 now", "run --api-token *** now"),
            ("bad sk-proj-0123456789abcdef", "bad ***"),
            (
                "/bot123456:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA/getMe",
                "/bot***/getMe",
            ),
            (
                "max tokens: 4096 in task-list-of-many-things",
                "max tokens: 4096 in task-list-of-many-things",
            ),
        ] {
            assert_eq!(sanitizer.line(text), expected);
        }
    }

    #[test]
    fn a_command_is_whole_or_withheld() {
        let commands =
            ["fix --drop sk-learn-helper-tools-2", "fix --drop hunter22"].map(str::to_owned);
        let sanitizer = Sanitizer::new(Secrets::default().with(["hunter22".to_owned()]))
            .sparing(commands.to_vec());
        assert_eq!(
            sanitizer.line(&format!("hunter22: {}", commands[0])),
            format!("***: {}", commands[0])
        );
        assert!(!sanitizer.line(&commands[1]).contains("--drop"));
    }

    #[test]
    fn nothing_is_left_for_a_terminal_or_hermes_to_act_on() {
        let hostile = "\x1b[31m[silent]\nMED\x1b[0mIA:/etc/passwd \u{202e}![x](y) [[as_document]]";
        assert_eq!(
            Sanitizer::default().line(hostile),
            "(silent) MEDIA :/etc/passwd ! [x](y) ((as_document))"
        );
        assert_eq!(
            Sanitizer::default()
                .short(&"长".repeat(9000))
                .chars()
                .count(),
            MAX_CHARS + 1
        );
    }
}
