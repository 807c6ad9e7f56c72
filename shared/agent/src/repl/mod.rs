//! `lean-agent chat`: hands the user's messages to a conversation.

mod input;
mod line;

use crate::console::{self, ALLOW_ALL, Console, Typed};
use crate::conversation::{Conversation, Start};
use crate::definitions::Definition;
use crate::history;
use crate::home::AgentHome;
use crate::routing::TO_CLOUD;
use crate::skills::tidy;
use crate::speech::Voice;
use anyhow::{Result, bail, ensure};
use lean_text::{path as shown, t};
use line::Line;
use std::path::Path;

const LISTED_CONVERSATIONS: u32 = 20;

pub struct ChatOptions<'a> {
    pub start: Start<'a>,
    /// `-` reads it from standard input.
    pub query: Option<&'a str>,
    pub model: Option<&'a str>,
    /// A voice note.
    pub audio: Option<&'a Path>,
    /// Where each answer goes as a WAV.
    pub speak: Option<&'a Path>,
}

struct Chat<'a> {
    home: &'a AgentHome,
    options: &'a ChatOptions<'a>,
    console: &'a mut Console,
    conversation: Conversation<'a>,
    voice: Option<Voice<'a>>,
}

/// With a query or a voice note, answers that alone. Otherwise each line of input is a message.
pub async fn run(home: &AgentHome, options: &ChatOptions<'_>, console: &mut Console) -> Result<()> {
    for name in console.allowed() {
        ensure!(can_be_allowed(home, name), t!("cannot-allow", name));
    }
    // What would keep the answer from being spoken is found before a model is paid for it.
    let mut voice = None;
    if let Some(target) = options.speak {
        let has_folder = std::path::absolute(target)?
            .parent()
            .is_some_and(Path::is_dir);
        ensure!(
            has_folder && !target.is_dir(),
            t!("cannot-write", path = shown(target))
        );
        voice = Some(Voice::configured(home)?);
    }
    let conversation = Conversation::open(home, options.start, options.model, console)?;
    let mut chat = Chat {
        home,
        options,
        console,
        conversation,
        voice,
    };

    if options.query.is_some() || options.audio.is_some() {
        let message = input::message(home, options.query, options.audio, chat.console).await?;
        match Line::parse(&message) {
            // What a script sends is no slip of the pen.
            Line::Unknown(_) => chat.answer(&message).await?,
            line => chat.act_on(line).await?,
        }
    } else {
        chat.answer_each_line().await?;
    }
    // The answer has been given, and stands whatever is wrong with the skills' records.
    if let Ok(Some(reminder)) = tidy::reminder(home) {
        chat.console.note(&reminder);
    }
    Ok(())
}

fn can_be_allowed(home: &AgentHome, name: &str) -> bool {
    [ALLOW_ALL, TO_CLOUD].contains(&name)
        || Definition::configurable().any(|tool| tool.toolset == name)
        || home.settings.server(name).is_some()
}

impl Chat<'_> {
    async fn answer_each_line(&mut self) -> Result<()> {
        let is_attended = console::is_attended();
        let prompt = if is_attended { "> " } else { "" };
        loop {
            let text = match self.console.read(prompt)? {
                Typed::Line(text) => text,
                Typed::Interrupt => continue,
                Typed::End => break,
            };
            let line = Line::parse(&text);
            if line == Line::Quit {
                break;
            }
            if let Err(error) = self.act_on(line).await {
                // A person can react to a failure. A script would go on as if it had an answer.
                if !is_attended {
                    return Err(error);
                }
                self.console.note(&self.home.mask(&format!("{error:#}")));
            }
        }
        self.tell_how_to_resume();
        Ok(())
    }

    async fn act_on(&mut self, line: Line<'_>) -> Result<()> {
        match line {
            Line::Message(text) => self.answer(text).await?,
            Line::Blank | Line::Quit => {}
            Line::Help => self.console.note(&t!("agent-chat-help")),
            Line::New => {
                self.tell_how_to_resume();

                self.conversation =
                    Conversation::open(self.home, Start::New, self.options.model, self.console)?;
                self.console.forget_grants();
                self.console.note(&t!("new-conversation"));
            }
            Line::Sessions => {
                let lines = history::conversations(self.home, LISTED_CONVERSATIONS)?;
                self.console.note(&lines.join("\n"));
            }
            Line::Model(wish) => {
                if let Some(wish) = wish {
                    self.conversation.choose_model(wish)?;
                }
                self.console.note(&self.conversation.describe_model()?);
            }
            Line::Unknown(command) => bail!(t!("unknown-chat-command", command)),
        }
        Ok(())
    }

    async fn answer(&mut self, text: &str) -> Result<()> {
        let answer = self.conversation.turn(text, self.console).await?;
        if let (Some(voice), Some(target)) = (&self.voice, self.options.speak) {
            voice.speak(&answer, target).await?;
        }
        Ok(())
    }

    fn tell_how_to_resume(&self) {
        if let Some(id) = self.conversation.id() {
            self.console.note(&t!("resume-with", id));
        }
    }
}
