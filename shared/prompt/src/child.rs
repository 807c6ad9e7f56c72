//! Asks a program one question, within limits, and leaves nothing of it running.

use anyhow::{Result, bail};
use lean_process::{MAX_OUTPUT_BYTES, last_line, read_limited};
use lean_text::t;
use std::io::{Read, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

pub(crate) use lean_process::Group;

/// For the probe's supervisor to end the MCP servers.
const CLEANUP_TIME: Duration = Duration::from_secs(3);
const CHUNK_BYTES: usize = 8192;
/// How much is kept of earlier chunks, since the last line may have begun in one of them.
const TAIL_BYTES: usize = 2048;

/// Sends `question` and returns all of stdout.
///
/// Stdin stays open until then: its end tells the probe to clean up.
pub(crate) fn ask(command: &mut Command, question: Vec<u8>, limit: Duration) -> Result<Vec<u8>> {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut group = Group::spawn(command)?;
    let stdin = group.0.stdin.take().expect("stdin is piped");
    let stdout = group.0.stdout.take().expect("stdout is piped");
    let stderr = group.0.stderr.take().expect("stderr is piped");

    let open_stdin = write_and_hold_open(stdin, question);
    let complaint = last_words(stderr);
    let answer = in_background(move || read_limited(stdout)).recv_timeout(limit);

    drop(open_stdin);
    group.ends_within(CLEANUP_TIME);
    drop(group);

    let Ok(answer) = answer else {
        bail!(t!("agent-timeout", seconds = limit.as_secs()));
    };
    let answer = answer?;
    if answer.len() as u64 == MAX_OUTPUT_BYTES {
        bail!(t!("agent-flood"));
    }
    if answer.is_empty() {
        // The silence is the error. What stderr says only explains it.
        let cause = complaint.recv_timeout(CLEANUP_TIME).unwrap_or_default();
        bail!(t!("agent-silent", cause));
    }
    Ok(answer)
}

/// Reads a stream to its end, and gives its last line that is not blank.
pub(crate) fn last_words(mut stream: impl Read + Send + 'static) -> Receiver<String> {
    in_background(move || {
        let mut tail = Vec::new();
        let mut chunk = [0; CHUNK_BYTES];
        while let Ok(count) = stream.read(&mut chunk)
            && count > 0
        {
            let excess = tail.len().saturating_sub(TAIL_BYTES);
            tail.drain(..excess);
            tail.extend(&chunk[..count]);
        }
        last_line(&String::from_utf8_lossy(&tail)).to_owned()
    })
}

/// Writes on a thread, since the child may never read. Dropping the result closes `stdin`.
fn write_and_hold_open(mut stdin: ChildStdin, bytes: Vec<u8>) -> Sender<()> {
    let (handle, handle_dropped) = mpsc::channel();
    thread::spawn(move || {
        if stdin.write_all(&bytes).is_ok() {
            let _ = handle_dropped.recv();
        }
    });
    handle
}

/// Does `work` on a thread. Unlike a join handle, the receiver can wait with a time limit.
fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        // The caller may have stopped waiting.
        let _ = sender.send(work());
    });
    receiver
}
