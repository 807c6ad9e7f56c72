//! Answers one request as a provider would.

use super::reply::Reply;
use super::{chat, messages, responses, side};
use crate::body::{Body, Origin};
use flate2::read::GzDecoder;
use lean_home::files::REQUEST_LIMIT;
use lean_text::{disk_size, t};
use serde_json::Value;
use std::io::Read;
use tiny_http::{Header, Method, Request, Response};

const OK: u16 = 200;
const BAD_REQUEST: u16 = 400;
const FORBIDDEN: u16 = 403;
const NOT_FOUND: u16 = 404;
/// Some clients then fall back to plain HTTP.
const UPGRADE_REQUIRED: u16 = 426;

pub(super) enum Heard {
    Request(Box<Body>),
    /// A request that may have been for the model's answer, with the reason why it is not measured.
    Unreadable(String),
    /// A path that no known API has.
    UnknownPath(String),
    /// The command asked for a tunnel to this host, and was refused.
    OtherHost(String),
}

/// `None` for a side request.
pub(super) fn serve(mut request: Request, command: &[String]) -> Option<Heard> {
    let url = request.url();
    // A query may have a key.
    let path = url
        .split('?')
        .next()
        .unwrap_or(url)
        .trim_end_matches('/')
        .to_owned();
    if *request.method() == Method::Connect {
        let host = path
            .rsplit_once(':')
            .map_or(path.as_str(), |(host, _)| host);
        refuse(
            request,
            FORBIDDEN,
            "prompt-size lets no other host be contacted",
        );
        return Some(Heard::OtherHost(host.to_owned()));
    }
    if header(&request, "upgrade").is_some_and(|protocol| protocol == "websocket") {
        refuse(request, UPGRADE_REQUIRED, "prompt-size speaks no websocket");
        return Some(Heard::Unreadable(t!("capture-websocket")));
    }
    let body = match read_body(&mut request) {
        Ok(body) => body,
        Err(cause) => {
            refuse(request, BAD_REQUEST, &cause);
            return Some(Heard::Unreadable(cause));
        }
    };

    let model = &body["model"];
    let is_streamed = body["stream"] == true;
    // What stands before the last part of the path differs from client to client.
    let reply = match path.rsplit('/').next() {
        Some("completions") => chat::reply(model, is_streamed),
        Some("responses") => responses::reply(model, is_streamed),
        Some("messages") => messages::reply(model, is_streamed),
        _ => return serve_side_request(request, path, &body),
    };
    respond(request, OK, reply);
    Some(match Body::of(body, Origin::Captured(command)) {
        Some(body) => Heard::Request(Box::new(body)),
        None => Heard::Unreadable(t!("capture-unmeasurable")),
    })
}

fn serve_side_request(request: Request, path: String, body: &Value) -> Option<Heard> {
    if let Some(reply) = side::reply(&path, body) {
        respond(request, OK, reply);
        return None;
    }
    refuse(request, NOT_FOUND, "Not found");
    Some(Heard::UnknownPath(path))
}

fn header(request: &Request, name: &'static str) -> Option<String> {
    let header = request
        .headers()
        .iter()
        .find(|header| header.field.equiv(name))?;
    Some(header.value.as_str().to_lowercase())
}

/// Null if there is none, as in a request for the list of models.
fn read_body(request: &mut Request) -> Result<Value, String> {
    let reader: Box<dyn Read> = match header(request, "content-encoding").as_deref() {
        None | Some("identity") => Box::new(request.as_reader()),
        Some("gzip") => Box::new(GzDecoder::new(request.as_reader())),
        Some(encoding) => return Err(t!("capture-compressed", encoding)),
    };
    let mut bytes = Vec::new();
    if let Err(error) = reader.take(REQUEST_LIMIT + 1).read_to_end(&mut bytes) {
        return Err(t!("capture-not-json", cause = error.to_string()));
    }
    if bytes.len() as u64 > REQUEST_LIMIT {
        return Err(t!("capture-too-large", limit = disk_size(REQUEST_LIMIT)));
    }
    if bytes.is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_slice(&bytes)
        .map_err(|error| t!("capture-not-json", cause = error.to_string()))
}

fn refuse(request: Request, status: u16, message: &str) {
    respond(request, status, side::refusal(message));
}

fn respond(request: Request, status: u16, reply: Reply) {
    let content_type =
        Header::from_bytes("Content-Type", reply.content_type).expect("a content type is ASCII");
    let response = Response::from_string(reply.text)
        .with_status_code(status)
        .with_header(content_type);
    // A client that has gone has still sent its request.
    let _ = request.respond(response);
}
