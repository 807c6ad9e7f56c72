//! The webhook and the heartbeat.

use crate::{Failure, Notifier, TIME_LIMIT, persevere};
use anyhow::{Result, anyhow};
use lean_checks::policy::notify::{Secret, Webhook};
use lean_text::t;
use serde_json::Value;
use ureq::tls::{PemItem, RootCerts, TlsConfig};

#[derive(Clone, Copy, Debug)]
pub enum Beat {
    Start,
    Success,
    /// Something could not be checked or delivered.
    Failure,
}

/// Values go into the parsed template, so no text can change its structure.
fn filled(template: &Value, title: &str, text: &str) -> Value {
    match template {
        Value::String(own) => own
            .split("{text}")
            .map(|part| part.replace("{title}", title))
            .collect::<Vec<_>>()
            .join(text)
            .into(),
        Value::Array(items) => items.iter().map(|item| filled(item, title, text)).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key.clone(), filled(field, title, text)))
            .collect(),
        other => other.clone(),
    }
}

/// Feishu, DingTalk and WeCom report a failure with status 200, so their codes count even when nothing is expected.
fn is_as_expected(reply: &str, expected: Option<&Value>) -> bool {
    let fields: Value = serde_json::from_str(reply).unwrap_or_default();
    match expected {
        Some(Value::Object(wanted)) => wanted.iter().all(|(key, value)| fields[key] == *value),
        Some(wanted) => wanted.as_str() == Some(reply.trim()) || fields == *wanted,
        None => {
            fields["ok"] != false
                && fields["errcode"].as_i64().unwrap_or(0) == 0
                && [0, 200].contains(&fields["code"].as_i64().unwrap_or(0))
        }
    }
}

impl Notifier<'_> {
    fn post(
        &self,
        url: &str,
        headers: &[(&String, String)],
        body: &str,
        accepts: impl Fn(&str) -> bool,
    ) -> Result<()> {
        #[expect(
            deprecated,
            reason = "ring needs no C toolchain beyond cc, and lettre brings it anyway"
        )]
        let mut tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
        if let Some(pem) = self.authorities()? {
            let certificates = ureq::tls::parse_pem(&pem).filter_map(|item| {
                if let Ok(PemItem::Certificate(found)) = item {
                    Some(found)
                } else {
                    None
                }
            });
            tls = tls.root_certs(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>()));
        }
        // A redirect would turn the POST into a GET, which succeeds and delivers nothing.
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .timeout_global(Some(TIME_LIMIT))
            .max_redirects(0)
            .http_status_as_error(false);
        let agent = config.build().new_agent();
        persevere(|| {
            let request = headers
                .iter()
                .fold(agent.post(url), |request, (name, value)| {
                    request.header(*name, value)
                });
            let mut response = request
                .content_type("application/json; charset=utf-8")
                .send(body)
                .map_err(|error| match error {
                    ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
                        Failure::Lasting(anyhow!(t!("bad-url")))
                    }
                    error => Failure::Passing(error.into()),
                })?;
            let status = response.status();
            let reply = response
                .body_mut()
                .with_config()
                .limit(64 << 10)
                .lossy_utf8(true)
                .read_to_string()
                .unwrap_or_default();
            let refusal = || {
                anyhow!(t!(
                    "bad-reply",
                    status = status.as_u16(),
                    reply = reply
                        .split_whitespace()
                        .take(30)
                        .collect::<Vec<_>>()
                        .join(" ")
                ))
            };
            match status.as_u16() {
                200..300 if accepts(&reply) => Ok(()),
                408 | 429 | 500.. => Err(Failure::Passing(refusal())),
                _ => Err(Failure::Lasting(refusal())),
            }
        })
    }

    pub fn webhook(&self, webhook: &Webhook, title: &str, text: &str) -> Result<()> {
        let headers = webhook
            .headers
            .iter()
            .map(|(name, value)| Ok((name, value.read(self.variables)?)))
            .collect::<Result<Vec<_>>>()?;
        // In Slack, Feishu and WeCom, `<…>` mentions people and makes links.
        let body = filled(&webhook.body, title, &text.replace('<', "‹")).to_string();
        self.post(
            &webhook.url.read(self.variables)?,
            &headers,
            &body,
            |reply| is_as_expected(reply, webhook.expect.as_ref()),
        )
    }

    pub fn heartbeat(&self, url: &Secret, beat: Beat) -> Result<()> {
        let url = url.read(self.variables)?;
        let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let url = format!(
            "{}{}{query}",
            path.trim_end_matches('/'),
            ["/start", "", "/fail"][beat as usize]
        );
        // Healthchecks answers a ping that it ignores with status 200 too.
        self.post(&url, &[], "", |reply| !reply.starts_with("OK ("))
    }
}
