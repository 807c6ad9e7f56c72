//! A conversation: its history, its tools, and the model that it belongs to.

mod turn;
mod window;

use crate::chat::Client;
use crate::console::Console;
use crate::history::History;
use crate::home::AgentHome;
use crate::lineup::{AUTO, Lineup};
use crate::models::Model;
use crate::offer::Offer;
use crate::prefix;
use crate::providers::Provider;
use crate::routing::{self, Origin, Route};
use crate::tools::Tools;
use anyhow::{Result, bail};
use lean_text::t;
use turn::Turn;

const INTERRUPTED_RESULT: &str = "Interrupted. It may or may not have taken effect.";

/// Which conversation to talk in.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    New,
    ResumeLast,
    Resume { id: &'a str },
}

pub(crate) struct Conversation<'a> {
    home: &'a AgentHome,
    history: History,
    tools: Tools<'a>,
    lineup: Lineup,
    /// For the model that was asked last.
    link: Option<Link<'a>>,
}

/// A connected model.
struct Link<'a> {
    client: Client<'a>,
    window: window::Window,
}

impl<'a> Conversation<'a> {
    /// `wish` is what `--model` names.
    pub fn open(
        home: &'a AgentHome,
        start: Start,
        wish: Option<&str>,
        console: &Console,
    ) -> Result<Self> {
        let offer = Offer::of(home);
        let lineup = Lineup::of(home)?;
        if wish.is_none() && lineup.models.is_empty() && matches!(start, Start::New) {
            bail!(lineup.why_empty());
        }
        if let Some(fault) = &lineup.main_fault {
            console.note(fault);
        }
        let history = match start {
            Start::New => History::begin(home, prefix::request(home, &offer)?)?,
            Start::ResumeLast => History::resume(home, None)?,
            Start::Resume { id } => History::resume(home, Some(id))?,
        };
        let mut conversation = Self {
            home,
            history,
            tools: Tools::new(home, offer),
            lineup,
            link: None,
        };
        if let Some(wish) = wish {
            conversation.choose_model(wish)?;
        } else if matches!(start, Start::New)
            && let Some(chosen) = conversation.lineup.chosen(home)?
        {
            conversation.history.pin(&chosen)?;
        }
        Ok(conversation)
    }

    /// `None` while there is nothing to resume.
    pub fn id(&self) -> Option<&str> {
        if self.history.messages().is_empty() {
            None
        } else {
            Some(self.history.id())
        }
    }

    /// From now on this model alone answers, or with `auto` the one that the routing finds.
    pub fn choose_model(&mut self, wish: &str) -> Result<()> {
        if wish == AUTO {
            return self.unpin();
        }
        self.history.pin(&self.lineup.find(self.home, wish)?)
    }

    /// In words, which model answers.
    pub fn describe_model(&self) -> Result<String> {
        if self.history.state().is_pinned
            && let Some(own) = self.own_model()?
        {
            return Ok(t!("conversation-pinned", model = own.label()));
        }
        Ok(t!("routing-on"))
    }

    /// The conversation keeps its tier, with the model that the config has there today.
    fn unpin(&mut self) -> Result<()> {
        let own = self.history.state().model.clone();
        self.history.unpin();
        if let Some(own) = own
            && let Some(configured) = self.lineup.of_tier(Provider::named(&own.provider)?.tier())
        {
            self.history.set_model(configured)?;
        }
        Ok(())
    }

    /// One message of the user's, and all that follows from it. Gives the last answer. Ctrl-C ends
    /// the turn, and the conversation can go on.
    pub async fn turn(&mut self, text: &str, console: &mut Console) -> Result<String> {
        // Servers refuse a conversation in which a call has no result.
        for call in self.history.open_calls() {
            self.history
                .add_result(&call, INTERRUPTED_RESULT.to_owned())?;
        }
        let route = self.route(text)?;
        tokio::select! {
            biased;
            _ = tokio::signal::ctrl_c() => bail!(t!("interrupted")),
            outcome = Turn::run(self, text, route, console) => outcome,
        }
    }

    fn route(&self, text: &str) -> Result<Route> {
        let own = self.own_model()?;
        if self.history.state().is_pinned
            && let Some(own) = own
        {
            return Ok(Route::only(own));
        }
        match self.lineup.models.as_slice() {
            [] => bail!(self.lineup.why_empty()),
            // Sorting a message by its words takes time, which is lost where there is no choice.
            [only] if own.is_some() || self.history.messages().is_empty() => {
                return Ok(Route::only(own.unwrap_or_else(|| only.clone())));
            }
            _ => {}
        }
        let origin = Origin {
            model: own,
            has_work: self.has_work(),
        };
        Ok(Route::plan(&self.lineup.models, origin, text))
    }

    /// A conversation keeps its model, even if the config now names another of that provider.
    fn own_model(&self) -> Result<Option<Model>> {
        let state = self.history.state();
        let Some(own) = &state.model else {
            return Ok(None);
        };
        if let Ok(model) = self.lineup.of_provider(self.home, &own.provider, &own.name) {
            // Only a model that the user has named may be one that the config lacks.
            let is_known = model.slot.is_some() || state.is_pinned;
            // `custom` may have been this machine, and be a company's server now.
            let has_moved = state.host.is_some() && state.host != model.host();
            if is_known && !has_moved {
                return Ok(Some(model));
            }
        }
        bail!(t!("provider-gone", provider = &own.provider))
    }

    fn has_work(&self) -> bool {
        for message in self.history.messages() {
            let is_request = message.is_from_user() && !routing::is_small_talk(message.content());
            if is_request || message.is_tool_result() {
                return true;
            }
        }
        !self.history.state().summary.is_empty()
    }
}
