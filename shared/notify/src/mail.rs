//! SMTP, always over TLS with a verified certificate.

use crate::{Failure, Notifier, TIME_LIMIT, persevere};
use anyhow::{Context, Result};
use lean_checks::policy::notify::{Mail, Security};
use lean_text::t;
use lettre::message::{Mailbox, MultiPart};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, CertificateStore, Tls, TlsParameters};
use lettre::{Message, SmtpTransport, Transport};
use std::sync::mpsc;

impl Notifier<'_> {
    fn transport(&self, mail: &Mail) -> Result<SmtpTransport> {
        let mut parameters = TlsParameters::builder(mail.server.clone());
        if let Some(pem) = self.authorities()? {
            parameters = parameters
                .certificate_store(CertificateStore::None)
                .add_root_certificate(Certificate::from_pem(&pem)?);
        }
        let (port, tls) = match mail.security.unwrap_or(if mail.port == Some(465) {
            Security::Tls
        } else {
            Security::Starttls
        }) {
            Security::Tls => (465, Tls::Wrapper(parameters.build()?)),
            Security::Starttls => (587, Tls::Required(parameters.build()?)),
        };
        let mut transport = SmtpTransport::builder_dangerous(&mail.server)
            .port(mail.port.unwrap_or(port))
            .tls(tls)
            .timeout(Some(TIME_LIMIT));
        if let Some(password) = &mail.password {
            let user = mail.user.clone().map_or_else(
                || mailbox(&mail.from).map(|from| from.email.to_string()),
                Ok,
            )?;
            transport =
                transport.credentials(Credentials::new(user, password.read(self.variables)?));
        }
        Ok(transport.build())
    }

    pub fn mail(&self, mail: &Mail, subject: &str, text: &str, html: &str) -> Result<()> {
        let head = Message::builder()
            .from(mailbox(&mail.from)?)
            .subject(subject)
            .message_id(None);
        let head = mail
            .to
            .iter()
            .try_fold(head, |head, to| mailbox(to).map(|to| head.to(to)))?;
        let message = head.multipart(MultiPart::alternative_plain_html(
            text.to_owned(),
            html.to_owned(),
        ))?;
        let transport = self.transport(mail)?;
        persevere(|| {
            // The library limits each step, and a server that answers drop by drop would never end.
            let ((sender, outcome), transport, message) =
                (mpsc::channel(), transport.clone(), message.clone());
            std::thread::spawn(move || sender.send(transport.send(&message)).is_ok());
            match outcome.recv_timeout(TIME_LIMIT * 3) {
                Ok(Ok(_)) => Ok(()),
                Ok(Err(error)) if error.is_permanent() || error.is_client() => {
                    Err(Failure::Lasting(anyhow::anyhow!("{error}")))
                }
                Ok(Err(error)) => Err(Failure::Passing(anyhow::anyhow!("{error}"))),
                Err(error) => Err(Failure::Lasting(error.into())),
            }
        })
    }
}

fn mailbox(address: &str) -> Result<Mailbox> {
    address.parse().with_context(|| t!("bad-address", address))
}
