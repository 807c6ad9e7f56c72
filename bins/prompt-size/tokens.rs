//! Counts tokens. A vocabulary loads on first use, which takes longer than all else.

use lean_prompt::{Request, Tokens};

const DEFAULT: &str = "o200k_base";
const COMPILED_IN: [&str; 2] = [DEFAULT, "cl100k_base"];

pub fn count(model: &str, request: &Request) -> Tokens {
    // A router puts the vendor before the model.
    let bare_model = model.rsplit('/').next().unwrap_or(model);
    let own = tiktoken::model_to_encoding(bare_model).filter(|name| COMPILED_IN.contains(name));
    let name = own.unwrap_or(DEFAULT);
    let encoding = tiktoken::get_encoding(name).expect("the vocabulary is compiled in");
    let mut system_prompt = encoding.count(&request.system) as u64;
    for extra in request.extras() {
        system_prompt += encoding.count(&extra.value.to_string()) as u64;
    }
    let mut tools = 0;
    if !request.tools.is_empty() {
        let schemas = serde_json::to_string(&request.tools).expect("JSON serializes");
        tools = encoding.count(&schemas) as u64;
    }
    Tokens {
        system_prompt,
        tools,
        total: system_prompt + tools,
        tokenizer: name.to_owned(),
        is_estimate: own.is_none(),
    }
}
