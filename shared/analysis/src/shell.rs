//! Spells commands so that they work as typed.

use lean_text::path as shown;
use std::cell::RefCell;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    WeeklyCheckup,
    PromptSize,
    ToolsetsSync,
    SkillAudit,
    LogInspect,
}

impl Tool {
    pub const ALL: [Self; 5] = [
        Self::WeeklyCheckup,
        Self::PromptSize,
        Self::ToolsetsSync,
        Self::SkillAudit,
        Self::LogInspect,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::WeeklyCheckup => "weekly-checkup",
            Self::PromptSize => "prompt-size",
            Self::ToolsetsSync => "toolsets-sync",
            Self::SkillAudit => "skill-audit",
            Self::LogInspect => "log-inspect",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Shell {
    /// Where the tools are, when PATH cannot be trusted to have them.
    pub bin_dir: Option<PathBuf>,
    /// The flags that point at the same home, state and agent as this run.
    pub flags: Vec<String>,
    /// What ends every command: `-- COMMAND...` of a capture.
    pub tail: Vec<String>,
    /// Each command that was spelled, so that masking can leave it whole.
    spelled: RefCell<Vec<String>>,
}

impl Shell {
    pub fn add_flag(&mut self, flag: &str, value: String) {
        self.flags.extend([flag.to_owned(), value]);
    }

    /// Names come from logs, skills and servers, so each word is quoted. Those after `--` are no
    /// flags.
    pub fn command(&self, tool: Tool, arguments: &[&str]) -> String {
        let program = match &self.bin_dir {
            Some(dir) => shown(dir.join(tool.name())),
            None => tool.name().to_owned(),
        };
        let end_of_flags = arguments
            .iter()
            .position(|word| *word == "--")
            .unwrap_or(arguments.len());
        let mut words = vec![program.as_str()];
        words.extend(&arguments[..end_of_flags]);
        words.extend(self.flags.iter().map(String::as_str));
        words.extend(&arguments[end_of_flags..]);
        words.extend(self.tail.iter().map(String::as_str));
        self.note(Self::join(words))
    }

    /// A command of Hermes's own. `launcher` has the words that start it, where they are known.
    pub fn hermes_command(
        &self,
        home: &Path,
        launcher: Option<&[String]>,
        arguments: &[&str],
    ) -> String {
        let is_plain = self.bin_dir.is_none() && self.flags.is_empty();
        let mut words = match launcher {
            Some(launcher) if !is_plain => launcher.iter().map(String::as_str).collect(),
            _ => vec!["hermes"],
        };
        words.extend(arguments);
        let mut command = Self::join(words);
        if self.flags.iter().any(|flag| flag == "--home") {
            command = format!("HERMES_HOME={} {command}", quote(&shown(home)));
        }
        self.note(command)
    }

    /// A command of any other program.
    pub fn other_command<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> String {
        self.note(Self::join(words))
    }

    fn note(&self, command: String) -> String {
        self.spelled.borrow_mut().push(command.clone());
        command
    }

    pub fn take_spelled(&self) -> Vec<String> {
        self.spelled.take()
    }

    pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
        words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
    }
}

fn quote(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', ""))
        .expect("only a NUL cannot be quoted")
        .into_owned()
}
