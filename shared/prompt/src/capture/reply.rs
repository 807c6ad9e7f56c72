//! What the stand-in server sends back, and the two forms in which it does.

use serde::Serialize;

/// What the stand-in model says, whatever it is asked. No agent would make this answer up, so it
/// marks where a conversation begins.
pub(crate) const MODEL_TEXT: &str = "OK. (hermes-lean)";
pub(super) const MESSAGE_ID: &str = "msg_1";

pub(super) struct Reply {
    pub content_type: &'static str,
    pub text: String,
}

impl Reply {
    pub fn json(value: &impl Serialize) -> Self {
        Self {
            content_type: "application/json",
            text: to_json(value),
        }
    }

    /// Server-sent events, to be added one by one.
    pub fn stream() -> Self {
        Self {
            content_type: "text/event-stream",
            text: String::new(),
        }
    }

    pub fn add_data(&mut self, data: &str) {
        self.text += &format!("data: {data}\n\n");
    }

    /// The name also goes into the data, as its `type`.
    pub fn add_event(&mut self, name: &str, fields: &impl Serialize) {
        #[derive(Serialize)]
        struct Event<'a, T> {
            r#type: &'a str,
            #[serde(flatten)]
            fields: &'a T,
        }

        self.text += &format!("event: {name}\n");
        self.add_data(&to_json(&Event {
            r#type: name,
            fields,
        }));
    }
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a reply has only strings as keys")
}

/// Is written as `[]`, for a field that clients require.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct EmptyList([(); 0]);
