//! Hermes's scheduled jobs.

mod list_edit;
mod record;

pub use list_edit::{LIST_KEY, ListPlace};
pub use record::{JobRecord, Outcome, records};

use crate::{Home, Time, files, from_seconds, parse_time};
use anyhow::{Result, bail};
use lean_text::{path as shown, t};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Below the home.
pub const JOBS_FILE: &str = "cron/jobs.json";
/// A longer one may be the start of a prompt that has been edited since.
const MOST_WORDS_IN_A_NAME: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Job {
    pub id: String,
    pub name: String,
    /// Neither paused nor finished.
    pub is_active: bool,
    /// It has a schedule with no end.
    pub is_endless: bool,
    /// Hermes took it out of the schedule, where the owner did not pause it.
    pub was_stopped: bool,
    pub pause_reason: Option<String>,
    /// Hermes names a job that was given no name by the start of its prompt.
    pub is_named_by_prompt: bool,
    pub script: Option<String>,
    /// Runs a script and no model.
    pub no_agent: bool,
    pub schedule: Option<String>,
    pub deliver: Option<String>,
    /// That of the chat in which it was made.
    pub origin_platform: Option<String>,
    pub skills: Vec<String>,
    /// Empty when the job takes the `cron` platform's.
    pub toolsets: Vec<String>,
    /// The same, as the file has it.
    pub list_json: String,
    pub next_run: Option<Time>,
    pub last_run: Option<Time>,
    pub has_failed: bool,
    pub last_error: Option<String>,
    pub delivery_error: Option<String>,
    /// The run whose delivery failed had nothing to say, which some platforms count as a failure.
    pub had_nothing_to_deliver: bool,
}

/// What sets a job's request apart from that of the `cron` platform.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct JobShape {
    pub list: Vec<String>,
    /// The platform to which it delivers, which later releases describe in the prompt. Empty for
    /// none.
    pub destination: String,
}

impl Job {
    fn from_record(record: &Value) -> Self {
        let id = string(&record["id"]).unwrap_or_default();
        let skills_key = if record["skills"].is_null() {
            "skill"
        } else {
            "skills"
        };
        let mut skills = Vec::new();
        for skill in strings(&record[skills_key]) {
            skills.push(skill.trim_start_matches('/').to_owned());
        }
        let state = &record["state"];
        let status = &record["last_status"];
        let name = string(&record["name"]).unwrap_or(id.clone());
        let kind = &record["schedule"]["kind"];
        let is_endless =
            (kind == "cron" || kind == "interval") && record["repeat"]["times"].is_null();
        let pause_reason = string(&record["paused_reason"]);
        let was_paused_by_hermes = pause_reason
            .as_ref()
            .is_some_and(|reason| reason.starts_with("Auto-paused"));
        Self {
            is_named_by_prompt: string(&record["prompt"])
                .is_some_and(|prompt| prompt.starts_with(&name))
                || name.split(' ').count() > MOST_WORDS_IN_A_NAME,
            name,
            id,
            is_endless,
            was_stopped: is_endless && state == "completed" || was_paused_by_hermes,
            pause_reason,
            is_active: record["enabled"] != false && state != "paused" && state != "completed",
            script: string(&record["script"]),
            no_agent: record["no_agent"] == true,
            schedule: string(&record["schedule"]["expr"]),
            deliver: string(&record["deliver"]),
            origin_platform: string(&record["origin"]["platform"]),
            skills,
            toolsets: strings(&record[LIST_KEY]),
            list_json: record[LIST_KEY].to_string(),
            next_run: record["next_run_at"].as_str().and_then(parse_time),
            last_run: record["last_run_at"].as_str().and_then(parse_time),
            // Hermes sets the state when it cannot work out the next run.
            has_failed: status == "error" || status == "blocked_config" || state == "error",
            last_error: string(&record["last_error"]),
            delivery_error: string(&record["last_delivery_error"]),
            had_nothing_to_deliver: false,
        }
    }

    /// `None` when the job takes the `cron` platform's. Later releases take an empty one for no tools, and
    /// earlier ones for no list.
    pub fn own_list(&self) -> Option<&Vec<String>> {
        (self.list_json == "[]" || !self.toolsets.is_empty()).then_some(&self.toolsets)
    }

    /// `None` for a job that is measured as the `cron` platform.
    pub fn shape(&self) -> Option<JobShape> {
        let targets = self.deliver.as_deref().unwrap_or("");
        let destination = match targets.split([',', ':']).next().map(str::trim) {
            Some("origin") => self.origin_platform.as_deref().unwrap_or(""),
            Some("local") | None => "",
            Some(platform) => platform,
        };
        Some(JobShape {
            list: self.own_list()?.clone(),
            destination: destination.to_owned(),
        })
    }

    /// Without the folders by which the job may name them.
    pub fn skill_names(&self) -> impl Iterator<Item = &str> {
        self.skills
            .iter()
            .filter_map(|path| path.rsplit('/').next())
    }

    /// Why the last message did not arrive, if there was one.
    pub fn undelivered(&self) -> Option<&str> {
        if self.had_nothing_to_deliver {
            None
        } else {
            self.delivery_error.as_deref()
        }
    }
}

/// The strings of a field that may hold one or a list.
fn strings(value: &Value) -> Vec<String> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut texts = Vec::new();
    for text in items.iter().filter_map(Value::as_str).map(str::trim) {
        if !text.is_empty() {
            texts.push(text.to_owned());
        }
    }
    texts
}

fn string(value: &Value) -> Option<String> {
    strings(value).pop()
}

/// By the record that Hermes keeps of each run. One that cannot be read excuses no failed delivery.
fn last_run_was_silent(home: &Home, job: &Job) -> bool {
    let records = files::children(&home.join("cron/output").join(&job.id)).unwrap_or_default();
    let Some(last) = records.last() else {
        return false;
    };
    files::text(last).is_ok_and(|record| record.contains("**Status:** silent"))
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
    let escapes = Regex::new(r"(?i)\\ud[89ab]..\\ud[c-f]..|(?<half>\\ud[89a-f]..)|\\.")
        .expect("a valid pattern");
    let mended = tokens.replace_all(text, |token: &Captures| {
        if token[0].starts_with('"') {
            escapes
                .replace_all(&token[0], without_half_emoji)
                .replace(char::is_control, " ")
        } else {
            "null".to_owned()
        }
    });
    mended.into_owned()
}

fn without_half_emoji(escape: &Captures) -> String {
    if escape.name("half").is_some() {
        "?".to_owned()
    } else {
        escape[0].to_owned()
    }
}

pub fn jobs(home: &Home) -> Result<Vec<Job>> {
    let mut jobs = read_jobs(&home.join(JOBS_FILE))?;
    for job in &mut jobs {
        job.had_nothing_to_deliver = job.delivery_error.is_some() && last_run_was_silent(home, job);
    }
    Ok(jobs)
}

pub fn read_jobs(path: &std::path::Path) -> Result<Vec<Job>> {
    let Some(bytes) = files::read(path, files::DATA_LIMIT)? else {
        return Ok(Vec::new());
    };
    let Ok(text) = std::str::from_utf8(&bytes) else {
        bail!(Unloadable(format!("{}: {}", shown(path), t!("not-utf8"))));
    };
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let document: Value = match serde_json::from_str(text) {
        Ok(document) => document,
        Err(error) => match serde_json::from_str(&as_python_reads_it(text)) {
            Ok(document) => document,
            Err(_) => bail!(Unloadable(files::bad_json(path, &error).to_string())),
        },
    };
    let records = if document.is_object() {
        &document["jobs"]
    } else {
        &document
    };
    Ok(match records {
        Value::Array(records) => records.iter().map(Job::from_record).collect(),
        Value::Null => Vec::new(),
        _ => bail!(t!("bad-json", path = shown(path), line = 1, column = 1)),
    })
}

/// When the scheduler last looked at its jobs. Without this sign, each late job is judged alone.
pub fn last_tick(home: &Home) -> Option<Time> {
    let text = files::text(&home.join("cron/ticker_heartbeat")).ok()?;
    text.trim().parse().ok().map(from_seconds)
}
