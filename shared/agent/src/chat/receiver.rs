//! Reads one response into a reply, and shows the answer as it arrives.

use super::reply::Reply;
use super::thinking::Reveal;
use crate::console::Console;
use crate::http;
use anyhow::{Result, bail, ensure};
use lean_text::t;
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use sse_stream::SseStream;
use std::pin::pin;
use tokio_stream::StreamExt;

const MAX_TEXT_BYTES: usize = 4 << 20;
/// Each few letters of text come wrapped in an event of their own.
const MAX_STREAM_BYTES: usize = 16 * MAX_TEXT_BYTES;

pub(super) struct Receiver<'a> {
    pub reply: Reply,
    reveal: Reveal,
    console: Option<&'a Console>,
}

impl<'a> Receiver<'a> {
    pub fn new(console: Option<&'a Console>) -> Self {
        Self {
            reply: Reply::default(),
            reveal: Reveal::default(),
            console,
        }
    }

    pub async fn receive(&mut self, response: Response) -> Result<()> {
        // A server may ignore `stream`, and answer in one piece.
        let content_type = http::header(&response, CONTENT_TYPE).unwrap_or("");
        ensure!(!content_type.contains("html"), t!("answer-is-a-page"));
        if content_type.contains("json") {
            self.absorb(&response.json().await?)?;
        } else {
            self.receive_events(response).await?;
        }
        self.show();
        ensure!(self.reply.is_finished, t!("answer-broke-off"));
        Ok(())
    }

    async fn receive_events(&mut self, response: Response) -> Result<()> {
        let mut events = pin!(SseStream::from_bytes_stream(response.bytes_stream()));
        let mut stream_bytes = 0;
        while let Some(event) = events.next().await {
            let data = event?.data.unwrap_or_default();
            stream_bytes += data.len();
            if stream_bytes >= MAX_STREAM_BYTES || self.reply.text.len() >= MAX_TEXT_BYTES {
                bail!(t!("agent-flood"));
            }
            match data.trim() {
                "" => {}
                "[DONE]" => {
                    self.reply.is_finished = true;
                    break;
                }
                chunk => self.absorb(&serde_json::from_str(chunk)?)?,
            }
        }
        Ok(())
    }

    fn absorb(&mut self, chunk: &Value) -> Result<()> {
        let outcome = self.reply.absorb(chunk);
        self.show();
        outcome
    }

    fn show(&mut self) {
        if let Some(console) = self.console {
            console.stream(self.reveal.next(&self.reply.text, self.reply.is_finished));
        }
    }
}
