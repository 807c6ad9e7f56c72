//! Fills a webhook's template, and judges its reply.

use crate::http::Post;
use crate::signature::{sign_for_dingtalk, sign_for_feishu};
use anyhow::Result;
use lean_home::dotenv::Variables;
use lean_policy::notify::Webhook;
use serde_json::Value;
use std::time::SystemTime;

pub(crate) fn request(
    webhook: &Webhook,
    title: &str,
    text: &str,
    variables: &Variables,
) -> Result<Post> {
    let mut headers = Vec::new();
    for (name, value) in &webhook.headers {
        headers.push((name.clone(), value.read(variables)?));
    }
    // In Slack, Feishu and WeCom, `<…>` mentions people and makes links.
    let text = text.replace('<', "‹");
    let mut body = webhook.body.clone();
    fill(&mut body, title, &text);
    let mut url = webhook.url.read(variables)?;
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed()?;
    if let Some(secret) = &webhook.feishu_secret {
        sign_for_feishu(&mut body, &secret.read(variables)?, since_epoch);
    }
    if let Some(secret) = &webhook.dingtalk_secret {
        sign_for_dingtalk(&mut url, &secret.read(variables)?, since_epoch);
    }
    Ok(Post {
        url,
        headers,
        body: body.to_string(),
    })
}

/// Values go into the parsed template, so no text can change its structure.
fn fill(template: &mut Value, title: &str, text: &str) {
    match template {
        Value::String(string) => {
            // Splitting first leaves a placeholder within the title or the text as it is.
            let mut parts = Vec::new();
            for part in string.split("{text}") {
                parts.push(part.replace("{title}", title));
            }
            *string = parts.join(text);
        }
        Value::Array(items) => {
            for item in items {
                fill(item, title, text);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                fill(field, title, text);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

pub(crate) fn is_accepted(reply: &str, expected: Option<&Value>) -> bool {
    // A reply in plain text has no fields.
    let fields = serde_json::from_str(reply).unwrap_or(Value::Null);
    match expected {
        Some(Value::Object(wanted)) => wanted.iter().all(|(key, value)| fields[key] == *value),
        Some(wanted) => wanted.as_str() == Some(reply.trim()) || fields == *wanted,
        None => !reports_failure(&fields),
    }
}

/// Feishu, DingTalk and WeCom report a failure with status 200, and a code in the body.
fn reports_failure(fields: &Value) -> bool {
    let errcode = fields["errcode"].as_i64().unwrap_or(0);
    let code = fields["code"].as_i64().unwrap_or(0);
    fields["ok"] == false || errcode != 0 || !matches!(code, 0 | 200)
}
