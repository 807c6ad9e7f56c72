//! SMTP, always over TLS with a verified certificate.

use crate::TIME_LIMIT;
use crate::retry::{Failure, with_retries};
use anyhow::{Context, Result, anyhow};
use lean_home::dotenv::Variables;
use lean_policy::notify::{Mail, Security};
use lean_text::t;
use lettre::message::{Mailbox, MultiPart};
use lettre::transport::smtp;
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::{Message, SmtpTransport, Transport};
use std::error::Error;
use std::io;
use std::sync::mpsc;
use std::time::Duration;

const TLS_PORT: u16 = 465;
const STARTTLS_PORT: u16 = 587;
/// NetEase's, which wait for TLS on the port of STARTTLS too.
const TLS_ONLY_SERVERS: [&str; 3] = ["smtp.163.com", "smtp.126.com", "smtp.yeah.net"];
const LOGIN_REFUSED: u16 = 535;
/// lettre limits only each step, so a server that answers drop by drop would never end.
const SESSION_TIME_LIMIT: Duration = TIME_LIMIT.saturating_mul(3);

pub(crate) fn compose(mail: &Mail, subject: &str, text: &str, html: &str) -> Result<Message> {
    let mut builder = Message::builder()
        .from(mailbox(&mail.from)?)
        .subject(subject)
        .message_id(None);
    for recipient in &mail.to {
        builder = builder.to(mailbox(recipient)?);
    }
    let body = MultiPart::alternative_plain_html(text.to_owned(), html.to_owned());
    Ok(builder.multipart(body)?)
}

pub(crate) fn transport(
    mail: &Mail,
    ca_pem: Option<&[u8]>,
    variables: &Variables,
) -> Result<SmtpTransport> {
    let parameters = tls_parameters(&mail.server, ca_pem)?;
    // "Dangerous" means that the builder starts without TLS. Both arms turn it on.
    let builder = SmtpTransport::builder_dangerous(&mail.server).timeout(Some(TIME_LIMIT));
    let mut builder = match security(mail) {
        Security::Tls => builder
            .port(mail.port.unwrap_or(TLS_PORT))
            .tls(Tls::Wrapper(parameters)),
        Security::Starttls => builder
            .port(mail.port.unwrap_or(STARTTLS_PORT))
            .tls(Tls::Required(parameters)),
    };
    if let Some(password) = &mail.password {
        let user = match &mail.user {
            Some(user) => user.clone(),
            None => mailbox(&mail.from)?.email.to_string(),
        };
        builder = builder.credentials(Credentials::new(user, password.read(variables)?));
    }
    Ok(builder.build())
}

pub(crate) fn send(mail: &Mail, transport: &SmtpTransport, message: &Message) -> Result<()> {
    with_retries(|| send_once(mail, transport.clone(), message.clone()))
}

fn send_once(mail: &Mail, transport: SmtpTransport, message: Message) -> Result<(), Failure> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        // After the time limit nobody listens.
        let _ = sender.send(transport.send(&message));
    });
    let error = match receiver.recv_timeout(SESSION_TIME_LIMIT) {
        Ok(Ok(_response)) => return Ok(()),
        Ok(Err(error)) => error,
        Err(timeout) => return Err(Failure::Permanent(timeout.into())),
    };
    if has_fallen_silent(&error) {
        let seconds = TIME_LIMIT.as_secs();
        let server = &mail.server;
        return Err(Failure::Permanent(anyhow!(match security(mail) {
            Security::Starttls => t!("mail-silent-before-tls", server, seconds),
            Security::Tls => t!("mail-silent", server, seconds),
        })));
    }
    if error
        .status()
        .is_some_and(|code| u16::from(code) == LOGIN_REFUSED)
    {
        return Err(Failure::Permanent(anyhow!(t!(
            "mail-login-refused",
            said = error.to_string()
        ))));
    }
    // Only the text is kept, since it already includes the error's source.
    let cause = anyhow!("{error}");
    if error.is_permanent() || error.is_client() {
        Err(Failure::Permanent(cause))
    } else {
        Err(Failure::Transient(cause))
    }
}

/// A read that runs out of time says only "Resource temporarily unavailable".
fn has_fallen_silent(error: &smtp::Error) -> bool {
    let cause = error
        .source()
        .and_then(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::WouldBlock)
}

fn security(mail: &Mail) -> Security {
    match mail.security {
        Some(security) => security,
        None if mail.port == Some(TLS_PORT) => Security::Tls,
        None if mail.port.is_none()
            && TLS_ONLY_SERVERS.contains(&mail.server.to_lowercase().as_str()) =>
        {
            Security::Tls
        }
        None => Security::Starttls,
    }
}

fn tls_parameters(server: &str, ca_pem: Option<&[u8]>) -> Result<TlsParameters> {
    let mut builder = TlsParameters::builder(server.to_owned());
    if let Some(pem) = ca_pem {
        builder = builder.add_root_certificate(Certificate::from_pem(pem)?);
    }
    Ok(builder.build()?)
}

fn mailbox(address: &str) -> Result<Mailbox> {
    address.parse().with_context(|| t!("bad-address", address))
}
