//! The fallback source: what state.db kept of each platform's newest conversation.

use crate::{Facts, PlatformFacts, Request, Source, deferred};
use anyhow::{Result, ensure};
use lean_home::dialect::{Answers, Dialect};
use lean_home::{Home, Names, Settings, database};
use lean_text::t;

/// Fails unless the tool schemas were recorded too: they are most of the cost, and a total without them would mislead.
pub fn read(home: &Home, settings: &Settings, platforms: &Names) -> Result<Facts> {
    let mut facts = Facts {
        agent: Source::Recorded,
        ..Facts::default()
    };
    let dialects = Dialect::candidates(&Answers::default(), settings.config_version());
    let mut prompts_only = Vec::new();
    for platform in platforms {
        let Some(recorded) = database::newest_recorded(home, platform)? else {
            continue;
        };
        let Some(tools) = recorded.tools else {
            prompts_only.push(format!(
                "{platform} {}",
                lean_text::size(recorded.system.len() as u64)
            ));
            continue;
        };
        let offered = deferred::described_or_listed(&tools);
        for name in &offered {
            let server = settings
                .servers()
                .filter(|server| server.own_name(name).is_some());
            let server = server
                .max_by_key(|server| server.name.len())
                .map(|server| format!("mcp-{}", server.name));
            let owner = server.or_else(|| {
                dialects
                    .iter()
                    .find_map(|dialect| dialect.catalog.owner(name))
                    .map(str::to_owned)
            });
            facts
                .owners
                .extend(owner.map(|owner| (name.to_owned(), owner)));
        }
        let request = Request {
            system: recorded.system,
            tools,
        };
        facts.platforms.insert(
            platform.clone(),
            PlatformFacts {
                request,
                offered,
                ..PlatformFacts::default()
            },
        );
    }
    if facts.platforms.is_empty() {
        ensure!(
            prompts_only.is_empty(),
            t!(
                "recorded-prompts-only",
                prompts = lean_text::list(prompts_only)
            )
        );
        anyhow::bail!(t!("recorded-nothing"));
    }
    facts.own_texts.insert(
        "SOUL.md".to_owned(),
        lean_home::files::text(&home.join("SOUL.md"))?
            .trim()
            .to_owned(),
    );
    Ok(facts)
}
