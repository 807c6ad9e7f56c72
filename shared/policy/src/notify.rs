//! Where a scheduled run sends its message, besides stdout.

use crate::units::Size;
use anyhow::{Context, Result};
use lean_home::dotenv::Variables;
use lean_home::files;
use lean_text::t;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A shorter end of a URL is an ordinary word, such as `send`.
const SHORTEST_TOKEN: usize = 12;

#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Notify {
    pub mail: Option<Mail>,
    pub webhook: Option<Webhook>,
    /// A URL in the style of Healthchecks, pinged by every scheduled run.
    pub heartbeat: Option<Secret>,
    /// Certificates to trust beside the usual ones, as for a server of your own.
    pub ca_file: Option<PathBuf>,
}

/// A policy is made to be committed, so it names a secret and does not hold it.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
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

#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mail {
    pub server: String,
    /// Default: 587 for starttls, 465 for tls.
    pub port: Option<u16>,
    /// Default: tls on port 465 and for NetEase's servers, else starttls.
    pub security: Option<Security>,
    pub user: Option<String>,
    pub password: Option<Secret>,
    pub from: String,
    #[schemars(extend("type" = ["string", "array"]))]
    pub to: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    Starttls,
    Tls,
}

#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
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
    pub max_size: Option<Size>,
    /// Signs each message as a custom bot of Feishu or Lark expects.
    pub feishu_secret: Option<Secret>,
    /// Signs each message as a custom robot of DingTalk expects.
    pub dingtalk_secret: Option<Secret>,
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
        let mut named: Vec<&Secret> = self.heartbeat.iter().collect();
        if let Some(webhook) = &self.webhook {
            named.push(&webhook.url);
            named.extend(webhook.headers.values());
            named.extend(&webhook.feishu_secret);
            named.extend(&webhook.dingtalk_secret);
        }
        if let Some(mail) = &self.mail {
            named.extend(&mail.password);
        }
        let mut values = Vec::new();
        for secret in named {
            // One that cannot be read is sent nowhere, and its channel reports that.
            let Ok(value) = secret.read(variables) else {
                continue;
            };
            if let Some(last_part) = value.rsplit(['/', '=', ' ']).next()
                && last_part.len() >= SHORTEST_TOKEN
            {
                values.push(last_part.to_owned());
            }
            values.push(value);
        }
        values
    }
}
