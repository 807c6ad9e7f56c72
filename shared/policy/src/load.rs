//! Reads the policy. A mistake is an error that names its line.

use crate::sections::Policy;
use anyhow::{Result, anyhow, bail};
use lean_config::{Document, Node};
use lean_home::{files, spelling};
use lean_text::{path as shown, t};
use serde_json::{Map, Value};
use serde_path_to_error::Segment;
use std::path::Path;

struct Mistake {
    line: usize,
    reason: String,
}

impl Policy {
    /// An absent file gives the defaults.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::text(path)?, path)
    }

    /// `path` only names the file in errors.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let document = Document::parse(text).map_err(|error| anyhow!("{}:{error}", shown(path)))?;
        match from_document(&document) {
            Ok(policy) => Ok(policy),
            Err(Mistake { line, reason }) => bail!("{}:{line}: {reason}", shown(path)),
        }
    }
}

fn from_document(document: &Document) -> Result<Policy, Mistake> {
    if let Some(twice) = document.duplicates.first() {
        let reason = t!(
            "policy-repeated",
            key = twice.path.join("."),
            line = twice.ignored_line
        );
        return Err(Mistake {
            line: twice.line,
            reason,
        });
    }
    let root = &document.root;
    if root.is_null() {
        return Ok(Policy::default());
    }
    let mut policy: Policy = serde_path_to_error::deserialize(as_meant(root.to_json(), ""))
        .map_err(|error| Mistake {
            line: line_of(root, error.path()),
            reason: format!("{}: {}", error.path(), without_value(error.inner())),
        })?;
    let accept_nodes = root.get("accept").list().unwrap_or_default();
    for (accept, node) in policy.accept.iter_mut().zip(accept_nodes) {
        accept.line = node.line;
    }
    validate(&policy, root)?;
    Ok(policy)
}

/// Finds the mistakes that have the right type.
fn validate(policy: &Policy, root: &Node) -> Result<(), Mistake> {
    let followers = root
        .at(&["toolsets", "platforms"])
        .entries()
        .iter()
        .map(|entry| &entry.key);
    for platform in followers.chain([root.at(&["toolsets", "source"])]) {
        if let Some(meant) = platform.str().and_then(spelling::meant_platform) {
            return Err(Mistake {
                line: platform.line,
                reason: t!("did-you-mean", meant),
            });
        }
    }
    let entry_nodes = root.at(&["logs", "catalogue"]).list().unwrap_or_default();
    for (entry, node) in policy.logs.catalogue.iter().zip(entry_nodes) {
        if !entry.is_sound() {
            return Err(Mistake {
                line: node.line,
                reason: t!("empty-pattern"),
            });
        }
    }
    if let Some(tiers) = &policy.skills.tiers
        && tiers.builtin.len() > tiers.max_builtin
    {
        return Err(Mistake {
            line: root.at(&["skills", "tiers", "builtin"]).line,
            reason: t!("too-many-builtin", most = tiers.max_builtin),
        });
    }
    Ok(())
}

/// A key with no value is as good as absent, a name may be all digits, and one address needs no
/// list.
fn as_meant(value: Value, key: &str) -> Value {
    match value {
        Value::Object(fields) => fields_as_meant(fields, key).into(),
        Value::Array(items) => items.into_iter().map(item_as_meant).collect(),
        Value::String(address) if key == "to" => vec![address].into(),
        Value::Number(number) if ["subject", "reason", "user"].contains(&key) => {
            number.to_string().into()
        }
        other => other,
    }
}

/// No list of the policy holds numbers.
fn item_as_meant(item: Value) -> Value {
    match item {
        Value::Number(number) => number.to_string().into(),
        other => as_meant(other, ""),
    }
}

fn fields_as_meant(fields: Map<String, Value>, parent: &str) -> Map<String, Value> {
    let mut meant = Map::new();
    for (key, field) in fields {
        let field = match field {
            // Naming a platform is enough to make it follow the rule.
            Value::Null if parent == "platforms" => Map::new().into(),
            Value::Null => continue,
            // A webhook's body goes out as it was written.
            body if key == "body" => body,
            other => as_meant(other, &key),
        };
        meant.insert(key, field);
    }
    meant
}

/// serde quotes the offending value, which may be a secret typed in the wrong place.
fn without_value(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rfind("expected ") {
        Some(start) if !message.starts_with("unknown field") => message[start..].to_owned(),
        _ => message,
    }
}

/// The line of the deepest step of the path that the file has.
fn line_of(root: &Node, path: &serde_path_to_error::Path) -> usize {
    let mut node = root;
    let mut line = root.line;
    for segment in path {
        if let Segment::Map { key } = segment
            && let Some(entry) = node.entry(key)
        {
            node = &entry.value;
            line = entry.key.line;
        } else if let Segment::Seq { index } = segment
            && let Some(item) = node.list().unwrap_or_default().get(*index)
        {
            node = item;
            line = item.line;
        }
    }
    line
}
