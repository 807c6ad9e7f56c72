//! A minimal agent whose fixed cost stays flat however much it learns.

use anyhow::{Result, ensure};

use clap::{Args, Parser, Subcommand};
use lean_agent::local::{self, Hub};
use lean_agent::{AgentHome, Console, Conversation, prefix, routing, setup, skills};
use lean_prompt::Cost;
use lean_text::{Language, disk_size, exact, t};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

/// A small agent with file, terminal, skill, memory and MCP tools, which sends at most 8 KB before your first word.
#[derive(Parser)]
#[command(name = "lean-agent", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The agent's home [default: $LEAN_AGENT_HOME, else ~/.lean-agent]
    #[arg(long, global = true, value_name = "DIR")]
    home: Option<PathBuf>,
    /// The language of its own messages [default: the policy's, then the locale's]
    #[arg(long, global = true, value_name = "en|zh")]
    lang: Option<Language>,
}

#[derive(Subcommand)]
enum Command {
    /// Talk with the agent
    Chat(Chat),
    /// Find a model, test it and write the config
    Quickstart,
    /// Show the models and providers, or choose the model for new conversations
    Model {
        /// Such as deepseek, ollama or custom
        provider: Option<String>,
        /// The model [default: the provider's usual one]
        name: Option<String>,
        /// Where an OpenAI-compatible server listens
        #[arg(long, value_name = "URL", requires = "provider")]
        base_url: Option<String>,
    },
    /// Show the tier that a first message calls for
    Route { message: String },
    /// Manage the embedded model
    #[command(subcommand)]
    LocalModels(LocalModels),
    /// Search the skills, or bring a deleted one back
    #[command(subcommand)]
    Skills(Skills),
    /// Show what is sent before your first word, without calling a model
    PromptSize {
        /// The request itself
        #[arg(long)]
        json: bool,
        /// Take the config from standard input, as one JSON string
        #[arg(long, hide = true, value_parser = ["-"])]
        config: Option<String>,
    },
}

#[derive(Args)]
struct Chat {
    /// Ask one thing, and end; `-` reads it from standard input
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// Go on with the last conversation, or the one with this id
    #[arg(long, value_name = "ID")]
    resume: Option<Option<String>>,
    /// Let these write and run without asking: file, terminal, skills, memory, an MCP server, or all
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow: Vec<String>,
}

#[derive(Subcommand)]
enum LocalModels {
    /// Download a small model, and configure it
    Setup {
        /// qwen2.5-0.5b, qwen2.5-1.5b, OWNER/REPOSITORY/FILE.gguf, or a file
        #[arg(default_value = local::KNOWN[0].0)]
        model: String,
        /// [default: modelscope with `region: cn`, else huggingface]
        #[arg(long, value_enum)]
        hub: Option<Hub>,
        /// The checksum, instead of the hub's
        #[arg(long, value_name = "HEX")]
        sha256: Option<String>,
        /// Download without asking
        #[arg(long)]
        yes: bool,
    },
    /// Show the installed models
    List,
    /// Delete a model's file, and take it out of the config
    Remove { name: String },
}

#[derive(Subcommand)]
enum Skills {
    /// Search as the model does
    Search {
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// Bring back a skill that the agent deleted
    Restore { name: String },
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let cli = lean_runner::parse::<Cli>();
    cli.lang.unwrap_or_else(Language::of_locale).select();
    let mut console = Console::allowing(match &cli.command {
        Command::Chat(chat) => chat.allow.clone(),
        Command::LocalModels(LocalModels::Setup { yes: true, .. }) => vec!["all".to_owned()],
        _ => Vec::new(),
    });
    let failure = match open(&cli) {
        Ok(mut home) => run(cli.command, &mut home, &mut console)
            .await
            .err()
            .map(|error| home.mask(&format!("{error:#}"))),
        Err(error) => Some(format!("{error:#}")),
    };
    failure
        .inspect(|failure| console.note(failure))
        .map_or(ExitCode::SUCCESS, |_| ExitCode::FAILURE)
}

fn open(cli: &Cli) -> Result<AgentHome> {
    let is_piped = matches!(
        cli.command,
        Command::PromptSize {
            config: Some(_),
            ..
        }
    );
    let config = is_piped
        .then(|| std::io::stdin().lines().next())
        .flatten()
        .transpose()?;
    let home = AgentHome::open(
        cli.home.clone(),
        config.as_deref().map(serde_json::from_str).transpose()?,
    )?;
    cli.lang
        .or(home.policy.lang)
        .inspect(|language| language.select());
    Ok(home)
}

async fn run(command: Command, home: &mut AgentHome, console: &mut Console) -> Result<()> {
    let lines = match command {
        Command::Chat(options) => return chat(&options, home, console).await,
        Command::Quickstart => return setup::quickstart(home, console).await,
        Command::Model {
            provider: Some(provider),
            name,
            base_url,
        } => {
            vec![setup::choose(home, &provider, name.as_deref(), base_url)?]
        }
        Command::Model { .. } => setup::menu(home)?,
        Command::Route { message } => vec![format!("{:?}", routing::tier(&message)).to_lowercase()],
        Command::LocalModels(LocalModels::Setup {
            model, hub, sha256, ..
        }) => {
            return local::setup(
                home,
                &local::Order {
                    model: &model,
                    hub,
                    sha256: sha256.as_deref(),
                },
                console,
            )
            .await;
        }
        Command::LocalModels(LocalModels::List) => local::installed(home)?
            .iter()
            .map(|(name, bytes)| format!("{name}  {}", disk_size(*bytes)))
            .collect(),
        Command::LocalModels(LocalModels::Remove { name }) => vec![local::remove(home, &name)?],
        Command::Skills(Skills::Search { words }) => skills::search(home, &words.join(" "))?,
        Command::Skills(Skills::Restore { name }) => vec![skills::restore(home, &name)?],
        Command::PromptSize { json: true, .. } => {
            ensure!(lean_runner::print(
                &(serde_json::to_string(&prefix::facts(home)?)? + "\n")
            ));
            Vec::new()
        }
        Command::PromptSize { .. } => {
            let costs = prefix::facts(home)?
                .platforms
                .into_values()
                .map(|found| Cost::of(&found.request, &Default::default()));
            costs
                .map(|cost| {
                    t!(
                        "own-size",
                        total = exact(cost.total),
                        prompt = exact(cost.system_prompt),
                        tools = exact(cost.tools)
                    )
                })
                .collect()
        }
    };
    lines.iter().for_each(|line| console.say(line));
    Ok(())
}

async fn chat(options: &Chat, home: &AgentHome, console: &mut Console) -> Result<()> {
    let is_known = |name: &&String| {
        ["all", "file", "terminal", "skills", "memory"].contains(&name.as_str())
            || home.settings.server(name).is_some()
    };
    if let Some(name) = options.allow.iter().find(|name| !is_known(name)) {
        anyhow::bail!(t!("cannot-allow", name));
    }
    let mut conversation = Conversation::open(home, options.resume.as_ref().map(Option::as_deref))?;
    if let Some(query) = &options.query {
        let text = if query == "-" {
            std::io::read_to_string(std::io::stdin())?
        } else {
            query.clone()
        };
        return conversation.turn(&text, console).await;
    }
    let is_attended = std::io::stdin().is_terminal();
    while let Some(line) = console
        .read(if is_attended { "> " } else { "" })?
        .filter(|line| !["/quit", "/exit"].contains(&line.trim()))
    {
        match if line.trim().is_empty() {
            Ok(())
        } else {
            conversation.turn(&line, console).await
        } {
            Err(error) if is_attended => console.note(&home.mask(&format!("{error:#}"))),
            outcome => outcome?,
        }
    }
    conversation
        .id()
        .inspect(|id| console.note(&t!("resume-with", id = *id)));
    Ok(())
}
