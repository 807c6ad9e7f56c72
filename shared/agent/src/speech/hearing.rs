//! A voice note becomes text, through ffmpeg and whisper-cli.

use super::loudness::{self, SAMPLE_RATE};
use crate::console::Console;
use crate::home::AgentHome;
use crate::local::{Engine, Kind, cpu};
use crate::process;
use anyhow::{Context, Result, bail, ensure};
use lean_home::files;
use lean_text::{path as shown, t};
use std::ffi::OsString;
use std::path::Path;
use tokio::process::Command;

const MAX_MINUTES: usize = 30;
/// A playlist would have ffmpeg read other files.
const FORMATS: &str = "aac,aiff,amr,caf,flac,matroska,mov,mp3,ogg,wav";
/// Whisper writes Chinese in the script of what it has seen before, and else often in traditional
/// characters.
const PROMPT: &str = "你好，这里说的是简体中文。";
/// Shortens each silence to a second. For a long one, Whisper repeats its prompt or makes words up.
const SHORTEN_SILENCES: &str = "silenceremove=start_periods=1:start_threshold=-60dB:start_silence=0.5\
    :stop_periods=-1:stop_threshold=-60dB:stop_duration=1";
const SAMPLE_BYTES: usize = 2;

/// What is said in the file. Fails if that is nothing.
pub(crate) async fn hear(home: &AgentHome, note: &Path, console: &Console) -> Result<String> {
    let Some(model) = Kind::Whisper.configured_file(home) else {
        bail!(t!("no-whisper-model"));
    };
    Kind::Whisper.check(&model)?;
    let mut whisper = whisper(home, &model)?;
    files::open_named(note)?;

    let scratch = tempfile::tempdir()?;
    let whole = scratch.path().join("whole.wav");
    let wav = scratch.path().join("note.wav");
    // whisper-cli cannot read opus or m4a, and exits 0 all the same.
    let mut input = OsString::from("file:");
    input.push(note);
    let mut ffmpeg = ffmpeg(home)?;
    ffmpeg
        .args(["-t", &(MAX_MINUTES * 60 + 1).to_string()])
        .args([
            "-protocol_whitelist",
            "file",
            "-format_whitelist",
            FORMATS,
            "-i",
        ])
        .arg(input);
    add_output(&mut ffmpeg, &whole);
    add_output(ffmpeg.args(["-af", SHORTEN_SILENCES]), &wav);
    let conversion = process::output(&mut ffmpeg).await;
    conversion.with_context(|| t!("not-a-voice-note", path = shown(note)))?;

    let sound = std::fs::read(&whole)?;
    let seconds = sound.len() / SAMPLE_BYTES / SAMPLE_RATE;
    ensure!(
        seconds <= MAX_MINUTES * 60,
        t!("note-too-long", minutes = MAX_MINUTES)
    );
    // Whisper makes words up for silence.
    ensure!(
        loudness::may_hold_speech(&sound),
        t!("heard-nothing", path = shown(note))
    );

    let language = home
        .settings
        .at(&["speech", "language"])
        .str()
        .unwrap_or("auto");
    whisper.args(["--language", language]);
    if matches!(language, "auto" | "zh") {
        whisper.args(["--prompt", PROMPT]);
    }
    let output = process::output(whisper.arg("--file").arg(&wav)).await?;
    // It exits 0 on a bad argument, too.
    if let Some(error) = output
        .stderr
        .lines()
        .find(|line| line.starts_with("error:"))
    {
        bail!("whisper-cli: {error}");
    }
    if let Some(warning) = cpu::warning(home, Engine::Whisper, &output.stderr) {
        console.note(&warning);
    }
    let text = words_in(&output.stdout.replace(PROMPT, ""));
    ensure!(
        text.contains(char::is_alphanumeric),
        t!("heard-nothing", path = shown(note))
    );
    Ok(text)
}

/// Runs both programs with the model, on a sound too short to be worked on.
pub(crate) async fn test(home: &AgentHome, model: &Path, console: &Console) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let wav = scratch.path().join("test.wav");
    let mut ffmpeg = ffmpeg(home)?;
    ffmpeg.args(["-f", "lavfi", "-i", "anullsrc", "-t", "0.01"]);
    add_output(&mut ffmpeg, &wav);
    process::output(&mut ffmpeg).await?;

    let output = process::output(whisper(home, model)?.arg("--file").arg(wav)).await?;
    if let Some(warning) = cpu::warning(home, Engine::Whisper, &output.stderr) {
        console.note(&warning);
    }
    Ok(())
}

fn whisper(home: &AgentHome, model: &Path) -> Result<Command> {
    let mut command = Engine::Whisper.command(home)?;
    command.arg("--no-timestamps").arg("--model").arg(model);
    Ok(command)
}

fn ffmpeg(home: &AgentHome) -> Result<Command> {
    let mut command = Engine::Ffmpeg.command(home)?;
    command.args(["-nostdin", "-loglevel", "error"]);
    Ok(command)
}

/// In the form that Whisper takes, with nothing but a short header before the samples.
fn add_output(ffmpeg: &mut Command, wav: &Path) {
    ffmpeg
        .args(["-vn", "-ac", "1", "-ar", &SAMPLE_RATE.to_string()])
        .args(["-map_metadata", "-1", "-bitexact"])
        .arg(wav);
}

/// Leaves out what Whisper says of other sounds, such as `[BLANK_AUDIO]` and `(wind)`.
fn words_in(transcript: &str) -> String {
    let remark = regex::Regex::new(r"\[[^\]]*\]|\([^)]*\)|（[^）]*）|\*[^*]*\*|♪");
    let text = remark
        .expect("a valid pattern")
        .replace_all(transcript, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remarks_on_other_sounds_are_no_words() {
        assert_eq!(
            words_in("\n (crickets chirping) [BLANK_AUDIO]\n（音乐）"),
            ""
        );
        assert_eq!(
            words_in(" Hello [MUSIC] there.\n 你好"),
            "Hello there. 你好"
        );
    }
}
