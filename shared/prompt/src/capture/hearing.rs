//! All that one run of the command has sent, and why that may not do.

use super::server::Heard;
use crate::body::Body;
use lean_home::Names;
use lean_text::{list, t};
use std::time::Duration;

#[derive(Default)]
pub(super) struct Hearing {
    pub bodies: Vec<Body>,
    pub refused_hosts: Names,
    unreadable: Option<String>,
    unknown_paths: Names,
    /// The command was still running after so long.
    pub time_out: Option<Duration>,
}

impl Hearing {
    pub fn add(&mut self, heard: Heard) {
        match heard {
            Heard::Request(body) => self.bodies.push(*body),
            Heard::Unreadable(cause) => self.unreadable = Some(cause),
            Heard::UnknownPath(path) => _ = self.unknown_paths.insert(path),
            Heard::OtherHost(host) => _ = self.refused_hosts.insert(host),
        }
    }

    /// A router's request, with its one small tool, may be long before the main one.
    pub fn has_main_request(&self) -> bool {
        const SMALLEST: u64 = 1000;
        self.bodies
            .iter()
            .any(|body| body.has_tools() && body.request.bytes() > SMALLEST)
    }

    pub fn has_tools(&self) -> bool {
        self.bodies.iter().any(Body::has_tools)
    }

    /// `None` if the main request is among those that were read.
    pub fn failure(&self, program: &str) -> Option<String> {
        // A request for a title must not pass for the one that could not be read.
        if let Some(cause) = &self.unreadable
            && !self.has_tools()
        {
            return Some(t!("capture-unreadable", program, cause));
        }
        if !self.bodies.is_empty() {
            return None;
        }
        let mut sentences = vec![match self.time_out {
            Some(limit) => t!("capture-time-out", program, seconds = limit.as_secs()),
            None => t!("capture-nothing", program),
        }];
        if !self.unknown_paths.is_empty() {
            sentences.push(t!(
                "capture-unknown-paths",
                paths = list(&self.unknown_paths)
            ));
        }
        if !self.refused_hosts.is_empty() {
            sentences.push(t!("capture-refused", hosts = list(&self.refused_hosts)));
        }
        if self.time_out.is_none() || !self.refused_hosts.is_empty() {
            sentences.push(t!("capture-url-advice"));
        }
        Some(sentences.join(" "))
    }
}
