//! The loop: ask the model, run its tools, ask again.

use crate::client::{Client, Refusal, Reply};
use crate::history::History;
use crate::models::Model;
use crate::tools::Tools;
use crate::{AgentHome, Console, prefix, routing, summary};
use anyhow::{Context, Result, bail, ensure};
use lean_text::t;
use serde_json::json;

/// Holds for English, JSON and Chinese alike. A provider's own count lowers it where the text is denser.
const BYTES_PER_TOKEN: f64 = 3.0;

pub struct Conversation<'a> {
    home: &'a AgentHome,
    history: History,
    tools: Tools<'a>,
    /// The one in use, then those that take over if it fails.
    models: Vec<Model>,
    client: Option<Client>,
    bytes_per_token: f64,
}

impl<'a> Conversation<'a> {
    /// `resume` names an earlier conversation, or with no name the last.
    pub fn open(home: &'a AgentHome, resume: Option<Option<&str>>) -> Result<Self> {
        let (tools, models) = (Tools::new(home), Model::configured(home)?);
        ensure!(!models.is_empty(), t!("no-model"));
        let history = match resume {
            Some(id) => History::resume(home, id)?,
            None => History::begin(home, prefix::request(home, &tools.offer)?)?,
        };
        let mut conversation = Self {
            home,
            history,
            tools,
            models,
            client: None,
            bytes_per_token: BYTES_PER_TOKEN,
        };
        if let Some((provider, name)) = conversation.history.state.model.clone() {
            let bound = conversation
                .models
                .iter_mut()
                .find(|model| model.provider.name == provider);
            let bound = bound.with_context(|| t!("provider-gone", provider = &provider))?;
            bound.name = name;
            let tier = bound.tier();
            conversation.prefer(tier);
        }
        Ok(conversation)
    }

    pub fn id(&self) -> Option<&str> {
        (!self.history.messages.is_empty()).then_some(&self.history.id)
    }

    /// That tier, then the stronger ones, then the weaker.
    fn prefer(&mut self, tier: crate::models::Tier) {
        self.models.sort_by_key(|model| {
            (
                model.tier() < tier,
                (model.tier() as u8).abs_diff(tier as u8),
            )
        });
    }

    fn bind(&mut self, console: &mut Console) -> Result<()> {
        let model = &self.models[0];
        (
            self.history.state.model,
            self.history.state.is_without_tools,
        ) = (
            Some((model.provider.name.clone(), model.name.clone())),
            false,
        );
        self.client = None;
        console.note(&format!("[{}]", model.label()));
        self.history.save_state()
    }

    fn has_stronger(&self) -> bool {
        self.models
            .get(1)
            .is_some_and(|next| next.tier() > self.models[0].tier())
    }

    fn window_bytes(&self) -> usize {
        (self.models[0].window as f64 * self.bytes_per_token) as usize
    }

    fn request_bytes(&self) -> usize {
        summary::bytes(&self.history.for_request()) + summary::bytes(&self.history.state.tools)
    }

    async fn ask(&mut self, console: &mut Console) -> Result<Reply> {
        let client = match self.client.take() {
            Some(client) => client,
            None => Client::connect(self.home, self.models[0].clone()).await?,
        };
        while self.request_bytes() > self.window_bytes() * 3 / 4 {
            let window = self.window_bytes();
            if let Err(error) =
                summary::shorten(self.home, &client, &mut self.history, window).await
            {
                ensure!(
                    self.request_bytes() <= window,
                    t!("window-full", cause = format!("{error:#}"))
                );
                break;
            }
            console.note(&t!("summarised"));
        }
        let (bytes, state) = (self.request_bytes(), &self.history.state);
        let tools = if state.is_without_tools || state.tools.is_empty() {
            json!({})
        } else {
            json!({"tools": state.tools})
        };
        let reply = self
            .client
            .insert(client)
            .complete(self.home, self.history.for_request(), tools, &mut |text| {
                console.stream(text)
            })
            .await?;
        console.end_line();
        if reply.is_cut {
            console.note(&t!("answer-cut"));
        }
        if let Some(tokens) = reply.usage["prompt_tokens"]
            .as_f64()
            .filter(|tokens| *tokens > 0.0)
        {
            self.bytes_per_token = (bytes as f64 / tokens).clamp(1.0, BYTES_PER_TOKEN);
        }
        self.history.count(&reply.usage)?;
        Ok(reply)
    }

    /// The model changes only when it fails, or cannot call the tools that the message needs.
    async fn answer(&mut self, needs_tools: bool, console: &mut Console) -> Result<Reply> {
        loop {
            let outcome =
                match self.history.state.is_without_tools && needs_tools && self.has_stronger() {
                    true => Err(anyhow::anyhow!(t!("cannot-call-tools"))),
                    false => self.ask(console).await,
                };
            let Err(error) = outcome else { return outcome };
            if !self.history.state.is_without_tools
                && error.downcast_ref().is_some_and(Refusal::is_about_tools)
            {
                self.history.state.is_without_tools = true;
                console.note(&format!("[{}]", t!("cannot-call-tools")));
                self.history.save_state()?;
                continue;
            }
            let error = error.context(self.models[0].label());
            if self.models.len() == 1 {
                return Err(error);
            }
            console.note(&self.home.mask(&format!("{error:#}")));
            self.models.remove(0);
            self.bind(console)?;
        }
    }

    async fn work(&mut self, text: &str, console: &mut Console) -> Result<()> {
        let most = self
            .home
            .settings
            .at(&["agent", "max_turns"])
            .count()
            .unwrap_or(60);
        for _ in 0..most {
            let message = self
                .answer(routing::needs_tools(text), console)
                .await?
                .message(self.history.messages.len());
            self.history.push(message, None)?;
            let calls = self.history.open_calls();
            if calls.is_empty() {
                return Ok(());
            }
            let room = (self.window_bytes() / 4 / calls.len()).clamp(600, 50_000);
            for call in calls {
                let [name, arguments] =
                    ["name", "arguments"].map(|key| call["function"][key].as_str().unwrap_or(""));
                console.note(&format!("· {name} {:.100}", self.home.mask(arguments)));
                let result = self.tools.run(name, arguments, room, console).await;
                self.history.answer(&call, &result)?;
            }
        }
        bail!(t!("too-many-turns", most))
    }

    /// One message of the user's, and all that follows from it. Ctrl-C ends that, and the conversation can go on.
    pub async fn turn(&mut self, text: &str, console: &mut Console) -> Result<()> {
        let is_first = self.history.state.model.is_none();
        if is_first {
            self.prefer(routing::tier(text));
        }
        let widest = self
            .models
            .iter()
            .map(|model| model.window)
            .max()
            .unwrap_or(0);
        ensure!(
            (text.len() as f64) < widest as f64 * BYTES_PER_TOKEN * 0.6,
            t!("message-too-long")
        );
        if is_first {
            self.bind(console)?;
        }
        for call in self.history.open_calls() {
            self.history
                .answer(&call, "Interrupted. It may or may not have taken effect.")?;
        }
        self.history
            .push(json!({"role": "user", "content": text}), None)?;
        tokio::select! {
            biased;
            _ = tokio::signal::ctrl_c() => bail!(t!("interrupted")),
            outcome = self.work(text, console) => outcome,
        }
    }
}
