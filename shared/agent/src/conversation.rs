//! The loop: ask the model, run its tools, ask again.

use crate::chat::{Client, Message, Options, Reply, ToolCall, is_refusal_of_tools};
use crate::console::Console;
use crate::fallback::FallbackChain;
use crate::history::History;
use crate::home::AgentHome;
use crate::offer::Offer;
use crate::text::json_bytes;
use crate::tools::Tools;
use crate::{prefix, routing, summary};
use anyhow::{Result, anyhow, bail};
use lean_text::t;

/// Holds for English, JSON and Chinese alike. A provider's own count lowers it where the text is
/// denser.
const BYTES_PER_TOKEN: f64 = 3.0;
const DEFAULT_MAX_TURNS: u64 = 60;

// Shares of the model's window.
const SUMMARISE_AT_PERCENT: usize = 75;
const RESULTS_PERCENT: usize = 25;
const MAX_MESSAGE_SHARE: f64 = 0.6;

const MIN_RESULT_BYTES: usize = 600;
const MAX_RESULT_BYTES: usize = 50_000;
const SHOWN_ARGUMENT_CHARS: usize = 100;
const INTERRUPTED_RESULT: &str = "Interrupted. It may or may not have taken effect.";

/// Which conversation to talk in.
pub enum Start<'a> {
    New,
    ResumeLast,
    Resume { id: &'a str },
}

pub(crate) struct Conversation<'a> {
    home: &'a AgentHome,
    history: History,
    tools: Tools<'a>,
    models: FallbackChain,
    /// For the current model, once it has been asked.
    client: Option<Client<'a>>,
    bytes_per_token: f64,
}

impl<'a> Conversation<'a> {
    pub fn open(home: &'a AgentHome, start: Start) -> Result<Self> {
        let offer = Offer::of(home);
        let mut models = FallbackChain::configured(home)?;
        let history = match start {
            Start::New => History::begin(home, prefix::request(home, &offer)?)?,
            Start::ResumeLast => History::resume(home, None)?,
            Start::Resume { id } => History::resume(home, Some(id))?,
        };
        if let Some(model) = &history.state().model {
            models.resume_with(&model.provider, &model.name)?;
        }
        Ok(Self {
            home,
            history,
            tools: Tools::new(home, offer),
            models,
            client: None,
            bytes_per_token: BYTES_PER_TOKEN,
        })
    }

    /// `None` while there is nothing to resume.
    pub fn id(&self) -> Option<&str> {
        if self.history.messages().is_empty() {
            None
        } else {
            Some(self.history.id())
        }
    }

    /// One message of the user's, and all that follows from it. Ctrl-C ends that, and the
    /// conversation can go on.
    pub async fn turn(&mut self, text: &str, console: &mut Console) -> Result<()> {
        let widest_bytes = self.models.widest_window_tokens() as f64 * BYTES_PER_TOKEN;
        if text.len() as f64 >= widest_bytes * MAX_MESSAGE_SHARE {
            bail!(t!("message-too-long"));
        }
        if self.history.state().model.is_none() {
            self.models.prefer(routing::tier(text));
            self.adopt_current_model(console)?;
        }
        // Servers refuse a conversation in which a call has no result.
        for call in self.history.open_calls() {
            self.history
                .add_result(&call, INTERRUPTED_RESULT.to_owned())?;
        }
        self.history.add_message(Message::user(text))?;

        tokio::select! {
            biased;
            _ = tokio::signal::ctrl_c() => bail!(t!("interrupted")),
            outcome = self.run_until_answered(routing::needs_tools(text), console) => outcome,
        }
    }

    async fn run_until_answered(&mut self, needs_tools: bool, console: &mut Console) -> Result<()> {
        let max_turns = self.home.settings.at(&["agent", "max_turns"]).count();
        let max_turns = max_turns.unwrap_or(DEFAULT_MAX_TURNS);
        for _ in 0..max_turns {
            let reply = self.ask_with_fallback(needs_tools, console).await?;
            let position = self.history.messages().len();
            self.history.add_message(reply.into_message(position))?;

            let calls = self.history.open_calls();
            if calls.is_empty() {
                return Ok(());
            }
            self.run_tools(&calls, console).await?;
        }
        bail!(t!("too-many-turns", most = max_turns))
    }

    async fn run_tools(&mut self, calls: &[ToolCall], console: &mut Console) -> Result<()> {
        let bytes_for_all = self.window_bytes() * RESULTS_PERCENT / 100;
        let max_bytes = (bytes_for_all / calls.len()).clamp(MIN_RESULT_BYTES, MAX_RESULT_BYTES);
        for call in calls {
            let name = &call.function.name;
            let arguments = self.home.mask(&call.function.arguments);
            console.note(&format!("· {name} {arguments:.SHOWN_ARGUMENT_CHARS$}"));

            let result = self.tools.run(call, max_bytes, console).await;
            self.history.add_result(call, result)?;
        }
        Ok(())
    }

    /// The model changes only when it fails, or cannot call the tools that the message needs.
    async fn ask_with_fallback(&mut self, needs_tools: bool, console: &Console) -> Result<Reply> {
        loop {
            let is_without_tools = self.history.state().is_without_tools;
            if needs_tools && is_without_tools && self.models.next_is_stronger() {
                self.fall_back(anyhow!(t!("cannot-call-tools")), console)?;
                continue;
            }
            match self.ask(console).await {
                Ok(reply) => return Ok(reply),
                Err(error) if !is_without_tools && is_refusal_of_tools(&error) => {
                    console.note(&format!("[{}]", t!("cannot-call-tools")));
                    self.history.set_without_tools()?;
                }
                Err(error) => self.fall_back(error, console)?,
            }
        }
    }

    /// Moves on to the next model. If there is none, `cause` is the error.
    fn fall_back(&mut self, cause: anyhow::Error, console: &Console) -> Result<()> {
        let cause = cause.context(self.models.current().label());
        if !self.models.advance() {
            return Err(cause);
        }
        console.note(&self.home.mask(&format!("{cause:#}")));
        self.adopt_current_model(console)
    }

    fn adopt_current_model(&mut self, console: &Console) -> Result<()> {
        let model = self.models.current();
        self.client = None;
        console.note(&format!("[{}]", model.label()));
        self.history.set_model(model)
    }

    /// One request to the current model.
    async fn ask(&mut self, console: &Console) -> Result<Reply> {
        let client = match self.client.take() {
            Some(client) => client,
            None => Client::connect(self.home, self.models.current().clone()).await?,
        };
        self.make_room(&client, console).await?;
        let request_bytes = self.request_bytes();
        let client = self.client.insert(client);

        let mut options = Options::default();
        if !self.history.state().is_without_tools {
            options.tools = &self.history.state().tools;
        }
        let messages = self.history.for_request();
        let reply = client.complete(&messages, options, Some(console)).await?;
        console.end_line();
        if reply.is_truncated {
            console.note(&t!("answer-cut"));
        }

        if reply.usage.prompt_tokens > 0 {
            let measured = request_bytes as f64 / reply.usage.prompt_tokens as f64;
            self.bytes_per_token = measured.clamp(1.0, BYTES_PER_TOKEN);
        }
        self.history.add_usage(&reply.usage)?;
        Ok(reply)
    }

    /// Summarises old turns until the request leaves room for an answer.
    async fn make_room(&mut self, client: &Client<'_>, console: &Console) -> Result<()> {
        let window_bytes = self.window_bytes();
        while self.request_bytes() > window_bytes * SUMMARISE_AT_PERCENT / 100 {
            match summary::shorten(client, &mut self.history, window_bytes).await {
                Ok(()) => console.note(&t!("summarised")),
                // The request still fits, and the next one tries again.
                Err(_) if self.request_bytes() <= window_bytes => break,
                Err(error) => bail!(t!("window-full", cause = format!("{error:#}"))),
            }
        }
        Ok(())
    }

    fn window_bytes(&self) -> usize {
        (self.models.current().window_tokens as f64 * self.bytes_per_token) as usize
    }

    fn request_bytes(&self) -> usize {
        json_bytes(&self.history.for_request()) + json_bytes(&self.history.state().tools)
    }
}
