//! Damage in the lists of toolsets, and its repair where only one meaning is possible.

use super::near_miss;
use crate::toolsets::gains;
use crate::{Check, Draft, Snapshot, dialects};
use anyhow::Result;
use lean_config::{Document, Entry, Node};
use lean_home::toolsets::{NO_MCP, Resolver};
use lean_report::{Finding, Need, Report, Severity};
use lean_text::t;
use serde_json::Value;

const NOT_A_LIST: &str = "config/not-a-list";
const BAD_ENTRY: &str = "config/bad-entry";
const UNKNOWN: &str = "config/unknown-toolset";
const EMPTY: &str = "config/empty-list";
const NO_EFFECT: &str = "config/no-effect";
pub const CHECK: Check = Check {
    family: "config",
    rules: &[NOT_A_LIST, BAD_ENTRY, UNKNOWN, EMPTY, NO_EFFECT],
    run,
};

const DISABLED: [&str; 2] = ["agent", "disabled_toolsets"];

/// One list of the config.
pub(crate) struct List<'a> {
    snapshot: &'a Snapshot,
    resolver: Resolver<'a>,
    path: [String; 2],
    entry: &'a Entry,
}

fn lists<'a>(snapshot: &'a Snapshot, resolver: Resolver<'a>) -> impl Iterator<Item = List<'a>> {
    let platforms = resolver
        .settings
        .at(&["platform_toolsets"])
        .entries()
        .iter()
        .map(|entry| ("platform_toolsets", entry));
    let disabled = resolver
        .settings
        .at(&DISABLED[..1])
        .entry(DISABLED[1])
        .map(|entry| (DISABLED[0], entry));
    let list = move |(section, entry): (&str, &'a Entry)| List {
        snapshot,
        resolver,
        path: [section.into(), entry.name().into()],
        entry,
    };
    platforms.chain(disabled).map(list)
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    dialects::judge(snapshot, report, judge)
}

fn judge(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let resolver = snapshot.resolver()?;
    let config = snapshot.home.config_path();
    for key in ["platform_toolsets", "mcp_servers"] {
        let node = resolver.settings.at(&[key]);
        if node.is_truthy() && !node.is_map() {
            let finding = Finding::new(
                NOT_A_LIST,
                Severity::Error,
                key,
                t!("not-a-map", key, line = node.line),
            );
            report.add(
                finding
                    .advice(t!("not-a-map-advice"))
                    .at(&config, node.line),
            );
        }
    }
    for list in lists(snapshot, resolver) {
        for (finding, is_mendable) in list.damage() {
            let fix = is_mendable.then(|| list.fix_command()).flatten();
            report.add(fix.into_iter().fold(finding, Finding::fix));
        }
    }
    let top = resolver.settings.at(&["toolsets"]);
    let ignored: Vec<_> = top
        .one_or_many()
        .into_iter()
        .filter(|name| name != "kanban" && !resolver.catalog.is_group(name))
        .collect();
    if !ignored.is_empty() {
        // Beside a cli list it is a harmless leftover; without one, its owner believes in a limit that is not there.
        let severity = Severity::warning_if(
            resolver.list("cli").is_none()
                && !top
                    .one_or_many()
                    .iter()
                    .any(|name| name.starts_with("hermes-")),
        );
        let finding = Finding::new(
            NO_EFFECT,
            severity,
            "toolsets",
            t!("top-level-toolsets", line = top.line),
        );
        report.add(
            finding
                .advice(t!("top-level-advice", names = ignored.join(", ")))
                .at(&config, top.line),
        );
    }
    Ok(())
}

impl List<'_> {
    fn key(&self) -> String {
        self.path.join(".")
    }

    fn is_known(&self, name: &str) -> bool {
        let is_registered = |found: &lean_prompt::Measurement| {
            found.facts.owners.values().any(|toolset| toolset == name)
        };
        let server = self
            .resolver
            .settings
            .server(name)
            .or_else(|| self.resolver.settings.server(name.strip_prefix("mcp-")?));
        self.resolver.catalog.knows(name)
            || name == NO_MCP
            || name == "hermes" && self.resolver.rules.expands_hermes
            || server.is_some()
            || self.snapshot.measured().is_some_and(is_registered)
    }

    fn is_retired(&self, name: &str) -> bool {
        self.snapshot.dialect().is_retired(name) && !self.is_known(name)
    }

    /// It is a string, which this release reads as the list that was meant.
    fn is_parsed_string(&self) -> bool {
        let node = &self.entry.value;
        if node.str().is_none() {
            return false;
        }
        if self.path != DISABLED {
            return self.resolver.list(&self.path[1]).is_some();
        }
        self.resolver.rules.parses_disabled_strings
            && self
                .meant(node)
                .is_some_and(|names| names == self.resolver.disabled())
    }

    /// The names that a string or a nested list was meant to be, if all of them are known.
    fn meant(&self, node: &Node) -> Option<Vec<String>> {
        let text = node.python_str();
        let parsed = Document::parse(&text)
            .ok()
            .and_then(|document| document.root.names());
        let words = || {
            text.split([',', '，', ' ', '\n', '\t'])
                .filter(|word| !["", "-"].contains(word))
                .map(str::to_owned)
                .collect()
        };
        let names = parsed.unwrap_or_else(words);
        (!text.trim().is_empty()
            && names
                .iter()
                .all(|name| self.is_known(name) || self.is_retired(name)))
        .then_some(names)
    }

    fn is_bad(&self, item: &Node) -> bool {
        item.is_null()
            || item
                .text()
                .is_none_or(|name| name.contains(char::is_whitespace) && !self.is_known(&name))
    }

    /// Each finding, and whether [`List::mended`] removes it.
    fn damage(&self) -> Vec<(Finding, bool)> {
        let (node, key) = (&self.entry.value, self.key());
        let found = |rule, severity, subject: &str, line, message| {
            Finding::new(rule, severity, subject, message)
                .at(&self.snapshot.home.config_path(), line)
        };
        let (name, line) = (&self.path[1], self.entry.key.line);
        let Some(items) = node.list() else {
            let is_parsed = self.is_parsed_string();
            let effect = if self.path == DISABLED {
                t!("not-a-list-disabled")
            } else {
                t!("not-a-list-default", platform = name)
            };
            let finding = found(
                NOT_A_LIST,
                if is_parsed {
                    Severity::Note
                } else {
                    Severity::Error
                },
                name,
                line,
                t!("not-a-list", key, line),
            );
            let finding = finding
                .details((!is_parsed).then_some(effect))
                .cause(format!("list:{name}"));
            return match self.meant(node) {
                _ if node.is_null() => Vec::new(),
                Some(_) => vec![(finding, true)],
                None => vec![(finding.advice(t!("not-a-list-advice", name)), false)],
            };
        };
        let mut damage = Vec::new();
        if items.is_empty() && self.path != DISABLED {
            damage.push((
                found(
                    EMPTY,
                    Severity::Note,
                    name,
                    line,
                    t!("empty-list", key = &key, line),
                ),
                false,
            ));
        }
        for item in items {
            let (text, line) = (item.python_str(), item.line);
            if self.is_bad(item) {
                let finding = found(
                    BAD_ENTRY,
                    Severity::Warning,
                    name,
                    line,
                    t!("bad-entry", key = &key, line),
                );
                let is_mendable = item.is_null() || self.meant(item).is_some();
                damage.push((
                    finding
                        .advice(t!("bad-entry-advice"))
                        .cause(format!("list:{name}")),
                    is_mendable,
                ));
            } else if !self.is_known(&text) {
                let (severity, advice) = self.judge_unknown(&text);
                let finding = found(
                    UNKNOWN,
                    severity,
                    &text,
                    line,
                    t!("unknown-toolset", name = &text, key = &key, line),
                );
                let leaves_nothing = self.path != DISABLED
                    && !items.iter().any(|item| self.is_known(&item.python_str()));
                let finding = finding
                    .details(leaves_nothing.then(|| t!("no-tools-left", platform = name)))
                    .advice(advice);
                damage.push((
                    finding.cause(format!("name:{text}")),
                    self.is_retired(&text),
                ));
            }
        }
        damage
    }

    /// With no agent to ask, an unknown name may be a plugin's, unless it is a near miss or a retired one.
    fn judge_unknown(&self, name: &str) -> (Severity, String) {
        let servers = self.resolver.settings.enabled_servers();
        let known = self
            .resolver
            .catalog
            .toolsets
            .keys()
            .chain(&servers)
            .map(String::as_str)
            .chain([NO_MCP]);
        let meant = if name == "hermes" {
            Some("hermes-cli")
        } else {
            near_miss(name, known).or(self.resolver.catalog.owner(name))
        };
        match meant {
            _ if self.is_retired(name) => (Severity::Warning, t!("retired")),
            Some(meant) => (Severity::Warning, t!("did-you-mean", meant)),
            // A name that only disables something does no harm.
            None => (
                Severity::warning_if(self.snapshot.is_dialect_asked() && self.path != DISABLED),
                t!("remove-entry"),
            ),
        }
    }

    fn mended(&self) -> Option<Value> {
        // It does no harm on this release, and so counts as an edit that depends on the release.
        if self.is_parsed_string() && self.snapshot.dialects().len() > 1 {
            return None;
        }
        let node = &self.entry.value;
        let as_values = |names: Vec<String>| names.into_iter().map(Value::from).collect::<Vec<_>>();
        let mend = |item: &Node| match self.is_bad(item).then(|| self.meant(item)) {
            _ if item.is_null() => Vec::new(),
            Some(Some(names)) => as_values(names),
            _ => vec![item.to_json()],
        };
        let items = node
            .list()
            .map(|items| items.iter().flat_map(mend).collect())
            .or_else(|| self.meant(node).map(as_values))?;
        let is_retired = |item: &Value| item.as_str().is_some_and(|name| self.is_retired(name));
        Some(items.into_iter().filter(|item| !is_retired(item)).collect())
    }

    /// The draft with this list mended, and whether that gives any platform a tool.
    fn try_mend<'s>(&self, draft: &Draft<'s>) -> Result<(Draft<'s>, bool)> {
        let mut mended = draft.clone();
        if let Some(value) = self.mended() {
            mended.set(
                &self.path.each_ref().map(String::as_str),
                value,
                Need::NextMessage,
            )?;
        }
        let widens = mended.settings.text != draft.settings.text
            && !gains(self.snapshot, draft.resolver()?, mended.resolver()?).is_empty();
        Ok((mended, widens))
    }

    fn fix_command(&self) -> Option<String> {
        let (_, widens) = self.try_mend(&Draft::new(self.snapshot, true)).ok()?;
        Some(self.snapshot.command(
            "toolsets-sync",
            if widens {
                &["--mend", "--apply", "--grant"]
            } else {
                &["--mend", "--apply"]
            },
        ))
    }
}

pub(crate) fn mend(draft: &mut Draft) -> Result<()> {
    let snapshot = draft.snapshot;
    for list in lists(snapshot, snapshot.resolver()?) {
        draft.edit_if_certain(&list.key(), |draft| {
            let list = List {
                resolver: snapshot.resolver()?,
                path: list.path.clone(),
                ..list
            };
            match list.try_mend(draft)? {
                (_, true) if !draft.grant => draft
                    .plan
                    .left
                    .push(t!("mend-needs-grant", key = list.key())),
                (mended, _) => *draft = mended,
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Why a platform's list cannot be trusted to say what its owner wants, if so.
pub(crate) fn first_damage(
    snapshot: &Snapshot,
    resolver: Resolver,
    platform: &str,
) -> Option<String> {
    let is_this_list = |path: &[String]| {
        path[0] == "platform_toolsets" && path.get(1).is_none_or(|name| name == platform)
    };
    if let Some(twice) = resolver
        .settings
        .document
        .duplicates
        .iter()
        .find(|twice| is_this_list(&twice.path))
    {
        return Some(t!(
            "duplicate-key",
            key = twice.path.join("."),
            first = twice.ignored_line,
            second = twice.line
        ));
    }
    let damage = lists(snapshot, resolver)
        .filter(|list| is_this_list(&list.path))
        .flat_map(|list| list.damage());
    // A retired name stands for nothing, so it hides no intent.
    let serious = |finding: &Finding| {
        finding.severity != Severity::Note && !snapshot.dialect().is_retired(&finding.subject)
    };
    damage
        .map(|(finding, _)| finding)
        .find(serious)
        .map(|finding| finding.message)
}
