//! The POST request behind the webhook and the heartbeat.

use crate::TIME_LIMIT;
use crate::retry::{Failure, with_retries};
use anyhow::{Result, anyhow};
use lean_text::t;
use ureq::Agent;
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig};

const MAX_REPLY_BYTES: u64 = 64 << 10;
/// How much of a refusal an error quotes.
const QUOTED_WORDS: usize = 30;

pub(crate) struct Post {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Post {
    /// `is_accepted` judges the body of a reply whose status says success.
    pub fn send(&self, ca_pem: Option<&[u8]>, is_accepted: impl Fn(&str) -> bool) -> Result<()> {
        let agent = agent(ca_pem);
        with_retries(|| {
            let reply = self.send_once(&agent)?;
            match reply.status {
                200..300 if is_accepted(&reply.body) => Ok(()),
                408 | 429 | 500.. => Err(Failure::Transient(reply.to_error())),
                _ => Err(Failure::Permanent(reply.to_error())),
            }
        })
    }

    fn send_once(&self, agent: &Agent) -> Result<Reply, Failure> {
        let mut request = agent.post(&self.url);
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let outcome = request
            .content_type("application/json; charset=utf-8")
            .send(&self.body);
        let mut response = match outcome {
            Ok(response) => response,
            // The library's message may quote the URL, which is a secret.
            Err(ureq::Error::BadUri(_) | ureq::Error::Http(_)) => {
                return Err(Failure::Permanent(anyhow!(t!("bad-url"))));
            }
            Err(error) => return Err(Failure::Transient(error.into())),
        };
        // The request has arrived, so an unreadable body is no reason to send it twice.
        let body = response
            .body_mut()
            .with_config()
            .limit(MAX_REPLY_BYTES)
            .lossy_utf8(true)
            .read_to_string()
            .unwrap_or_default();
        Ok(Reply {
            status: response.status().as_u16(),
            body,
        })
    }
}

struct Reply {
    status: u16,
    body: String,
}

impl Reply {
    fn to_error(&self) -> anyhow::Error {
        let words: Vec<_> = self.body.split_whitespace().take(QUOTED_WORDS).collect();
        let reply = words.join(" ");
        anyhow!(t!("bad-reply", status = self.status, reply))
    }
}

fn agent(ca_pem: Option<&[u8]>) -> Agent {
    #[expect(
        deprecated,
        reason = "ring needs no C toolchain beyond cc, and lettre brings it anyway"
    )]
    let mut tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    if let Some(pem) = ca_pem {
        tls = tls.root_certs(root_certificates(pem));
    }
    Agent::config_builder()
        .tls_config(tls.build())
        .timeout_global(Some(TIME_LIMIT))
        // A redirect would turn the POST into a GET, which succeeds and delivers nothing.
        .max_redirects(0)
        .http_status_as_error(false)
        .build()
        .new_agent()
}

/// The usual ones too: a private mail server must not cut off a public heartbeat.
fn root_certificates(pem: &[u8]) -> RootCerts {
    let mut certificates = Vec::new();
    for usual in webpki_root_certs::TLS_SERVER_ROOT_CERTS {
        certificates.push(Certificate::from_der(usual));
    }
    for item in ureq::tls::parse_pem(pem) {
        if let Ok(PemItem::Certificate(certificate)) = item {
            certificates.push(certificate);
        }
    }
    RootCerts::new_with_certs(&certificates)
}

#[cfg(test)]
mod tests {
    use ureq::tls::RootCerts;

    #[test]
    fn an_authority_of_ones_own_joins_the_usual_ones() {
        let pem = b"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
        let RootCerts::Specific(roots) = super::root_certificates(pem) else {
            panic!("no list of roots")
        };
        assert_eq!(
            roots.len(),
            webpki_root_certs::TLS_SERVER_ROOT_CERTS.len() + 1
        );
    }
}
