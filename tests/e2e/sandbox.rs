//! A home, a stand-in agent, and the binaries run against them.

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const NOW: &str = "2027-03-01T12:00:00Z";
pub const AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/python-agent");
/// With `--agent none`, this line gives a config the dialects of Hermes 0.18 to 0.20.0.
pub const OF_0_19: &str = "_config_version: 33\n";
pub const TELEGRAM: &str = "TELEGRAM_BOT_TOKEN=1:a\n";

pub fn days_ago(days: f64) -> DateTime<Utc> {
    let now: DateTime<Utc> = NOW.parse().unwrap();
    now - TimeDelta::seconds((days * 86_400.0) as i64)
}

/// `LEAN_BIN` names another build to test, such as the release archive's.
pub fn bin_dir() -> PathBuf {
    match std::env::var_os("LEAN_BIN") {
        Some(dir) => PathBuf::from(dir),
        None => Path::new(env!("CARGO_BIN_EXE_prompt-size")).with_file_name(""),
    }
}

pub struct Sandbox {
    /// HOME, and the working directory of each command.
    pub dir: tempfile::TempDir,
    /// HERMES_HOME. Its path has a space and Chinese in it.
    pub home: PathBuf,
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
}

impl Run {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stderr),
            "",
            "nothing goes to stderr"
        );
        Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
        }
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.out.contains(text),
            "expected {text:?} in:\n{}",
            self.out
        );
        self
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Self {
        assert!(
            !self.out.contains(text),
            "unexpected {text:?} in:\n{}",
            self.out
        );
        self
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.out);
        self
    }

    #[track_caller]
    pub fn is_silent(&self) {
        assert_eq!(self.exits(0).out, "");
    }

    /// The command after the first such label, such as `Fix:`.
    #[track_caller]
    pub fn command(&self, label: &str) -> &str {
        for line in self.out.lines() {
            if let Some(command) = line.trim().strip_prefix(label) {
                return command.trim();
            }
        }
        panic!("expected {label:?} in:\n{}", self.out);
    }
}

impl Sandbox {
    pub fn new(config: &str) -> Self {
        Self::within(tempfile::tempdir().unwrap(), config)
    }

    pub fn within(dir: tempfile::TempDir, config: &str) -> Self {
        let home = dir.path().canonicalize().unwrap().join("my 家");
        let sandbox = Self { dir, home };
        // Each tool has its toolset, and the length of its description.
        let agent = json!({
            "version": "1.0",
            "system": "Be brief. ".repeat(300),
            "tools": {
                "read_file": ["file", 4000],
                "terminal": ["terminal", 4000],
                "mcp__docs__find": ["mcp-docs", 3000],
            },
        });
        sandbox
            .write("config.yaml", config)
            .write("plugins/fake/agent.json", agent.to_string());
        sandbox
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.home.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn skill(&self, folder: &str, fields: &str, body: &str) -> &Self {
        let name = folder.rsplit('/').next().unwrap();
        self.write(
            &format!("{folder}/SKILL.md"),
            format!("---\nname: {name}\n{fields}\n---\n{body}\n"),
        )
    }

    /// Adds a record in Hermes's format to a log, which is then as fresh as the fixed time.
    pub fn log(&self, file: &str, days: f64, record: &str) -> &Self {
        let name = format!("logs/{file}");
        let time = days_ago(days).format("%F %T,123");
        let earlier = std::fs::read_to_string(self.home.join(&name)).unwrap_or_default();
        self.write(&name, format!("{earlier}{time} {record}\n"))
            .touch(&name)
    }

    /// Gives a file the fixed time.
    pub fn touch(&self, name: &str) -> &Self {
        std::fs::File::open(self.home.join(name))
            .unwrap()
            .set_modified(days_ago(0.0).into())
            .unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.home.join(name)).unwrap()
    }

    /// Changes what the stand-in agent sends.
    pub fn agent(&self, change: impl FnOnce(&mut Value)) -> &Self {
        let mut agent = serde_json::from_str(&self.read("plugins/fake/agent.json")).unwrap();
        change(&mut agent);
        self.write("plugins/fake/agent.json", agent.to_string())
    }

    /// Changes the length of a tool's description.
    pub fn resize_tool(&self, tool: &str, length: u64) -> &Self {
        self.agent(|agent| {
            let toolset = agent["tools"][tool][0].take();
            agent["tools"][tool] = json!([toolset, length]);
        })
    }

    /// One line for each time that the agent was asked, with the servers that it was told to start.
    pub fn probes(&self) -> Vec<String> {
        // The first probe creates the file.
        let text = std::fs::read_to_string(self.dir.path().join("probes")).unwrap_or_default();
        text.lines().map(String::from).collect()
    }

    /// A line for `sh`, as it stands, in a scrubbed environment.
    pub fn shell(&self, line: &str) -> Command {
        let path = format!("{}:{}", bin_dir().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command
            .args(["-c", line])
            .current_dir(self.dir.path())
            .env_clear()
            .env("PATH", path)
            .env("TZ", "UTC")
            .env("HOME", self.dir.path())
            .env("HERMES_HOME", &self.home)
            .env("HERMES_MANAGED_DIR", "etc");
        command
    }

    /// A command line at the fixed time, with the stand-in agent, unless it says otherwise.
    pub fn command(&self, line: &str) -> Command {
        let mut full_line = format!("exec {line}");
        if !line.contains("--agent") {
            full_line += &format!(" --agent '{AGENT}'");
        }
        if !line.contains("--now") {
            full_line += &format!(" --now '{NOW}'");
        }
        self.shell(&full_line)
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).out).unwrap()
    }

    /// `severity rule subject` of each finding, and `gap check` of each gap.
    #[track_caller]
    pub fn findings(&self, line: &str) -> Vec<String> {
        let report = self.json(line);
        let mut lines = Vec::new();
        for finding in report["findings"].as_array().unwrap() {
            let severity = finding["severity"].as_str().unwrap();
            let rule = finding["rule"].as_str().unwrap();
            let subject = finding["subject"].as_str().unwrap();
            lines.push(format!("{severity} {rule} {subject}"));
        }
        for gap in report["gaps"].as_array().unwrap() {
            let check = gap["check"].as_str().unwrap();
            lines.push(format!("gap {check}"));
        }
        lines
    }

    /// As `findings`, without the notes.
    #[track_caller]
    pub fn problems(&self, line: &str) -> Vec<String> {
        let mut findings = self.findings(line);
        findings.retain(|finding| !finding.starts_with("note"));
        findings
    }

    pub fn with_baseline(self) -> Self {
        self.run("weekly-checkup --update-baseline")
            .says("Saved the baseline");
        self
    }

    /// Opens state.db, and creates its tables where they are missing.
    pub fn database(&self) -> rusqlite::Connection {
        let database = rusqlite::Connection::open(self.home.join("state.db")).unwrap();
        let schema = "
            PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS sessions (
                id TEXT PRIMARY KEY, source, started_at, system_prompt, parent_session_id
            );
            CREATE TABLE IF NOT EXISTS messages (
                id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, tool_name,
                timestamp, active DEFAULT 1
            );";
        database.execute_batch(schema).unwrap();
        database
    }

    /// A conversation that called these tools, each with its arguments.
    pub fn talk(&self, platform: &str, days: f64, calls: &[(&str, Value)]) -> &Self {
        let database = self.database();
        let time = days_ago(days).timestamp() as f64;
        let id: String = database
            .query_row("SELECT 's' || count(*) FROM sessions", [], |row| row.get(0))
            .unwrap();
        database
            .execute(
                "INSERT INTO sessions VALUES (?1, ?2, ?3, NULL, NULL)",
                (&id, platform, time),
            )
            .unwrap();
        for (name, arguments) in calls {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            let call = json!([{"id": name, "function": function}]).to_string();
            let sql = "INSERT INTO messages (session_id, role, tool_calls, timestamp)
                VALUES (?1, 'assistant', ?2, ?3)";
            database.execute(sql, (&id, call, time)).unwrap();
        }
        self
    }

    /// Every file below a folder of the home, with its bytes.
    pub fn tree(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in walkdir::WalkDir::new(self.home.join(folder)) {
            // A folder that does not exist has no files.
            let Ok(entry) = entry else {
                continue;
            };
            if entry.file_type().is_file() {
                let bytes = std::fs::read(entry.path()).unwrap();
                files.insert(entry.into_path(), bytes);
            }
        }
        files
    }
}
