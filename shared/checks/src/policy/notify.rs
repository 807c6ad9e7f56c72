//! Where a scheduled run sends its message, besides stdout.

use anyhow::{Context, Result};
use lean_home::dotenv::Variables;
use lean_home::files;
use lean_text::t;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Notify {
    pub mail: Option<Mail>,
    pub webhook: Option<Webhook>,
    /// A URL in the style of Healthchecks, pinged by every scheduled run.
    pub heartbeat: Option<Secret>,
    /// Certificates to trust instead of the usual ones, as for a server of your own.
    pub ca_file: Option<PathBuf>,
}

/// A policy is made to be committed, so it names a secret and does not hold it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected `{env: NAME}` or `{file: PATH}`"
)]
pub enum Secret {
    /// A variable of the home's .env, or of the environment.
    Variable {
        env: String,
    },
    File {
        file: PathBuf,
    },
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Mail {
    pub server: String,
    /// Default: 587 for starttls, 465 for tls.
    pub port: Option<u16>,
    /// Default: tls on port 465, else starttls.
    pub security: Option<Security>,
    pub user: Option<String>,
    pub password: Option<Secret>,
    pub from: String,
    #[cfg_attr(test, schemars(extend("type" = ["string", "array"])))]
    pub to: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Security {
    Starttls,
    Tls,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Webhook {
    pub url: Secret,
    #[serde(default)]
    pub headers: BTreeMap<String, Secret>,
    /// JSON, in whose strings `{title}` and `{text}` are filled in.
    pub body: Value,
    /// Fields that the JSON reply must have, or the text that it must be.
    pub expect: Option<Value>,
    /// The longest message. Default: 2,000 bytes.
    pub max_size: Option<super::Size>,
}

impl Secret {
    pub fn read(&self, variables: &Variables) -> Result<String> {
        match self {
            Self::Variable { env } => variables
                .get(env)
                .with_context(|| t!("variable-unset", name = env)),
            Self::File { file } => {
                let file = variables.expand(&lean_text::path(file));
                let bytes = files::read_required(file.as_ref(), files::TEXT_LIMIT)?;
                Ok(files::decode(&bytes).trim().to_owned())
            }
        }
    }
}

impl Notify {
    /// Each secret, and the parts of a URL that a server may quote.
    pub fn secrets(&self, variables: &Variables) -> Vec<String> {
        let webhook = self
            .webhook
            .iter()
            .flat_map(|webhook| webhook.headers.values().chain([&webhook.url]));
        let named = webhook
            .chain(self.mail.iter().flat_map(|mail| &mail.password))
            .chain(&self.heartbeat);
        let values: Vec<_> = named
            .filter_map(|secret| secret.read(variables).ok())
            .collect();
        let parts = values
            .iter()
            .filter_map(|value| value.rsplit(['/', '=', ' ']).next())
            .filter(|part| part.len() >= 12);
        parts.map(str::to_owned).chain(values.clone()).collect()
    }
}
