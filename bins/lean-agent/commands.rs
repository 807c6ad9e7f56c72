//! Hands each subcommand to the library, and prints what comes back.

use crate::cli::{Command, LocalModels, Skills};
use anyhow::{Result, ensure};
use lean_agent::setup::LocalSetup;
use lean_agent::{AgentHome, Console, history, local, prefix, repl, routing, setup, skills};
use lean_text::disk_size;

pub async fn run(command: Command, home: &mut AgentHome, console: &mut Console) -> Result<()> {
    match command {
        Command::Chat(chat) => repl::run(home, &chat.options(), console).await?,
        Command::Quickstart => setup::quickstart(home, console).await?,
        Command::Model {
            provider: Some(provider),
            name,
            base_url,
        } => setup::choose(home, &provider, name.as_deref(), base_url, console).await?,
        Command::Model { provider: None, .. } => {
            for line in setup::menu(home)? {
                console.say(&line);
            }
        }
        Command::Sessions { limit } => {
            for line in history::conversations(home, limit)? {
                console.say(&line);
            }
        }
        Command::Route { message } => console.say(routing::tier(&message).name()),
        Command::LocalModels(command) => local_models(command, home, console).await?,
        Command::Skills(Skills::Search { words }) => {
            for line in skills::search(home, &words.join(" "))? {
                console.say(&line);
            }
        }
        Command::Skills(Skills::Tidy { .. }) => skills::tidy(home, console)?,
        Command::Skills(Skills::Restore { name }) => console.say(&skills::restore(home, &name)?),
        Command::PromptSize { json: false, .. } => console.say(&prefix::describe_size(home)?),
        Command::PromptSize { json: true, .. } => {
            // Not through the console, which would replace characters that the prompt has.
            let line = serde_json::to_string(&prefix::facts(home)?)? + "\n";
            ensure!(lean_runner::print(&line));
        }
    }
    Ok(())
}

async fn local_models(
    command: LocalModels,
    home: &mut AgentHome,
    console: &mut Console,
) -> Result<()> {
    match command {
        LocalModels::Setup {
            models,
            no_speech,
            hub,
            sha256,
            ..
        } => {
            let options = LocalSetup {
                models: &models,
                with_speech: !no_speech,
                hub,
                sha256: sha256.as_deref(),
                progress_bar: lean_gather::progress::bytes,
            };
            setup::local_models(home, &options, console).await?;
        }
        LocalModels::List => {
            for file in local::installed(home)? {
                console.say(&format!("{}  {}", file.name, disk_size(file.bytes)));
            }
        }
        LocalModels::Remove { name } => console.say(&local::remove(home, &name)?),
    }
    Ok(())
}
