//! The fallback source: what state.db kept of each platform's newest conversation.

use crate::deferred;
use crate::facts::{Facts, PlatformFacts, Source};
use crate::request::Request;
use anyhow::{Result, bail};
use lean_home::dialect::{Answers, Dialect};
use lean_home::{Home, Names, Settings, database, files};
use lean_text::{list, size, t};
use std::collections::BTreeMap;

/// Fails unless the tool schemas were recorded too: they are most of the cost, and a total without
/// them would mislead.
pub fn read(home: &Home, settings: &Settings, platforms: &Names) -> Result<Facts> {
    let mut found = BTreeMap::new();
    let mut all_tools = Names::new();
    let mut prompts_only = Vec::new();
    for platform in platforms {
        let Some(recorded) = database::newest_recorded(home, platform)? else {
            continue;
        };
        let system = recorded.system;
        let Some(tools) = recorded.tools else {
            prompts_only.push(format!("{platform} {}", size(system.len() as u64)));
            continue;
        };
        let offered = deferred::described_or_listed(&tools);
        all_tools.extend(offered.clone());
        let facts = PlatformFacts {
            request: Request {
                system,
                tools,
                layout: None,
            },
            offered,
            ..PlatformFacts::default()
        };
        found.insert(platform.clone(), facts);
    }
    if found.is_empty() {
        if prompts_only.is_empty() {
            bail!(t!("recorded-nothing"));
        }
        bail!(t!("recorded-prompts-only", prompts = list(prompts_only)));
    }

    let soul = files::text(&home.join("SOUL.md"))?;
    Ok(Facts {
        agent: Source::Recorded,
        platforms: found,
        owners: infer_owners(all_tools, settings),
        own_texts: BTreeMap::from([("SOUL.md".to_owned(), soul.trim().to_owned())]),
        ..Facts::default()
    })
}

/// The toolset of each tool, as far as the config and the stored tables tell. state.db does not
/// keep it.
fn infer_owners(tools: Names, settings: &Settings) -> BTreeMap<String, String> {
    let dialects = Dialect::candidates(&Answers::default(), settings.config_version());
    let mut owners = BTreeMap::new();
    for tool in tools {
        if let Some(server) = server_of(&tool, settings) {
            owners.insert(tool, format!("mcp-{server}"));
        } else if let Some(toolset) = dialects
            .iter()
            .find_map(|dialect| dialect.catalog.owner(&tool))
        {
            owners.insert(tool, toolset.to_owned());
        }
    }
    owners
}

/// One server's name may begin with another's, so the longest that fits is taken.
fn server_of(tool: &str, settings: &Settings) -> Option<String> {
    let mut fitting = Vec::new();
    for server in settings.servers() {
        if server.own_name(tool).is_some() {
            fitting.push(server.name);
        }
    }
    fitting.into_iter().max_by_key(String::len)
}
