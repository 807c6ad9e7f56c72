//! Mail, webhook and heartbeat. Each has a time limit and a few tries.

mod heartbeat;
mod http;
mod mail;
mod retry;
mod signature;
mod webhook;

use anyhow::Result;
use lean_home::dotenv::Variables;
use lean_home::files;
use lean_policy::notify::{Mail, Notify, Secret, Webhook};
use std::time::Duration;

pub use heartbeat::Beat;

/// For one HTTP request, or one step of SMTP.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Notifier<'a> {
    pub policy: &'a Notify,
    /// Where the secrets that the policy names are looked up.
    pub variables: &'a Variables,
}

impl Notifier<'_> {
    pub fn mail(&self, mail: &Mail, subject: &str, text: &str, html: &str) -> Result<()> {
        let message = mail::compose(mail, subject, text, html)?;
        let transport = mail::transport(mail, self.ca_pem()?.as_deref(), self.variables)?;
        mail::send(mail, &transport, &message)
    }

    pub fn webhook(&self, webhook: &Webhook, title: &str, text: &str) -> Result<()> {
        let post = webhook::request(webhook, title, text, self.variables)?;
        post.send(self.ca_pem()?.as_deref(), |reply| {
            webhook::is_accepted(reply, webhook.expect.as_ref())
        })
    }

    pub fn heartbeat(&self, url: &Secret, beat: Beat) -> Result<()> {
        let post = heartbeat::request(&url.read(self.variables)?, beat);
        post.send(self.ca_pem()?.as_deref(), heartbeat::is_accepted)
    }

    /// The policy's own certificate authorities, which are trusted beside the built-in ones.
    fn ca_pem(&self) -> Result<Option<Vec<u8>>> {
        match &self.policy.ca_file {
            Some(path) => Ok(Some(files::read_required(path, files::TEXT_LIMIT)?)),
            None => Ok(None),
        }
    }
}
