//! What a server wants of a request, beyond the common form.

use serde::Deserialize;

/// Known from providers.yaml, or learnt from a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Demand {
    NoTools,
    /// It takes tools only with `reasoning_effort: none`.
    NoReasoningEffort,
    /// `reasoning_content` also on the answers that another model gave.
    ReasoningOnEveryAnswer,
    /// It sends `reasoning_content`, and refuses to take it back.
    NoReasoningContent,
    /// Gemini's `thought_signature` also on the calls that another model made.
    SignatureOnEveryCall,
}

/// How servers say that a model has no tools at all. A refusal of one tool, or of tools beside
/// some setting, must not match: dropping the tools would hide it.
const LACKS_TOOLS: [&str; 7] = [
    "does not support tools",
    "does not support function calling",
    "endpoints found that support tool use",
    "tool calling is not supported",
    "function calling is not supported",
    "--jinja",
    "--enable-auto-tool-choice",
];
const WANTS_FIELD: [&str; 3] = ["passed back", "missing", "required"];

impl Demand {
    /// What a refusal asks for, if it says so plainly.
    pub fn stated_in(refusal: &str) -> Option<Self> {
        let refusal = refusal.to_lowercase();
        let says_any = |phrases: &[&str]| phrases.iter().any(|phrase| refusal.contains(phrase));
        if refusal.contains("reasoning_effort to 'none'") {
            Some(Self::NoReasoningEffort)
        } else if refusal.contains("thought_signature") && says_any(&WANTS_FIELD) {
            Some(Self::SignatureOnEveryCall)
        } else if refusal.contains("reasoning_content") && says_any(&WANTS_FIELD) {
            Some(Self::ReasoningOnEveryAnswer)
        } else if refusal.contains("reasoning_content") {
            Some(Self::NoReasoningContent)
        } else if says_any(&LACKS_TOOLS) {
            Some(Self::NoTools)
        } else {
            None
        }
    }
}
