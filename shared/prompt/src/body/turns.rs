//! The text that a body gives the model before the conversation begins, less the user's own words.

use super::{LARGE, Origin};
use crate::capture::MODEL_TEXT;
use crate::outline;
use crate::request::{Layout, Piece};
use serde_json::{Map, Value};

/// Of a turn or a part of one, beside its content. None is for the model to read.
const FRAME_KEYS: [&str; 5] = ["role", "type", "id", "status", "cache_control"];
/// Parts that a user adds to a question.
const MEDIA: [&str; 5] = ["image", "image_url", "input_image", "input_audio", "audio"];

#[derive(Default)]
pub(super) struct Turns {
    pub text: String,
    pub layout: Layout,
    /// What is no text, by its key or type.
    pub unknown: Vec<(String, Value)>,
    pub words_bytes: u64,
}

/// One text of a turn.
struct Passage {
    text: String,
    is_from_user: bool,
}

struct Reader<'a> {
    origin: Origin<'a>,
    passages: Vec<Passage>,
    unknown: Vec<(String, Value)>,
}

impl Turns {
    /// `None` if a turn has a role of some other API, in which the conversation could not be told
    /// from the rest.
    pub fn take(fields: &mut Map<String, Value>, origin: Origin) -> Option<Self> {
        let mut reader = Reader::new(origin);
        for key in ["system", "instructions"] {
            reader.add_content(fields.remove(key).unwrap_or_default(), false);
        }
        for key in ["messages", "input"] {
            match fields.remove(key) {
                Some(Value::Array(turns)) => reader.add_turns(turns)?,
                Some(question) => reader.add_content(question, true),
                None => {}
            }
        }
        Some(reader.finish())
    }
}

impl<'a> Reader<'a> {
    fn new(origin: Origin<'a>) -> Self {
        Self {
            origin,
            passages: Vec::new(),
            unknown: Vec::new(),
        }
    }

    fn add_turns(&mut self, turns: Vec<Value>) -> Option<()> {
        let mut has_begun = false;
        for turn in turns {
            let is_from_user = match turn["role"].as_str() {
                Some("user") => true,
                None | Some("system" | "developer" | "assistant" | "tool" | "function") => false,
                Some(_) => return None,
            };
            has_begun |= self.begins_the_conversation(&turn);
            if has_begun {
                self.add_late_context(turn);
                continue;
            }
            match turn {
                Value::Object(mut fields) => {
                    self.add_content(fields.remove("content").unwrap_or_default(), is_from_user);
                    self.add_unknown(fields);
                }
                other => self.add_content(other, true),
            }
        }
        Some(())
    }

    /// An agent may put its rules behind a greeting. What is short comes and goes with the
    /// conversation.
    fn add_late_context(&mut self, mut turn: Value) {
        let is_from_user = match turn["role"].as_str() {
            Some("user") => true,
            Some("system" | "developer") => false,
            _ => return,
        };
        // A capture has the first request, which is whole.
        if matches!(self.origin, Origin::Captured(_)) {
            return;
        }
        let mut late = Reader::new(self.origin);
        late.add_content(turn["content"].take(), is_from_user);
        for mut passage in late.passages {
            if is_from_user {
                passage.text.truncate(outline::end_of_blocks(&passage.text));
            }
            if passage.text.len() as u64 > LARGE {
                self.passages.push(passage);
            }
        }
    }

    /// In a first request, answers are the agent's own make-believe, and so are fixed cost.
    fn begins_the_conversation(&self, turn: &Value) -> bool {
        let is_answer = turn["role"] == "assistant";
        match self.origin {
            Origin::Captured(_) => is_answer && turn["content"].to_string().contains(MODEL_TEXT),
            Origin::Saved => {
                let kind = turn["type"].as_str().unwrap_or("");
                is_answer || kind == "reasoning" || kind.contains("_call")
            }
        }
    }

    /// A string, or a list of parts.
    fn add_content(&mut self, content: Value, is_from_user: bool) {
        match content {
            Value::String(text) => self.passages.push(Passage { text, is_from_user }),
            Value::Array(parts) => {
                for part in parts {
                    self.add_content(part, is_from_user);
                }
            }
            Value::Object(mut part) => {
                let kind = part.get("type").and_then(Value::as_str).unwrap_or("");
                if is_from_user && MEDIA.contains(&kind) && matches!(self.origin, Origin::Saved) {
                    return;
                }
                self.add_content(part.remove("text").unwrap_or_default(), is_from_user);
                self.add_unknown(part);
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn add_unknown(&mut self, mut fields: Map<String, Value>) {
        let kind = fields.get("type").and_then(Value::as_str);
        let name = kind.unwrap_or("message").to_owned();
        fields.retain(|key, _| !FRAME_KEYS.contains(&key.as_str()));
        self.unknown.push((name, fields.into()));
    }

    fn finish(mut self) -> Turns {
        let mut turns = Turns::default();
        let words = self.find_words();
        if let Some(Words { passage, start }) = words {
            let own = self.passages[passage].text.split_off(start);
            if matches!(self.origin, Origin::Saved) {
                turns.words_bytes = own.len() as u64;
            }
        }
        for (index, passage) in self.passages.into_iter().enumerate() {
            let start = turns.text.len();
            turns.text += &passage.text;
            turns.layout.pieces.push(Piece {
                range: start..turns.text.len(),
                is_from_user: passage.is_from_user,
            });
            if words.is_none_or(|words| index <= words.passage) {
                turns.layout.prefix_end = turns.text.len();
            }
        }
        turns.unknown = self.unknown;
        turns
    }

    /// The last user's text that is not marked as context. A long one is that only for want of a
    /// short one, and never in a capture, where the question is known to be short or an argument.
    fn find_words(&self) -> Option<Words> {
        let mut long = None;
        for (index, passage) in self.passages.iter().enumerate().rev() {
            if !passage.is_from_user {
                continue;
            }
            let start = outline::end_of_context(&passage.text);
            let text = passage.text[start..].trim();
            let words = Words {
                passage: index,
                start,
            };
            let is_argument = match self.origin {
                Origin::Captured(command) => command.iter().any(|word| word.trim() == text),
                Origin::Saved => false,
            };
            if text.is_empty() {
                continue;
            }
            if text.len() as u64 <= LARGE || is_argument {
                return Some(words);
            }
            if matches!(self.origin, Origin::Saved) {
                long.get_or_insert(words);
            }
        }
        long
    }
}

/// They reach from `start` to the end of that passage.
#[derive(Clone, Copy)]
struct Words {
    passage: usize,
    start: usize,
}
