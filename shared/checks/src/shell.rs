//! Spells commands so that they work as typed.

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Shell {
    /// Where the tools are, when PATH cannot be trusted to have them.
    pub bin_dir: Option<PathBuf>,
    /// The flags that point at the same home, state and agent as this run.
    pub flags: Vec<String>,
    /// What ends every command: `-- COMMAND...` of a capture.
    pub tail: Vec<String>,
}

impl Shell {
    /// Names come from logs, skills and servers, so each word is quoted.
    pub fn command(&self, tool: &str, arguments: &[&str]) -> String {
        let program = self.bin_dir.as_ref().map_or_else(|| tool.to_owned(), |dir| lean_text::path(dir.join(tool)));
        let rest = self.flags.iter().chain(&self.tail).map(String::as_str);
        Self::join([program.as_str()].into_iter().chain(arguments.iter().copied()).chain(rest))
    }

    pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
        let quote = |word: &str| shlex::try_quote(&word.replace('\0', "")).map(String::from).unwrap_or_default();
        words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
    }
}
