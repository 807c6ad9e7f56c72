//! What the model did in a job's latest runs.

use crate::sessions::{Sessions, Starter};
use crate::usage::calls;
use crate::{Home, Time, database};
use anyhow::Result;
use rusqlite::Connection;
use std::collections::{BTreeMap, HashMap};

/// Enough to tell a share to within a few percent.
const MOST_RUNS: usize = 100;
const SILENCE_MARKERS: [&str; 4] = ["[SILENT]", "[静默]", "[沉默]", "【静默】"];
const SILENCE_WORDS: [&str; 5] = ["SILENT", "NO_REPLY", "NO REPLY", "静默", "沉默"];
const SCRIPT_RUNNERS: [&str; 2] = ["terminal", "execute_code"];

#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    /// The runs that were looked at. Each has a reply.
    pub runs: u64,
    /// Those that ended with nothing to deliver.
    pub silent: u64,
    /// The most that did nothing but run one and the same command.
    pub same_command: u64,
}

/// By the id of each job that has run since then.
pub fn habits(home: &Home, sessions: &Sessions, since: Time) -> Result<BTreeMap<String, Habits>> {
    let mut latest = BTreeMap::<&String, Vec<&str>>::new();
    for session in sessions.beginnings().rev() {
        if session.started < since.timestamp() as f64 {
            break;
        }
        if let Starter::Job(job) = &session.starter {
            let runs = latest.entry(job).or_default();
            if runs.len() < MOST_RUNS {
                runs.push(&session.id);
            }
        }
    }
    database::history(home, |connection| {
        let mut by_job = BTreeMap::new();
        for (&job, runs) in &latest {
            by_job.insert(job.clone(), habits_in(connection, runs)?);
        }
        Ok(by_job)
    })
}

fn habits_in(connection: &Connection, sessions: &[&str]) -> rusqlite::Result<Habits> {
    let mut habits = Habits::default();
    let mut runs_by_command = HashMap::<String, u64>::new();
    for session in sessions {
        let run = Run::read(connection, session)?;
        if run.replies == 0 {
            continue;
        }
        habits.runs += 1;
        habits.silent += u64::from(run.is_silent);
        if let Some(command) = run.only_command() {
            let runs = runs_by_command.entry(command.to_owned()).or_default();
            *runs += 1;
            habits.same_command = habits.same_command.max(*runs);
        }
    }
    Ok(habits)
}

#[derive(Default)]
struct Run {
    replies: u64,
    /// For each call, the arguments if it runs a script.
    calls: Vec<Option<String>>,
    is_silent: bool,
}

impl Run {
    fn read(connection: &Connection, session: &str) -> rusqlite::Result<Self> {
        let mut statement = connection.prepare_cached(
            "SELECT content, tool_calls FROM messages
             WHERE session_id = ?1 AND role = 'assistant' ORDER BY timestamp, id",
        )?;
        let mut rows = statement.query([session])?;
        let mut run = Self::default();
        while let Some(row) = rows.next()? {
            run.replies += 1;
            run.is_silent = is_silence(row.get_ref(0)?.as_str().unwrap_or(""));
            for call in calls::parse(row.get_ref(1)?.as_str().unwrap_or("")) {
                let function = call.into_function();
                let is_script = SCRIPT_RUNNERS.contains(&&*function.name);
                run.calls
                    .push(is_script.then(|| function.arguments_text().to_owned()));
            }
        }
        Ok(run)
    }

    /// One reply runs it, and one more reports on it.
    fn only_command(&self) -> Option<&str> {
        match &self.calls[..] {
            [Some(command)] if self.replies <= 2 => Some(command),
            _ => None,
        }
    }
}

/// A marker counts at the start of the answer, or as its first or last line.
fn is_silence(answer: &str) -> bool {
    let answer = answer.trim().to_uppercase();
    if SILENCE_MARKERS.iter().any(|mark| answer.starts_with(mark)) {
        return true;
    }
    let outer_lines = [answer.lines().next(), answer.lines().next_back()];
    for line in outer_lines.into_iter().flatten().map(str::trim) {
        if SILENCE_MARKERS.contains(&line) || SILENCE_WORDS.contains(&line) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::is_silence;

    #[test]
    fn silence_is_what_hermes_would_not_deliver() {
        for answer in [
            "[SILENT]",
            " [silent] all well",
            "Looked.\nNO_REPLY",
            "静默",
        ] {
            assert!(is_silence(answer), "{answer}");
        }
        for answer in ["", "Silent retry worked", "I say [SILENT] if all is well"] {
            assert!(!is_silence(answer), "{answer}");
        }
    }
}
