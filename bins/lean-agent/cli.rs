//! The command line.

use clap::{Args, Parser, Subcommand};
use lean_agent::local::Hub;
use lean_agent::repl::ChatOptions;
use lean_agent::{ALLOW_ALL, Start};
use lean_text::Language;
use std::path::PathBuf;

/// A small agent with file, terminal, skill, memory and MCP tools, which sends at most 8 KB before
/// your first word.
#[derive(Parser)]
#[command(name = "lean-agent", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The agent's home [default: $LEAN_AGENT_HOME, else ~/.lean-agent]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// The language of its own messages [default: the policy's, then the locale's]
    #[arg(long, global = true, value_name = "en|zh")]
    pub lang: Option<Language>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Talk with the agent
    Chat(Chat),
    /// Find a model, test it and write the config
    Quickstart,
    /// Show the models and providers, or choose the model for new conversations
    Model {
        /// Such as deepseek, ollama or custom; `auto` lets each message choose
        provider: Option<String>,
        /// The model [default: the provider's usual one]
        name: Option<String>,
        /// Where an OpenAI-compatible server listens
        #[arg(long, value_name = "URL", requires = "provider")]
        base_url: Option<String>,
    },
    /// List earlier conversations, the newest first
    Sessions {
        /// How many
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: u32,
    },
    /// Show the tier that a message calls for
    Route { message: String },
    /// Manage the embedded model and the speech models
    #[command(subcommand)]
    LocalModels(LocalModels),
    /// Search the skills, delete unused ones, or bring one back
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
pub struct Chat {
    /// Ask one thing, with any piped text after it, and end; `-` reads it from standard input
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// Use this model alone: a tier, a provider, a configured model, PROVIDER:NAME, or auto
    #[arg(short, long, value_name = "NAME")]
    model: Option<String>,
    /// Send what a voice note says, and end
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Also write the answer as a WAV
    #[arg(long, value_name = "FILE")]
    speak: Option<PathBuf>,
    /// Go on with the last conversation, or the one with this id
    #[arg(long, value_name = "ID")]
    resume: Option<Option<String>>,
    /// Let these write and run without asking: file, terminal, skills, memory, an MCP server, or
    /// all. `to-cloud` lets local work move to the cloud
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow: Vec<String>,
}

#[derive(Subcommand)]
pub enum LocalModels {
    /// Get a small chat model, the speech models and their engines, test them and configure them
    Setup {
        /// qwen2.5-0.5b (the default), qwen2.5-1.5b, whisper-SIZE, a Piper voice's name,
        /// OWNER/REPOSITORY/FILE, or a file
        #[arg(value_name = "MODEL")]
        models: Vec<String>,
        /// Do not add the speech models to a chat model
        #[arg(long)]
        no_speech: bool,
        /// [default: modelscope with `region: cn`, else huggingface]
        #[arg(long, value_enum)]
        hub: Option<Hub>,
        /// The first model's checksum, instead of the hub's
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
pub enum Skills {
    /// Search as the model does
    Search {
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// Ask about deleting each skill that the agent wrote and has not used for 30 days
    Tidy {
        /// Delete them without asking
        #[arg(long)]
        yes: bool,
    },
    /// Bring back a skill that the agent deleted
    Restore { name: String },
}

impl Command {
    /// What the flags allow without asking.
    pub fn allowed(&self) -> Vec<String> {
        match self {
            Self::Chat(chat) => chat.allow.clone(),
            Self::LocalModels(LocalModels::Setup { yes: true, .. })
            | Self::Skills(Skills::Tidy { yes: true }) => vec![ALLOW_ALL.to_owned()],
            _ => Vec::new(),
        }
    }

    pub fn has_piped_config(&self) -> bool {
        match self {
            Self::PromptSize { config, .. } => config.is_some(),
            _ => false,
        }
    }
}

impl Chat {
    pub fn options(&self) -> ChatOptions<'_> {
        let start = match &self.resume {
            None => Start::New,
            Some(None) => Start::ResumeLast,
            Some(Some(id)) => Start::Resume { id },
        };
        ChatOptions {
            start,
            query: self.query.as_deref(),
            model: self.model.as_deref(),
            audio: self.audio.as_deref(),
            speak: self.speak.as_deref(),
        }
    }
}
