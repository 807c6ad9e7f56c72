//! Runs a command against a stand-in model server on loopback, and keeps its main request. Nothing
//! is forwarded, and no header is kept.

mod chat;
mod context_files;
mod environment;
mod hearing;
mod messages;
mod reply;
mod responses;
mod server;
mod side;

pub(crate) use reply::MODEL_TEXT;

use crate::body::Body;
use crate::child::{Group, last_words};
use crate::facts::Facts;
use anyhow::{Result, bail};
use hearing::Hearing;
use lean_text::{path as shown, t};
use server::Heard;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use tiny_http::Server;

/// An agent that stays for a next message is ended this long after its request with tools.
const LINGER: Duration = Duration::from_secs(3);
const LONG_LINGER: Duration = Duration::from_secs(15);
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
    /// Hosts beside the server.
    pub may_contact: &'a [String],
}

impl Capture<'_> {
    /// The main request of each of `runs` runs.
    pub fn requests(&self, runs: usize) -> Result<Vec<Facts>> {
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
            requests.push(facts_of(self.run(&server)?)?);
        }
        Ok(requests)
    }

    fn run(&self, server: &Server) -> Result<Hearing> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        let url = format!("http://{}", server.server_addr());
        environment::lead_to(&url, &mut command, self.may_contact);
        let (output, output_writer) = std::io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(output_writer.try_clone()?)
            .stderr(output_writer);
        let group = Group::spawn(&mut command)?;
        // It holds the pipe open.
        drop(command);
        let last_line = last_words(output);

        let hearing = self.serve_until_done(server, group)?;
        if let Some(failure) = hearing.failure(&self.command[0]) {
            // The message is whole without a last line, which may never come.
            let said = last_line.recv_timeout(LINGER).unwrap_or_default();
            if said.is_empty() {
                bail!(failure);
            }
            bail!(t!("capture-last-line", failure, said));
        }
        Ok(hearing)
    }

    /// Ends the command, if it has not ended by itself.
    fn serve_until_done(&self, server: &Server, mut group: Group) -> Result<Hearing> {
        let (sender, served) = mpsc::channel();
        let mut hearing = Hearing::default();
        let mut deadline = Instant::now() + self.time_limit;
        while hearing.bodies.len() < MOST_REQUESTS {
            if Instant::now() >= deadline {
                hearing.time_out = Some(self.time_limit);
                break;
            }
            // Asked first, so that a request sent just before the end is still received.
            let has_ended = group.0.try_wait()?.is_some();
            match server.recv_timeout(POLL_INTERVAL)? {
                Some(request) => self.serve_in_background(request, sender.clone()),
                None if has_ended => break,
                None => {}
            }
            for heard in served.try_iter() {
                hearing.add(heard);
            }
            if hearing.has_main_request() {
                deadline = deadline.min(Instant::now() + LINGER);
            } else if hearing.has_tools() {
                deadline = deadline.min(Instant::now() + LONG_LINGER);
            }
        }

        drop(group);
        // With our sender gone, the channel closes as the last request in progress is served.
        drop(sender);
        while let Ok(heard) = served.recv_timeout(LINGER) {
            hearing.add(heard);
        }
        Ok(hearing)
    }

    /// On a thread, since a client may stall in mid-request.
    fn serve_in_background(&self, request: tiny_http::Request, sender: Sender<Heard>) {
        let command = self.command.to_vec();
        std::thread::spawn(move || {
            if let Some(heard) = server::serve(request, &command) {
                // Nobody listens for a request that comes in after the run is over.
                let _ = sender.send(heard);
            }
        });
    }
}

/// With what is known of the place where the command ran.
fn facts_of(hearing: Hearing) -> Result<Facts> {
    let mut body = Body::heaviest(hearing.bodies)?;
    let working_dir = std::env::current_dir()?;
    if let Some(layout) = &mut body.request.layout {
        for folder in [Some(working_dir.clone()), std::env::home_dir()]
            .into_iter()
            .flatten()
        {
            // The root's path is a part of every other.
            if folder.parent().is_some() {
                layout.folders.push(shown(folder));
            }
        }
    }
    Ok(Facts {
        own_texts: context_files::read(&working_dir),
        refused: Vec::from_iter(hearing.refused_hosts),
        ..body.into_facts()
    })
}
