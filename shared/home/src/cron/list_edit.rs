//! Changes one job's `enabled_toolsets` in the text of jobs.json, and no other byte.

use anyhow::{Context, Result};
use lean_text::t;
use serde_json::value::RawValue;
use std::collections::HashMap;
use std::ops::Range;

pub const LIST_KEY: &str = "enabled_toolsets";

type Members<'a> = HashMap<String, &'a RawValue>;

/// Where one job's list stands in the text.
pub struct ListPlace<'a> {
    text: &'a str,
    /// Of the value. For a job without the key, the empty range behind its opening brace.
    span: Range<usize>,
}

impl<'a> ListPlace<'a> {
    /// `None` if there is no such job.
    pub fn find(text: &'a str, id: &str) -> Result<Option<Self>> {
        let json = text.trim_start_matches('\u{feff}');
        for record in records(json).with_context(|| t!("jobs-not-editable"))? {
            // Hermes passes over an entry that is no object.
            let Ok(members) = serde_json::from_str::<Members>(record.get()) else {
                continue;
            };
            let own_id = members.get("id").map(|raw| raw.get());
            if serde_json::from_str(own_id.unwrap_or("")).ok() != Some(id.to_owned()) {
                continue;
            }
            let span = match members.get(LIST_KEY) {
                Some(value) => span_in(text, value.get()),
                None => span_in(text, &record.get()[1..1]),
            };
            return Ok(Some(Self { text, span }));
        }
        Ok(None)
    }

    /// As it is spelled in the file.
    pub fn json(&self) -> &'a str {
        if self.span.is_empty() {
            "null"
        } else {
            &self.text[self.span.clone()]
        }
    }

    /// Hermes spells the whole file anew whenever a job runs, so only the value counts.
    pub fn holds(&self, json: &str) -> bool {
        let value = |json| serde_json::from_str::<serde_json::Value>(json).ok();
        value(self.json()) == value(json)
    }

    /// The whole text, with this JSON as the job's list.
    pub fn replaced(&self, json: &str) -> String {
        let mut text = self.text.to_owned();
        if self.span.is_empty() {
            text.insert_str(self.span.start, &format!("\"{LIST_KEY}\": {json}, "));
        } else {
            text.replace_range(self.span.clone(), json);
        }
        text
    }
}

/// The file is `{"jobs": [...]}`, or the bare list.
fn records(json: &str) -> Option<Vec<&RawValue>> {
    let list = match serde_json::from_str::<Members>(json) {
        Ok(document) => document.get("jobs")?.get(),
        Err(_) => json,
    };
    serde_json::from_str(list).ok()
}

/// `part` is a slice of `text`.
fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

#[cfg(test)]
mod tests {
    use super::ListPlace;

    fn edited(text: &str) -> String {
        let place = ListPlace::find(text, "b").unwrap().unwrap();
        assert!(place.holds("null"));
        place.replaced(r#"["file"]"#)
    }

    #[test]
    fn only_that_jobs_value_changes() {
        let text = "\u{feff}{\"jobs\": [7, {\"id\": \"a\", \"enabled_toolsets\": null},\r\n\
            {\"prompt\": \"\\ud83d 好\", \"enabled_toolsets\" : null, \"id\": \"b\", \"n\": 1.50}]}";
        assert_eq!(edited(text), text.replace(" : null", r#" : ["file"]"#));
    }

    #[test]
    fn a_missing_key_is_added() {
        assert_eq!(
            edited(r#"[{"id": "b"}]"#),
            r#"[{"enabled_toolsets": ["file"], "id": "b"}]"#
        );
    }

    #[test]
    fn a_missing_job_is_none_and_a_broken_file_an_error() {
        assert!(ListPlace::find("[]", "b").unwrap().is_none());
        assert!(ListPlace::find(r#"[{"id": "b""#, "b").is_err());
    }
}
