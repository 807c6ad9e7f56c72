//! Answers one request as a provider would.

use super::reply::{EmptyList, Reply};
use super::{chat, messages, responses};
use crate::body::Body;
use flate2::read::GzDecoder;
use lean_home::files::REQUEST_LIMIT;
use serde::Serialize;
use serde_json::Value;
use std::io::{BufReader, Read};
use tiny_http::{Header, Request, Response};

const OK: u16 = 200;
const NOT_FOUND: u16 = 404;

/// Gives the body, if the request was for the model's answer.
pub(super) fn serve(mut request: Request) -> Option<Body> {
    let body = read_body(&mut request);
    let model = &body["model"];
    let is_streamed = body["stream"] == true;
    let reply = match endpoint(request.url()) {
        "completions" => chat::reply(model, is_streamed),
        "responses" => responses::reply(model, is_streamed),
        "messages" => messages::reply(model, is_streamed),
        _ => {
            serve_side_request(request);
            return None;
        }
    };
    respond(request, OK, reply);
    Body::of(body)
}

/// Clients ask these on the way to their first real request.
fn serve_side_request(request: Request) {
    match endpoint(request.url()) {
        "count_tokens" => respond(request, OK, messages::token_count()),
        "models" => respond(request, OK, no_models()),
        _ => respond(request, NOT_FOUND, not_found()),
    }
}

/// Null if it is not JSON. A request for the list of models has no body, and still gets its answer.
fn read_body(request: &mut Request) -> Value {
    let is_gzipped = request.headers().iter().any(says_gzip);
    let reader: Box<dyn Read> = if is_gzipped {
        Box::new(GzDecoder::new(request.as_reader()))
    } else {
        Box::new(request.as_reader())
    };
    let limited = BufReader::new(reader.take(REQUEST_LIMIT));
    serde_json::from_reader(limited).unwrap_or(Value::Null)
}

fn says_gzip(header: &Header) -> bool {
    header.field.equiv("content-encoding") && header.value == "gzip"
}

/// The last part of the path. What stands before it differs from client to client.
fn endpoint(url: &str) -> &str {
    let path = url.split('?').next().unwrap_or(url).trim_end_matches('/');
    path.rsplit('/').next().unwrap_or(path)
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

fn no_models() -> Reply {
    #[derive(Serialize)]
    struct Models {
        object: &'static str,
        data: EmptyList,
    }

    Reply::json(&Models {
        object: "list",
        data: EmptyList::default(),
    })
}

fn not_found() -> Reply {
    #[derive(Serialize)]
    struct Failure {
        error: Cause,
    }
    #[derive(Serialize)]
    struct Cause {
        r#type: &'static str,
        message: &'static str,
    }

    let error = Cause {
        r#type: "not_found_error",
        message: "Not found",
    };
    Reply::json(&Failure { error })
}
