//! Counts tokens. A vocabulary loads on first use, which takes longer than all else.

use lean_prompt::{Request, Tokens};

const DEFAULT: &str = "o200k_base";

pub fn count(model: &str, request: &Request) -> Tokens {
    // A router puts the vendor before the model.
    let own = tiktoken::model_to_encoding(model.rsplit('/').next().unwrap_or(model))
        .filter(|name| [DEFAULT, "cl100k_base"].contains(name));
    let name = own.unwrap_or(DEFAULT);
    let encoding = tiktoken::get_encoding(name).expect("both vocabularies are compiled in");
    let schemas = if request.tools.is_empty() {
        String::new()
    } else {
        serde_json::to_string(&request.tools).expect("JSON serializes")
    };
    let [system_prompt, tools] =
        [&request.system, &schemas].map(|text| encoding.count(text) as u64);
    Tokens {
        system_prompt,
        tools,
        total: system_prompt + tools,
        tokenizer: name.to_owned(),
        is_estimate: own.is_none(),
    }
}
