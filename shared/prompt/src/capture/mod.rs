//! Runs a command against a stand-in model server on loopback, and keeps its requests. Nothing is
//! forwarded, and no header is kept.

mod chat;
mod messages;
mod reply;
mod responses;
mod server;

use crate::body::Body;
use crate::child::{Group, last_words};
use anyhow::{Result, bail};
use lean_text::t;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use tiny_http::Server;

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
/// How often to look whether the command has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// Long enough for a clock in the prompt to show.
const PAUSE_BETWEEN_RUNS: Duration = Duration::from_secs(1);

pub struct Capture<'a> {
    /// The program and its arguments.
    pub command: &'a [String],
    /// Zero takes any free one.
    pub port: u16,
    pub time_limit: Duration,
}

impl Capture<'_> {
    /// The requests of each of `runs` runs.
    pub fn requests(&self, runs: usize) -> Result<Vec<Vec<Body>>> {
        let server = match Server::http(("127.0.0.1", self.port)) {
            Ok(server) => server,
            Err(error) => {
                let port = self.port.to_string();
                bail!(t!("cannot-listen", port, cause = error.to_string()));
            }
        };
        let mut requests = Vec::new();
        for run in 0..runs {
            if run > 0 {
                std::thread::sleep(PAUSE_BETWEEN_RUNS);
            }
            requests.push(self.run(&server)?);
        }
        Ok(requests)
    }

    fn run(&self, server: &Server) -> Result<Vec<Body>> {
        let (output, output_writer) = std::io::pipe()?;
        let group = Group::spawn(
            self.command_for(server)
                .stdin(Stdio::null())
                .stdout(output_writer.try_clone()?)
                .stderr(output_writer),
        )?;
        let last_line = last_words(output);

        let bodies = self.serve_until_done(server, group)?;
        if bodies.is_empty() {
            // The message is whole without a last line, which may never come.
            let said = last_line.recv_timeout(LINGER).unwrap_or_default();
            bail!(t!("command-sent-nothing", program = &self.command[0], said));
        }
        Ok(bodies)
    }

    /// The command, with the variables that lead the usual clients to the server.
    fn command_for(&self, server: &Server) -> Command {
        let url = format!("http://{}", server.server_addr());
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        for name in BASE_URLS {
            command.env(name, format!("{url}/v1"));
        }
        for name in ROOT_URLS {
            command.env(name, &url);
        }
        for name in KEYS {
            command.env(name, "sk-stand-in");
        }
        command.env_remove("ANTHROPIC_AUTH_TOKEN");
        for name in ["NO_PROXY", "no_proxy"] {
            let other_hosts = std::env::var(name).unwrap_or_default();
            command.env(name, format!("127.0.0.1,localhost,{other_hosts}"));
        }
        command
    }

    /// Ends the command, if it has not ended by itself.
    fn serve_until_done(&self, server: &Server, mut group: Group) -> Result<Vec<Body>> {
        let (sender, served) = mpsc::channel();
        let mut bodies = Vec::new();
        let mut deadline = Instant::now() + self.time_limit;
        while Instant::now() < deadline && bodies.len() < MOST_REQUESTS {
            // Asked first, so that a request sent just before the end is still received.
            let has_ended = group.0.try_wait()?.is_some();
            match server.recv_timeout(POLL_INTERVAL)? {
                Some(request) => serve_in_background(request, sender.clone()),
                None if has_ended => break,
                None => {}
            }
            for body in served.try_iter() {
                if !body.request.tools.is_empty() {
                    deadline = deadline.min(Instant::now() + LINGER);
                }
                bodies.push(body);
            }
        }

        drop(group);
        // With our sender gone, the channel closes as the last request in progress is served.
        drop(sender);
        while let Ok(body) = served.recv_timeout(LINGER) {
            bodies.push(body);
        }
        Ok(bodies)
    }
}

/// On a thread, since a client may stall in mid-request.
fn serve_in_background(request: tiny_http::Request, bodies: Sender<Body>) {
    std::thread::spawn(move || {
        if let Some(body) = server::serve(request) {
            // Nobody listens for a request that comes in after the run is over.
            let _ = bodies.send(body);
        }
    });
}
