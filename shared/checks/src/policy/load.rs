//! Reads the policy. A mistake is an error that names its line.

use super::Policy;
use anyhow::{Result, anyhow, bail};
use lean_config::{Document, Node};
use lean_home::files;
use lean_text::{path as shown, t};
use serde_json::Value;
use serde_path_to_error::Segment;
use std::path::Path;

impl Policy {
    /// An absent file gives the defaults.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::text(path)?, path)
    }

    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let at = |line: usize, reason: &str| anyhow!("{}:{line}: {reason}", shown(path));
        let document = Document::parse(text).map_err(|error| anyhow!("{}:{error}", shown(path)))?;
        if let Some(twice) = document.duplicates.first() {
            bail!(at(
                twice.line,
                &t!(
                    "policy-repeated",
                    key = twice.path.join("."),
                    line = twice.ignored_line
                )
            ));
        }
        if document.root.is_null() {
            return Ok(Self::default());
        }
        let mut policy: Self =
            serde_path_to_error::deserialize(as_meant(document.root.to_json(), "")).map_err(
                |error| {
                    at(
                        line_of(&document.root, error.path()),
                        &format!("{}: {}", error.path(), without_value(error.inner())),
                    )
                },
            )?;
        for (accept, node) in policy
            .accept
            .iter_mut()
            .zip(document.root.get("accept").list().unwrap_or_default())
        {
            accept.line = node.line;
        }
        let platforms = document
            .root
            .at(&["toolsets", "platforms"])
            .entries()
            .iter()
            .map(|entry| &entry.key);
        for node in platforms.chain([document.root.at(&["toolsets", "source"])]) {
            if let Some(meant) = node.str().and_then(crate::config::meant_platform) {
                bail!(at(node.line, &t!("did-you-mean", meant)));
            }
        }
        let entries = policy.logs.catalogue.iter().zip(
            document
                .root
                .at(&["logs", "catalogue"])
                .list()
                .unwrap_or_default(),
        );
        if let Some((_, node)) = entries.into_iter().find(|(entry, _)| !entry.is_sound()) {
            bail!(at(node.line, &t!("empty-pattern")));
        }
        if let Some(tiers) = policy
            .skills
            .tiers
            .as_ref()
            .filter(|tiers| tiers.builtin.len() > tiers.max_builtin)
        {
            bail!(at(
                document.root.at(&["skills", "tiers", "builtin"]).line,
                &t!("too-many-builtin", most = tiers.max_builtin)
            ));
        }
        Ok(policy)
    }
}

/// A key with no value is as good as absent, and a name may be all digits.
fn as_meant(value: Value, key: &str) -> Value {
    match value {
        Value::Object(fields) => {
            let given = fields.into_iter().filter_map(|(name, field)| match field {
                Value::Null if key == "platforms" => Some((name, serde_json::json!({}))),
                Value::Null => None,
                // A webhook's body goes out as it was written.
                body if name == "body" => Some((name, body)),
                field => Some((name.clone(), as_meant(field, &name))),
            });
            given.collect()
        }
        Value::Array(items) => items
            .into_iter()
            .map(|item| as_meant(item, "subject"))
            .collect(),
        Value::String(address) if key == "to" => vec![address].into(),
        Value::Number(number) if ["subject", "reason", "user"].contains(&key) => {
            number.to_string().into()
        }
        other => other,
    }
}

/// serde quotes the offending value, which may be a secret typed in the wrong place.
fn without_value(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rfind("expected ") {
        Some(start) if !message.starts_with("unknown field") => message[start..].to_owned(),
        _ => message,
    }
}

fn line_of(root: &Node, path: &serde_path_to_error::Path) -> usize {
    let (mut node, mut line) = (root, root.line);
    for segment in path {
        let next = match segment {
            Segment::Map { key } => node.entry(key).map(|entry| (&entry.value, entry.key.line)),
            Segment::Seq { index } => node
                .list()
                .and_then(|items| items.get(*index))
                .map(|item| (item, item.line)),
            _ => None,
        };
        (node, line) = next.unwrap_or((node, line));
    }
    line
}
