//! Which of a provider's models to try. Names are retired within months, so the provider is asked.

use crate::chat::list_models;
use crate::models::Model;
use crate::providers::Provider;
use anyhow::Result;
use std::cmp::Reverse;

/// Parts of the names of models that are made for something other than chat with tools.
const NOT_FOR_CHAT: [&str; 15] = [
    "asr",
    "audio",
    "codex",
    "embed",
    "image",
    "live",
    "moderation",
    "ocr",
    "omni",
    "realtime",
    "rerank",
    "search",
    "transcribe",
    "tts",
    "whisper",
];
/// Words in the names of a maker's cheaper models.
const EVERYDAY: [&str; 4] = ["flash", "luna", "mini", "plus"];

/// The names of the chat models that the key can use, the most fitting first.
pub(super) async fn names(model: &Model) -> Result<Vec<String>> {
    Ok(ranked(model.provider, list_models(model).await?))
}

/// Those of the maker's own line, if it no longer lists the model. Else none.
pub(super) async fn successors(model: &Model) -> Result<Vec<String>> {
    let mut names = list_models(model).await?;
    if names.contains(&model.name) {
        return Ok(Vec::new());
    }
    names.retain(|name| model.provider.is_of_family(name));
    Ok(ranked(model.provider, names))
}

/// Compared field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_usual: bool,
    is_of_family: bool,
    is_everyday: bool,
    /// The first two numbers in its name.
    version: Vec<u32>,
    /// A short name is the one that follows the maker's updates.
    shortness: Reverse<usize>,
}

fn ranked(provider: &Provider, mut names: Vec<String>) -> Vec<String> {
    names.retain(|name| {
        !NOT_FOR_CHAT
            .iter()
            .any(|part| name.to_lowercase().contains(part))
    });
    names.sort_by_cached_key(|name| Reverse(merit(provider, name)));
    names
}

fn merit(provider: &Provider, name: &str) -> Merit {
    let lower_case = name.to_lowercase();
    let numbers = name.split(|character: char| !character.is_ascii_digit());
    Merit {
        is_usual: provider.model.as_deref() == Some(name),
        is_of_family: provider.is_of_family(name),
        is_everyday: lower_case.split('-').any(|word| EVERYDAY.contains(&word)),
        version: numbers
            .filter_map(|number| number.parse().ok())
            .take(2)
            .collect(),
        shortness: Reverse(name.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_everyday_model_of_the_family_comes_first() {
        let listed = [
            "gemma-9-flash",
            "gemini-5-ultra",
            "gemini-4.9-flash",
            "gemini-4.10-flash-lite",
            "gemini-4.10-flash",
            "gemini-5-flash-tts",
        ];
        let names = ranked(
            Provider::named("gemini").unwrap(),
            listed.map(String::from).into(),
        );
        let expected = [
            "gemini-4.10-flash",
            "gemini-4.10-flash-lite",
            "gemini-4.9-flash",
            "gemini-5-ultra",
            "gemma-9-flash",
        ];
        assert_eq!(names, expected);
    }
}
