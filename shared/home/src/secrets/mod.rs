//! A home's secrets, and all masking.
//!
//! What stands where credentials are kept is secret, unless it is plainly harmless.

mod candidates;
mod config;
mod gather;
mod harmless;
mod shapes;
mod spelling;

pub use harmless::names_a_secret;

use crate::Home;
use crate::dotenv::Variables;
use spelling::Secret;
use std::borrow::Cow;

pub const MASK: &str = "***";
/// Anything shorter is in most texts by chance.
const SHORTEST: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// The longest first, since one may contain another.
    known: Vec<Secret>,
}

impl Secrets {
    /// Those of all its profiles, since one gateway serves them and logs for them.
    pub fn of_home(home: &Home, variables: Option<&Variables>) -> Self {
        Self::default().with(gather::secrets(home, variables))
    }

    pub fn with(self, more: impl IntoIterator<Item = String>) -> Self {
        let mut texts: Vec<String> = more.into_iter().collect();
        for secret in self.known {
            texts.push(secret.text);
        }
        texts.retain(|text| text.chars().count() >= SHORTEST);
        texts.sort_by(|one, other| other.len().cmp(&one.len()).then(one.cmp(other)));
        texts.dedup();
        Self {
            known: texts.into_iter().map(Secret::new).collect(),
        }
    }

    /// A short one is not counted: as `home` or `hermes`, it is in a command by chance.
    pub fn is_in_command(&self, command: &str) -> bool {
        self.known
            .iter()
            .any(|secret| !secret.is_short() && secret.masked_in(command).is_some())
    }

    pub fn is_one(&self, value: &str) -> bool {
        self.known
            .iter()
            .any(|secret| !secret.is_short() && secret.text == value)
    }

    /// Masks the known secrets alone.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut text = Cow::Borrowed(text);
        for secret in &self.known {
            if let Some(masked) = secret.masked_in(&text) {
                text = Cow::Owned(masked);
            }
        }
        text
    }

    /// Also masks what its label or its form shows to be a secret, such as `token=…` and `sk-…`.
    pub fn mask_with_shapes(&self, text: &str) -> String {
        shapes::mask_shapes(&self.mask(text))
    }

    /// For what other programs wrote, which may have a secret that is neither known nor labelled.
    pub fn mask_foreign(&self, text: &str) -> String {
        shapes::mask_random_words(&self.mask_with_shapes(text))
    }
}
