//! The loop for one message: ask the model, run its tools, ask again.

use super::window::Window;
use super::{Conversation, Link};
use crate::chat::{Client, HalfShown, Options, Refusal, Reply, ToolCall};
use crate::console::Console;
use crate::models::Model;
use crate::providers::Tier;
use crate::routing::{self, Route};
use crate::summary;
use anyhow::{Result, anyhow, bail};
use lean_text::t;

const DEFAULT_MAX_TURNS: u64 = 60;
const SHOWN_ARGUMENT_CHARS: usize = 100;

pub(super) struct Turn<'t, 'a> {
    conversation: &'t mut Conversation<'a>,
    console: &'t mut Console,
    text: &'t str,
    /// The message joins the history only once a model can take it, or it would block all that
    /// follow.
    is_stored: bool,
    route: Route,
    model: Model,
    /// The model stands in, for this turn, for one of that tier which has failed.
    replaces: Option<Tier>,
}

impl<'t, 'a> Turn<'t, 'a> {
    /// Gives the last answer.
    pub async fn run(
        conversation: &'t mut Conversation<'a>,
        text: &'t str,
        mut route: Route,
        console: &'t mut Console,
    ) -> Result<String> {
        let Some(model) = route.next(conversation.home, console)? else {
            bail!(t!("no-model-answered"));
        };
        conversation.history.set_model(&model)?;
        let turn = Self {
            conversation,
            console,
            text,
            is_stored: false,
            route,
            model,
            replaces: None,
        };
        turn.run_until_answered().await
    }

    async fn run_until_answered(mut self) -> Result<String> {
        let settings = &self.conversation.home.settings;
        let max_turns = settings.at(&["agent", "max_turns"]).count();
        let max_turns = max_turns.unwrap_or(DEFAULT_MAX_TURNS);
        for _ in 0..max_turns {
            let reply = self.ask_until_one_answers().await?;
            let answer = reply.answer().to_owned();
            let history = &mut self.conversation.history;
            let position = history.messages().len();
            history.add_message(reply.into_message(self.model.label(), position))?;

            let calls = history.open_calls();
            if calls.is_empty() {
                return Ok(answer);
            }
            self.run_tools(&calls).await?;
        }
        bail!(t!("too-many-turns", most = max_turns))
    }

    async fn run_tools(&mut self, calls: &[ToolCall]) -> Result<()> {
        let Conversation {
            home,
            history,
            tools,
            link,
            ..
        } = &mut *self.conversation;
        let link = link.as_ref().expect("a model has made the calls");
        let max_bytes = link.window.bytes_per_result(history, calls.len());
        self.route.note_tools_of(&self.model);
        for call in calls {
            let name = &call.function.name;
            let arguments = home.mask(&call.function.arguments);
            self.console
                .note(&format!("· {name} {arguments:.SHOWN_ARGUMENT_CHARS$}"));

            let result = tools.run(call, max_bytes, self.console).await;
            history.add_result(call, result)?;
            self.console.stop_if_interrupted()?;
        }
        Ok(())
    }

    async fn ask_until_one_answers(&mut self) -> Result<Reply> {
        loop {
            let mut link = match self.link().await {
                Ok(link) => link,
                Err(error) => {
                    self.fall_back(error)?;
                    continue;
                }
            };
            if !self.suits(&link) && self.move_up()? {
                continue;
            }
            match self.ask(&mut link).await {
                Ok(reply) => {
                    self.conversation.link = Some(link);
                    return Ok(reply);
                }
                Err(error) if link.client.heed(&error, self.console) => {
                    self.conversation.link = Some(link);
                }
                Err(error) => self.fall_back(error)?,
            }
        }
    }

    /// Takes the conversation's link if it leads to the model, and else makes one.
    async fn link(&mut self) -> Result<Link<'a>> {
        let label = self.model.label();
        if let Some(link) = self.conversation.link.take()
            && link.client.model().label() == label
        {
            return Ok(link);
        }
        self.console.note(&format!("[{label}]"));
        let home = self.conversation.home;
        let client = Client::connect(home, self.model.clone(), self.console).await?;
        let window = Window::of(client.model().window_tokens());
        Ok(Link { client, window })
    }

    fn suits(&self, link: &Link) -> bool {
        let lacks_tools = !link.client.model().can_call_tools() && routing::needs_tools(self.text);
        !lacks_tools && link.window.takes_message(self.text)
    }

    /// Gives whether a stronger model takes over. Unlike a fallback, that lasts.
    fn move_up(&mut self) -> Result<bool> {
        let home = self.conversation.home;
        let Some(stronger) = self
            .route
            .next_above(self.model.tier(), home, self.console)?
        else {
            return Ok(false);
        };
        if self.replaces.is_none() {
            self.conversation.history.set_model(&stronger)?;
        }
        self.model = stronger;
        Ok(true)
    }

    /// Moves on to the next model. If there is none, `cause` is the error.
    fn fall_back(&mut self, cause: anyhow::Error) -> Result<()> {
        let home = self.conversation.home;
        let mut failure = format!("{}: {cause:#}", self.model.label());
        let refusal = Refusal::behind(&cause);
        if self.model.tier() == Tier::Cloud && refusal.and_then(Refusal::status) == Some(404) {
            failure = format!("{failure}\n{}", t!("model-may-be-retired"));
        }
        if !self.route.is_at_end() && !cause.is::<HalfShown>() {
            self.console.note(&home.mask(&failure));
            if let Some(next) = self.route.next(home, self.console)? {
                self.replaces.get_or_insert(self.model.tier());
                self.model = next;
                return Ok(());
            }
            failure = t!("no-model-answered");
        }
        // Left in the history, it would have every later request refused too.
        if refusal.is_some_and(Refusal::may_be_about_the_message)
            && self.conversation.history.withdraw_request()?
        {
            failure = format!("{failure}\n{}", t!("request-withdrawn"));
        }
        bail!(failure)
    }

    /// One request.
    async fn ask(&mut self, link: &mut Link<'a>) -> Result<Reply> {
        if !self.is_stored {
            if !link.window.takes_message(self.text) {
                bail!(t!("message-too-long"));
            }
            self.conversation.history.add_request(self.text)?;
            self.is_stored = true;
        }
        self.make_room(link).await?;

        let history = &self.conversation.history;
        let options = Options {
            tools: &history.state().tools,
            ..Options::default()
        };
        let console = Some(&*self.console);
        let reply = link
            .client
            .complete(history.for_request(), options, console)
            .await?;
        self.console.end_line();
        if reply.is_truncated {
            self.console.note(&t!("answer-cut"));
        }
        link.window.calibrate(history, reply.usage.prompt_tokens);
        history.add_usage(&reply.usage)?;

        // After its tools have done the work, a model may well have nothing to add.
        let is_after_tools = history
            .messages()
            .last()
            .is_some_and(|last| last.is_tool_result());
        if reply.is_empty() && !is_after_tools {
            bail!(t!("answer-empty"));
        }
        Ok(reply)
    }

    /// Summarises old turns until the request leaves room for an answer.
    async fn make_room(&mut self, link: &Link<'a>) -> Result<()> {
        let is_weaker_stand_in = self.replaces.is_some_and(|tier| tier > self.model.tier());
        let history = &mut self.conversation.history;
        while link.window.is_crowded_by(history) {
            // What a weaker stand-in left out of its summary would be lost to the stronger model.
            let outcome = if is_weaker_stand_in {
                Err(anyhow!(t!("stand-in-too-small")))
            } else {
                summary::shorten(&link.client, history, link.window.bytes()).await
            };
            match outcome {
                Ok(()) => self.console.note(&t!("summarised")),
                // The request still fits, and the next one tries again.
                Err(_) if link.window.holds(history) => break,
                Err(error) => bail!(t!("window-full", cause = format!("{error:#}"))),
            }
        }
        Ok(())
    }
}
