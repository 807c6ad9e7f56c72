//! Asks a program one question, within limits, and leaves nothing of it running.

use anyhow::{Context, Result, anyhow, bail};
use lean_text::{path as shown, t};
use rustix::process::{Pid, Signal, kill_process_group};
use std::io::Seek;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

const ANSWER_LIMIT: u64 = 64 << 20;
/// For the probe's supervisor to end the MCP servers.
const CLEANUP_TIME: Duration = Duration::from_secs(3);

/// A child in a process group of its own, which ends when this is dropped.
pub(crate) struct Group(pub Child);

impl Group {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let child = command.process_group(0).spawn();
        Ok(Self(child.with_context(|| {
            t!("cannot-start", program = shown(command.get_program()))
        })?))
    }

    pub fn ends_within(&mut self, limit: Duration) -> bool {
        let start = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) {
            if start.elapsed() > limit {
                return false;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        true
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

/// Reads a stream to its end, and gives its last line that is not blank.
pub(crate) fn last_words(mut stream: impl Read + Send + 'static) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut tail, mut chunk) = (Vec::new(), [0; 8192]);
        while let Ok(read @ 1..) = stream.read(&mut chunk) {
            tail.drain(..tail.len().saturating_sub(2048));
            tail.extend(&chunk[..read]);
        }
        sender.send(
            String::from_utf8_lossy(&tail)
                .trim_end()
                .lines()
                .last()
                .unwrap_or("")
                .to_owned(),
        )
    });
    receiver
}

/// Sends `question` and returns all of stdout. Stdin stays open until then: its end tells the probe to clean up.
pub(crate) fn ask(command: &mut Command, question: Vec<u8>, limit: Duration) -> Result<Vec<u8>> {
    let mut group = Group::spawn(
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped()),
    )?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) = (
        group.0.stdin.take(),
        group.0.stdout.take(),
        group.0.stderr.take(),
    ) else {
        unreachable!("all three streams are piped");
    };
    let (keep_open, closing) = mpsc::channel::<()>();
    std::thread::spawn(move || stdin.write_all(&question).map(|()| closing.recv()));
    let complaint = last_words(stderr);
    let (sender, answer) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(
            stdout
                .take(ANSWER_LIMIT)
                .read_to_end(&mut bytes)
                .map(|_| bytes),
        )
    });
    let answer = answer.recv_timeout(limit);
    drop(keep_open);
    group.ends_within(CLEANUP_TIME);
    drop(group);
    match answer.map_err(|_| anyhow!(t!("agent-timeout", seconds = limit.as_secs())))?? {
        bytes if bytes.len() as u64 == ANSWER_LIMIT => bail!(t!("agent-flood")),
        bytes if bytes.is_empty() => {
            bail!(t!(
                "agent-silent",
                cause = complaint.recv_timeout(CLEANUP_TIME).unwrap_or_default()
            ))
        }
        bytes => Ok(bytes),
    }
}

/// Runs a command to its end, and gives what it printed. If it fails, its last line is the error.
pub fn run(command: &mut Command, input: &str, limit: Duration) -> Result<String> {
    let (mut given, mut printed) = (tempfile::tempfile()?, tempfile::tempfile()?);
    given
        .write_all(input.as_bytes())
        .and_then(|()| given.rewind())?;
    let mut group = Group::spawn(
        command
            .stdin(given)
            .stdout(printed.try_clone()?)
            .stderr(printed.try_clone()?),
    )?;
    let program = shown(command.get_program());
    anyhow::ensure!(
        group.ends_within(limit),
        t!(
            "program-timeout",
            program = &program,
            seconds = limit.as_secs()
        )
    );
    let mut bytes = Vec::new();
    printed
        .rewind()
        .and_then(|()| printed.take(ANSWER_LIMIT).read_to_end(&mut bytes))?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    anyhow::ensure!(
        group.0.wait()?.success(),
        "{program}: {}",
        text.trim_end().lines().last().unwrap_or("")
    );
    Ok(text)
}
