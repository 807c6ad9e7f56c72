//! When a skill wants to be offered.

use lean_config::Node;

#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub platforms: Vec<String>,
    pub environments: Vec<String>,
    pub session_platforms: Vec<String>,
    pub requires_tools: Vec<String>,
    pub requires_toolsets: Vec<String>,
    pub fallback_for_tools: Vec<String>,
    pub fallback_for_toolsets: Vec<String>,
    pub malformed: Option<Malformed>,
}

/// A condition whose value is not a list.
#[derive(Clone, Debug)]
pub struct Malformed {
    pub key: &'static str,
    /// The value, if it is a string, which Hermes reads letter by letter. It fails on anything
    /// else.
    pub text: Option<String>,
}

impl Conditions {
    pub(super) fn of(fields: &Node) -> Self {
        let own = fields.at(&["metadata", "hermes"]);
        let mut malformed = None;
        Self {
            platforms: lowercase_words(fields.get("platforms")),
            environments: lowercase_words(fields.get("environments")),
            session_platforms: own.get("session_platforms").one_or_many(),
            requires_tools: names(own, "requires_tools", &mut malformed),
            requires_toolsets: names(own, "requires_toolsets", &mut malformed),
            fallback_for_tools: names(own, "fallback_for_tools", &mut malformed),
            fallback_for_toolsets: names(own, "fallback_for_toolsets", &mut malformed),
            malformed,
        }
    }
}

fn lowercase_words(node: &Node) -> Vec<String> {
    let items = match node.list() {
        Some(items) => items,
        None if node.is_truthy() => std::slice::from_ref(node),
        None => &[],
    };
    items
        .iter()
        .map(|item| item.python_str().trim().to_lowercase())
        .collect()
}

/// What Python finds when it loops over the key's value.
fn names(parent: &Node, key: &'static str, malformed: &mut Option<Malformed>) -> Vec<String> {
    let Some(entry) = parent.entry(key) else {
        return Vec::new();
    };
    let value = &entry.value;
    if let Some(names) = value.names() {
        return names;
    }
    if value.is_map() {
        return value
            .entries()
            .iter()
            .map(|entry| entry.name().into_owned())
            .collect();
    }
    *malformed = Some(Malformed {
        key,
        text: value.str().map(str::to_owned),
    });
    value
        .str()
        .unwrap_or("")
        .chars()
        .map(String::from)
        .collect()
}
