//! Keeps a request inside a model's window.

use crate::history::History;
use crate::text::json_bytes;

/// Holds for English, JSON and Chinese alike. A provider's own count lowers it where the text is
/// denser.
const BYTES_PER_TOKEN: f64 = 3.0;

// Shares of the window.
const CROWDED_PERCENT: usize = 75;
const RESULTS_PERCENT: usize = 25;
const MESSAGE_PERCENT: usize = 50;
/// The rest is for a summary, the calls and the answer.
const FILLED_PERCENT: usize = 85;

const MIN_RESULT_BYTES: usize = 600;
const MAX_RESULT_BYTES: usize = 50_000;

pub(super) struct Window {
    tokens: u64,
    bytes_per_token: f64,
}

impl Window {
    pub fn of(tokens: u64) -> Self {
        Self {
            tokens,
            bytes_per_token: BYTES_PER_TOKEN,
        }
    }

    pub fn bytes(&self) -> usize {
        (self.tokens as f64 * self.bytes_per_token) as usize
    }

    fn share(&self, percent: usize) -> usize {
        self.bytes() / 100 * percent
    }

    pub fn takes_message(&self, text: &str) -> bool {
        text.len() < self.share(MESSAGE_PERCENT)
    }

    /// Whether the request leaves too little room for an answer.
    pub fn is_crowded_by(&self, history: &History) -> bool {
        request_bytes(history) > self.share(CROWDED_PERCENT)
    }

    pub fn holds(&self, history: &History) -> bool {
        request_bytes(history) <= self.bytes()
    }

    /// The most that each of so many results may have.
    pub fn bytes_per_result(&self, history: &History, count: usize) -> usize {
        let room = self
            .share(FILLED_PERCENT)
            .saturating_sub(history.lasting_bytes());
        let for_all = self.share(RESULTS_PERCENT).min(room);
        (for_all / count).clamp(MIN_RESULT_BYTES, MAX_RESULT_BYTES)
    }

    /// The provider has counted this many tokens in the request. Zero means that it did not.
    pub fn calibrate(&mut self, history: &History, prompt_tokens: u64) {
        if prompt_tokens > 0 {
            let measured = request_bytes(history) as f64 / prompt_tokens as f64;
            self.bytes_per_token = measured.clamp(1.0, BYTES_PER_TOKEN);
        }
    }
}

fn request_bytes(history: &History) -> usize {
    json_bytes(&history.for_request()) + json_bytes(&history.state().tools)
}
