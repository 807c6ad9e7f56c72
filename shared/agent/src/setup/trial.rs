//! Tests a model as a conversation would use it: with tools, and with its first answer sent back.

use crate::chat::{Client, Message, Options, Reply};
use crate::console::Console;
use crate::definitions::Definition;
use crate::history;
use crate::home::AgentHome;
use crate::models::Model;
use crate::providers::Tier;
use anyhow::Result;
use lean_text::t;

const SYSTEM_PROMPT: &str = "This is a test of the connection. Be brief.";
/// A local model is slow, and a small one may not stop. In the cloud a limit would also count the
/// reasoning, and the field's name differs.
const LOCAL_TOKENS: u32 = 48;

/// Gives the model with what its server turned out to demand. No tool is run, and nothing of the
/// home is sent.
pub(super) async fn test(home: &AgentHome, model: &Model, console: &Console) -> Result<Model> {
    let mut client = Client::connect(home, model.clone(), console).await?;
    let mut messages = vec![Message::user("Call search_files once, and then say OK.")];
    let reply = ask(&mut client, &messages, console).await?;
    let answer = reply.into_message(model.label(), messages.len());

    let mut results = Vec::new();
    for call in answer.tool_calls() {
        results.push(Message::Tool {
            content: "Nothing found".to_owned(),
            tool_call_id: call.id.clone(),
        });
    }
    if results.is_empty() {
        results.push(Message::user("Say OK."));
    }
    messages.push(answer);
    messages.extend(results);
    ask(&mut client, &messages, console).await?;

    Ok(Model {
        demands: client.model().demands.clone(),
        ..model.clone()
    })
}

async fn ask(client: &mut Client<'_>, messages: &[Message], console: &Console) -> Result<Reply> {
    let tools: Vec<_> = Definition::all().iter().map(Definition::schema).collect();
    loop {
        let mut options = Options {
            tools: &tools,
            ..Options::default()
        };
        if client.model().tier() != Tier::Cloud {
            options.max_tokens = Some(LOCAL_TOKENS);
        }
        match client
            .complete(
                history::messages(SYSTEM_PROMPT, &[], messages),
                options,
                None,
            )
            .await
        {
            Err(error) if client.heed(&error, console) => {}
            outcome => return outcome,
        }
    }
}

/// The line for a model that has passed.
pub(super) fn verdict(model: &Model) -> String {
    if model.can_call_tools() {
        t!("model-works", model = model.label())
    } else {
        t!("model-works-without-tools", model = model.label())
    }
}
