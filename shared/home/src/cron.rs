//! Hermes's scheduled jobs.

use crate::{Home, Time, files, from_seconds, parse_time};
use anyhow::Result;
use regex_lite::{Captures, Regex};
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Job {
    pub id: String,
    pub name: String,
    /// Neither paused nor finished.
    pub is_active: bool,
    pub script: Option<String>,
    /// Runs a script and no model.
    pub no_agent: bool,
    pub schedule: Option<String>,
    pub deliver: Option<String>,
    pub skills: Vec<String>,
    /// Empty when the job takes the `cron` platform's.
    pub toolsets: Vec<String>,
    pub next_run: Option<Time>,
    pub last_run: Option<Time>,
    pub has_failed: bool,
    pub last_error: Option<String>,
    pub delivery_error: Option<String>,
}

fn strings(value: &Value) -> Vec<String> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    items
        .iter()
        .filter_map(Value::as_str)
        .map(str::trim)
        .filter(|text| !text.is_empty())
        .map(str::to_owned)
        .collect()
}

fn job(job: &Value) -> Job {
    let text = |value: &Value| strings(value).pop();
    let time = |key: &str| job[key].as_str().and_then(parse_time);
    let id = text(&job["id"]).unwrap_or_default();
    let skills = strings(
        &job[if job["skills"].is_null() {
            "skill"
        } else {
            "skills"
        }],
    );
    Job {
        name: text(&job["name"]).unwrap_or_else(|| id.clone()),
        id,
        is_active: job["enabled"] != false
            && job["state"] != "paused"
            && job["state"] != "completed",
        script: text(&job["script"]),
        no_agent: job["no_agent"] == true,
        schedule: text(&job["schedule"]["expr"]),
        deliver: text(&job["deliver"]),
        skills: skills
            .iter()
            .map(|skill| skill.trim_start_matches('/').to_owned())
            .collect(),
        toolsets: strings(&job["enabled_toolsets"]),
        next_run: time("next_run_at"),
        last_run: time("last_run_at"),
        // Hermes sets the state when it cannot work out the next run.
        has_failed: job["last_status"] == "error" || job["state"] == "error",
        last_error: text(&job["last_error"]),
        delivery_error: text(&job["last_delivery_error"]),
    }
}

impl Job {
    /// Whether its last run had nothing to say, by the record that Hermes keeps of each.
    pub fn was_silent(&self, home: &Home) -> bool {
        let records = files::children(&home.join("cron/output").join(&self.id)).unwrap_or_default();
        records
            .last()
            .and_then(|path| files::text(path).ok())
            .is_some_and(|record| record.contains("**Status:** silent"))
    }
}

/// Hermes cannot load this jobs.json either.
#[derive(Debug)]
pub struct Unloadable(pub String);

impl std::fmt::Display for Unloadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unloadable {}

/// Python also takes `NaN`, and in a string raw control characters and half an emoji.
fn as_python_reads_it(text: &str) -> String {
    let tokens = Regex::new(r#"(?s)"(?:[^"\\]|\\.)*"|NaN|-?Infinity"#).expect("a valid pattern");
    let escapes =
        Regex::new(r"(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.").expect("a valid pattern");
    let mended = tokens.replace_all(text, |token: &Captures| {
        if !token[0].starts_with('"') {
            return "null".to_owned();
        }
        let whole = |escape: &Captures| {
            if escape.get(1).is_some() {
                "?".to_owned()
            } else {
                escape[0].to_owned()
            }
        };
        escapes
            .replace_all(&token[0], whole)
            .replace(char::is_control, " ")
    });
    mended.into_owned()
}

pub fn jobs(home: &Home) -> Result<Vec<Job>> {
    let path = home.join("cron/jobs.json");
    let Some(bytes) = files::read(&path, files::DATA_LIMIT)? else {
        return Ok(Vec::new());
    };
    let text = std::str::from_utf8(&bytes).map_err(|_| {
        Unloadable(format!(
            "{}: {}",
            lean_text::path(&path),
            lean_text::t!("not-utf8")
        ))
    })?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let parsed = serde_json::from_str(text)
        .or_else(|error| serde_json::from_str(&as_python_reads_it(text)).or(Err(error)));
    let value: Value =
        parsed.map_err(|error| Unloadable(files::bad_json(&path, &error).to_string()))?;
    let jobs = if value.is_object() {
        &value["jobs"]
    } else {
        &value
    };
    anyhow::ensure!(
        jobs.is_array() || jobs.is_null(),
        lean_text::t!(
            "bad-json",
            path = lean_text::path(&path),
            line = 1,
            column = 1
        )
    );
    Ok(jobs.as_array().into_iter().flatten().map(job).collect())
}

/// When the scheduler last looked at its jobs.
pub fn last_tick(home: &Home) -> Option<Time> {
    files::text(&home.join("cron/ticker_heartbeat"))
        .ok()?
        .trim()
        .parse()
        .ok()
        .map(from_seconds)
}
