//! A deny list that Hermes does not read, so that what it names stays on.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_config::{Document, Node};
use lean_report::{Finding, Severity};
use lean_snapshot::toolsets::plain_name;
use lean_snapshot::{Names, Need};
use lean_text::{list, t};

const RULE: &str = "config/unread-deny-list";
pub const CHECK: Check = Check::new("config", &[RULE], judge)
    .needs(&[Need::Measurement])
    .under_each_dialect();

const REAL_KEY: &str = "agent.disabled_toolsets";
/// What people write. All but the first are read nowhere.
const KEYS: [&str; 4] = [
    "disabled_toolsets",
    "disable_toolsets",
    "disabled_tools",
    "disable_tools",
];
/// Other programs read these sections, by rules of their own.
const FOREIGN_SECTIONS: [&str; 3] = ["mcp_servers", "plugins", "skills"];

/// A key by its path, or a variable.
struct DenyList {
    place: String,
    /// In config.yaml.
    line: Option<usize>,
    text: String,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let mut lists = Vec::new();
    let text = &snapshot.settings.get()?.text;
    // The settings have only the sections that are read. Text that only Hermes parses has no lines.
    if KEYS.iter().any(|key| text.contains(key))
        && let Ok(document) = Document::parse(text)
    {
        find_keys(&document.root, "", &mut lists);
    }
    for (name, value) in &snapshot.variables.get()?.file {
        let key = name.to_lowercase();
        if KEYS.contains(&key.strip_prefix("hermes_").unwrap_or(&key)) {
            lists.push(DenyList {
                place: name.clone(),
                line: None,
                text: value.clone(),
            });
        }
    }
    for deny_list in lists {
        let names = still_on(input, &deny_list.text)?;
        if !names.is_empty() {
            verdict.add(finding(input, &deny_list, &names));
        }
    }
    if let Some(finding) = skills_in_a_string(input)? {
        verdict.add(finding);
    }
    Ok(())
}

/// Hermes takes the whole string for one name, unless it is written as a list and the release parses
/// those.
fn skills_in_a_string(input: Input) -> Result<Option<Finding>> {
    let node = input.snapshot.settings.get()?.at(&["skills", "disabled"]);
    let text = node.str().unwrap_or("").trim();
    let is_unread = if text.starts_with('[') {
        !input.dialect().lists.parses_disabled_strings
    } else {
        text.contains(',')
    };
    let finding = Finding::new(
        RULE,
        Severity::Warning,
        "skills.disabled",
        t!("disabled-skills-string"),
    )
    .advice(t!("disabled-skills-string-advice"))
    .at(&input.snapshot.home.config_path(), node.line);
    Ok(is_unread.then_some(finding))
}

fn find_keys(node: &Node, prefix: &str, lists: &mut Vec<DenyList>) {
    for entry in node.entries() {
        let name = entry.name();
        let place = format!("{prefix}{name}");
        if KEYS.contains(&&*name) && place != REAL_KEY {
            lists.push(DenyList {
                place,
                line: Some(entry.key.line),
                text: entry.value.one_or_many().join(","),
            });
        } else if !FOREIGN_SECTIONS.contains(&place.as_str()) {
            find_keys(&entry.value, &format!("{place}."), lists);
        }
    }
}

/// The toolsets, of those that it names by themselves or by a tool, that some platform has.
fn still_on(input: Input, text: &str) -> Result<Names> {
    let resolver = input.resolver()?;
    let mut offered = Names::new();
    for platform in input.snapshot.platforms.get()? {
        offered.extend(resolver.tools(platform));
    }
    let mut toolsets = Names::new();
    for name in text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-') {
        if !resolver.tools_of(name).is_disjoint(&offered) {
            toolsets.insert(plain_name(name).to_owned());
        } else if offered.contains(name) {
            toolsets.extend(resolver.catalog.owner(name).map(str::to_owned));
        }
    }
    Ok(toolsets)
}

fn finding(input: Input, deny_list: &DenyList, names: &Names) -> Finding {
    let place = &deny_list.place;
    let message = t!("deny-list-unread", place, names = list(names));
    let finding =
        Finding::new(RULE, Severity::Error, place, message).advice(t!("deny-list-advice"));
    match deny_list.line {
        Some(line) => finding.at(&input.snapshot.home.config_path(), line),
        None => finding,
    }
}
