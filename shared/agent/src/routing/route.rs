//! The order in which one message tries the models.

use super::difficulty;
use crate::console::{self, Console};
use crate::home::AgentHome;
use crate::models::Model;
use crate::providers::Tier;
use anyhow::Result;
use lean_text::t;

/// The name by which `--allow` lets local work move to the cloud.
pub(crate) const TO_CLOUD: &str = "to-cloud";

/// Where a conversation stands before a message.
pub(crate) struct Origin {
    /// `None` before the first message.
    pub model: Option<Model>,
    /// More than small talk has been said.
    pub has_work: bool,
}

pub(crate) struct Route {
    /// Those that have not been tried, the next one first.
    waiting: Vec<Model>,
    is_in_cloud: bool,
    is_small_talk: bool,
    /// A local model has had, or was meant to have, more than small talk.
    has_local_work: bool,
}

impl Route {
    /// For a model that the user has chosen, or the only one.
    pub fn only(model: Model) -> Self {
        Self {
            waiting: vec![model],
            is_in_cloud: false,
            is_small_talk: false,
            has_local_work: false,
        }
    }

    /// The tier that the message calls for, or the conversation's if that is higher. After it come
    /// the stronger ones and then the weaker, each time the nearest first.
    pub fn plan(configured: &[Model], origin: Origin, message: &str) -> Self {
        let mut waiting = configured.to_vec();
        let mut wanted = difficulty::tier(message);
        let mut is_in_cloud = false;
        if let Some(own) = origin.model {
            wanted = wanted.max(own.tier());
            is_in_cloud = own.tier() == Tier::Cloud;
            waiting.retain(|model| model.tier() != own.tier());
            waiting.push(own);
        }
        waiting.sort_by_key(Model::tier);
        let weaker_count = waiting.partition_point(|model| model.tier() < wanted);
        let weaker: Vec<_> = waiting.drain(..weaker_count).rev().collect();
        waiting.extend(weaker);
        Self {
            waiting,
            is_in_cloud,
            is_small_talk: difficulty::is_small_talk(message),
            has_local_work: origin.has_work,
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The next model that may have the message.
    pub fn next(&mut self, home: &AgentHome, console: &mut Console) -> Result<Option<Model>> {
        self.next_of(|_| true, home, console)
    }

    pub fn next_above(
        &mut self,
        tier: Tier,
        home: &AgentHome,
        console: &mut Console,
    ) -> Result<Option<Model>> {
        self.next_of(|model| model.tier() > tier, home, console)
    }

    /// What a local model's tools have found is work, even if the message was small talk.
    pub fn note_tools_of(&mut self, model: &Model) {
        self.has_local_work |= model.tier() != Tier::Cloud;
    }

    fn next_of(
        &mut self,
        fits: impl Fn(&Model) -> bool,
        home: &AgentHome,
        console: &mut Console,
    ) -> Result<Option<Model>> {
        loop {
            let Some(position) = self.waiting.iter().position(&fits) else {
                return Ok(None);
            };
            let model = self.waiting.remove(position);
            if model.tier() != Tier::Cloud {
                self.has_local_work |= !self.is_small_talk;
                return Ok(Some(model));
            }
            if self.is_in_cloud || !self.has_local_work || may_leave(&model, home, console) {
                return Ok(Some(model));
            }
            console.stop_if_interrupted()?;
        }
    }
}

/// Whether local work may move to this model. `--allow all` is about tools, and does not count.
fn may_leave(model: &Model, home: &AgentHome, console: &mut Console) -> bool {
    if console.has_named(TO_CLOUD) {
        return true;
    }
    if let Some(is_allowed) = home.settings.at(&["routing", "allow_cloud"]).switch() {
        return is_allowed;
    }
    if !console::is_attended() {
        console.note(&t!("stays-local", model = model.label()));
        return false;
    }
    console.ask(TO_CLOUD, &t!("wants-cloud", model = model.label()))
}
