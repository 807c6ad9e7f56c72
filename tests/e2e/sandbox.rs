//! A home, a stand-in agent, and the binaries run against them.

use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const NOW: &str = "2027-03-01T12:00:00Z";
pub const AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/python-agent");
/// With `--agent none`, this line gives a config the dialects of Hermes 0.18 to 0.20.0.
pub const OF_0_19: &str = "_config_version: 33\n";
pub const TELEGRAM: &str = "TELEGRAM_BOT_TOKEN=1:a\n";

pub fn days_ago(days: f64) -> chrono::DateTime<chrono::Utc> {
    NOW.parse::<chrono::DateTime<chrono::Utc>>().unwrap()
        - chrono::TimeDelta::seconds((days * 86_400.0) as i64)
}

/// `LEAN_BIN` names another build to test, such as the release archive's.
pub fn bin_dir() -> PathBuf {
    let built = || Path::new(env!("CARGO_BIN_EXE_prompt-size")).with_file_name("");
    std::env::var_os("LEAN_BIN").map_or_else(built, PathBuf::from)
}

pub struct Sandbox {
    pub dir: tempfile::TempDir,
    /// Its path has a space and Chinese in it.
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
    pub fn command(&self, label: &str) -> &str {
        self.out
            .lines()
            .find_map(|line| line.trim().strip_prefix(label))
            .expect(&self.out)
            .trim()
    }
}

impl Sandbox {
    pub fn new(config: &str) -> Self {
        Self::within(tempfile::tempdir().unwrap(), config)
    }

    pub fn within(dir: tempfile::TempDir, config: &str) -> Self {
        let sandbox = Self {
            home: dir.path().canonicalize().unwrap().join("my 家"),
            dir,
        };
        let tools = json!({"read_file": ["file", 4000], "terminal": ["terminal", 4000], "mcp__docs__find": ["mcp-docs", 3000]});
        let agent = json!({"version": "1.0", "system": "Be brief. ".repeat(300), "tools": tools});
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
        let (name, time) = (format!("logs/{file}"), days_ago(days).format("%F %T,123"));
        let earlier = std::fs::read_to_string(self.home.join(&name)).unwrap_or_default();
        self.write(&name, format!("{earlier}{time} {record}\n"))
            .touch(&name)
    }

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

    /// One line for each time that the agent was asked, with the servers that it was told to start.
    pub fn probes(&self) -> Vec<String> {
        std::fs::read_to_string(self.dir.path().join("probes"))
            .unwrap_or_default()
            .lines()
            .map(String::from)
            .collect()
    }

    pub fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        let path = format!("{}:{}", bin_dir().display(), std::env::var("PATH").unwrap());
        command
            .args(["-c", line])
            .current_dir(self.dir.path())
            .env_clear()
            .env("PATH", path)
            .env("TZ", "UTC");
        command
            .env("HOME", self.dir.path())
            .env("HERMES_HOME", &self.home)
            .env("HERMES_MANAGED_DIR", "etc");
        command
    }

    /// A command line at the fixed time, with the stand-in agent, unless it says otherwise.
    pub fn command(&self, line: &str) -> Command {
        let defaults = [("--agent", AGENT), ("--now", NOW)]
            .into_iter()
            .filter(|(flag, _)| !line.contains(flag));
        self.shell(
            &defaults.fold(format!("exec {line}"), |line, (flag, value)| {
                format!("{line} {flag} '{value}'")
            }),
        )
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
        let words = |item: &Value, keys: &[&str]| {
            keys.iter()
                .map(|key| item[key].as_str().unwrap())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let found = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| words(item, &["severity", "rule", "subject"]));
        found
            .chain(
                report["gaps"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|gap| format!("gap {}", words(gap, &["check"]))),
            )
            .collect()
    }

    #[track_caller]
    pub fn problems(&self, line: &str) -> Vec<String> {
        self.findings(line)
            .into_iter()
            .filter(|finding| !finding.starts_with("note"))
            .collect()
    }

    pub fn with_baseline(self) -> Self {
        self.run("weekly-checkup --update-baseline")
            .says("Saved the baseline");
        self
    }

    pub fn database(&self) -> rusqlite::Connection {
        let database = rusqlite::Connection::open(self.home.join("state.db")).unwrap();
        let schema = "PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, source, started_at, system_prompt, parent_session_id);
            CREATE TABLE IF NOT EXISTS messages
                (id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, tool_name, timestamp, active DEFAULT 1);";
        database.execute_batch(schema).unwrap();
        database
    }

    /// A conversation that called these tools.
    pub fn talk(&self, platform: &str, days: f64, calls: &[(&str, Value)]) -> &Self {
        let (database, time) = (self.database(), days_ago(days).timestamp() as f64);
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
            let call =
                json!([{"id": name, "function": {"name": name, "arguments": arguments.to_string()}}]).to_string();
            let sql = "INSERT INTO messages (session_id, role, tool_calls, timestamp) VALUES (?1, 'assistant', ?2, ?3)";
            database.execute(sql, (&id, call, time)).unwrap();
        }
        self
    }

    /// Every file below a folder of the home, with its bytes.
    pub fn tree(&self, folder: &str) -> std::collections::BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.home.join(folder))
            .into_iter()
            .flatten();
        let files = entries
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path);
        files
            .map(|path| (path.clone(), std::fs::read(path).unwrap()))
            .collect()
    }
}
