//! Spells commands so that they work as typed.

use std::cell::RefCell;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Shell {
    /// Where the tools are, when PATH cannot be trusted to have them.
    pub bin_dir: Option<PathBuf>,
    /// The flags that point at the same home, state and agent as this run.
    pub flags: Vec<String>,
    /// What ends every command: `-- COMMAND...` of a capture.
    pub tail: Vec<String>,
    /// Each command that was handed out, so that masking can leave it whole.
    pub spelled: RefCell<Vec<String>>,
}

impl Shell {
    /// Names come from logs, skills and servers, so each word is quoted. Those after `--` are no flags.
    pub fn command(&self, tool: &str, arguments: &[&str]) -> String {
        let program = self
            .bin_dir
            .as_ref()
            .map_or_else(|| tool.to_owned(), |dir| lean_text::path(dir.join(tool)));
        let (flags, names) = arguments.split_at(
            arguments
                .iter()
                .position(|word| *word == "--")
                .unwrap_or(arguments.len()),
        );
        let mut words = vec![program.as_str()];
        words.extend(flags);
        words.extend(self.flags.iter().map(String::as_str));
        words.extend(names);
        words.extend(self.tail.iter().map(String::as_str));
        self.hand_out(Self::join(words))
    }

    pub fn hand_out(&self, command: String) -> String {
        self.spelled.borrow_mut().push(command.clone());
        command
    }

    pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
        let quote = |word: &str| {
            shlex::try_quote(&word.replace('\0', ""))
                .map(String::from)
                .unwrap_or_default()
        };
        words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
    }
}
