//! Runs a command against a stand-in model server on loopback, and keeps its requests. Nothing is forwarded, and no
//! header is kept.

mod answers;

use crate::Body;
use crate::child::{Group, last_words};
use anyhow::{Result, anyhow, ensure};
use lean_home::files::REQUEST_LIMIT;
use lean_text::t;
use std::io::Read;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tiny_http::{Header, Response, Server};

const BASE_URLS: [&str; 5] = [
    "OPENAI_BASE_URL",
    "OPENAI_API_BASE",
    "OPENROUTER_BASE_URL",
    "DEEPSEEK_BASE_URL",
    "CUSTOM_BASE_URL",
];
/// Anthropic's clients add `/v1` themselves.
const ROOT_URLS: [&str; 3] = [
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_API_URL",
    "ANTHROPIC_API_BASE",
];
const KEYS: [&str; 2] = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
/// An agent that stays for a next message is ended this long after its request with tools.
const LINGER: Duration = Duration::from_secs(3);
const MOST_REQUESTS: usize = 50;

pub struct Capture<'a> {
    pub command: &'a [String],
    /// Zero takes any free one.
    pub port: u16,
    pub time_limit: Duration,
}

fn serve(mut request: tiny_http::Request) -> Option<Body> {
    let is_gzip = request
        .headers()
        .iter()
        .any(|header| header.field.equiv("content-encoding") && header.value == "gzip");
    let reader: Box<dyn Read> = if is_gzip {
        Box::new(flate2::read::GzDecoder::new(request.as_reader()))
    } else {
        Box::new(request.as_reader())
    };
    let body = serde_json::from_reader(std::io::BufReader::new(reader.take(REQUEST_LIMIT)))
        .unwrap_or_default();
    let answer = answers::to(
        request
            .url()
            .split('?')
            .next()
            .unwrap_or("")
            .trim_end_matches('/'),
        &body,
    );
    let kind = Header::from_bytes("Content-Type", answer.kind).ok()?;
    // A client that has gone has still sent its request.
    let _ = request.respond(
        Response::from_string(answer.text)
            .with_status_code(answer.status)
            .with_header(kind),
    );
    answer.is_conversation.then(|| Body::of(body)).flatten()
}

impl Capture<'_> {
    fn start(&self, url: &str) -> Result<(Group, std::sync::mpsc::Receiver<String>)> {
        let (said, says) = std::io::pipe()?;
        let mut command = Command::new(&self.command[0]);
        command
            .args(&self.command[1..])
            .stdin(Stdio::null())
            .stdout(says.try_clone()?)
            .stderr(says);
        command
            .envs(BASE_URLS.map(|name| (name, format!("{url}/v1"))))
            .envs(ROOT_URLS.map(|name| (name, url)));
        command
            .envs(KEYS.map(|name| (name, "sk-stand-in")))
            .env_remove("ANTHROPIC_AUTH_TOKEN");
        command.envs(["NO_PROXY", "no_proxy"].map(|name| {
            (
                name,
                format!(
                    "127.0.0.1,localhost,{}",
                    std::env::var(name).unwrap_or_default()
                ),
            )
        }));
        Ok((Group::spawn(&mut command)?, last_words(said)))
    }

    /// The requests of each of `runs` runs. A second passes between them, so that a clock in the prompt shows.
    pub fn requests(&self, runs: usize) -> Result<Vec<Vec<Body>>> {
        let server = Server::http(("127.0.0.1", self.port)).map_err(|error| {
            anyhow!(t!(
                "cannot-listen",
                port = self.port.to_string(),
                cause = error.to_string()
            ))
        })?;
        let run = |number: usize| {
            std::thread::sleep(Duration::from_secs(number.min(1) as u64));
            self.run(&server)
        };
        (0..runs).map(run).collect()
    }

    fn run(&self, server: &Server) -> Result<Vec<Body>> {
        let (mut group, said) = self.start(&format!("http://{}", server.server_addr()))?;
        let (mut bodies, mut deadline) = (Vec::<Body>::new(), Instant::now() + self.time_limit);
        let (sender, served) = std::sync::mpsc::channel();
        while Instant::now() < deadline && bodies.len() < MOST_REQUESTS {
            let has_ended = group.0.try_wait()?.is_some();
            match server.recv_timeout(Duration::from_millis(5))? {
                // On a thread, since a client may stall in mid-request.
                Some(request) => {
                    let sender = sender.clone();
                    std::thread::spawn(move || {
                        serve(request).map(|body| sender.send(body).is_ok())
                    });
                }
                None if has_ended => deadline = Instant::now(),
                None => {}
            }
            for body in served.try_iter() {
                if !body.request.tools.is_empty() {
                    deadline = deadline.min(Instant::now() + LINGER);
                }
                bodies.push(body);
            }
        }
        drop((group, sender));
        bodies.extend(std::iter::from_fn(|| served.recv_timeout(LINGER).ok()));
        ensure!(
            !bodies.is_empty(),
            t!(
                "command-sent-nothing",
                program = &self.command[0],
                said = said.recv_timeout(LINGER).unwrap_or_default()
            )
        );
        Ok(bodies)
    }
}
