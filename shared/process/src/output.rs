//! What a program prints, within limits.

use crate::Group;
use anyhow::{Result, bail, ensure};
use lean_text::t;
use std::io::{self, Read, Seek, Write};
use std::process::Command;
use std::time::Duration;

pub const MAX_OUTPUT_BYTES: u64 = 64 << 20;

/// Runs a command to its end, and gives what it printed. If it fails, its last line is the error.
pub fn run(command: &mut Command, input: &str, limit: Duration) -> Result<String> {
    // Unlike a pipe, a file never fills up, so no thread has to serve it.
    let mut input_file = tempfile::tempfile()?;
    input_file.write_all(input.as_bytes())?;
    input_file.rewind()?;
    let mut output_file = tempfile::tempfile()?;
    command
        .stdin(input_file)
        .stdout(output_file.try_clone()?)
        .stderr(output_file.try_clone()?);

    let mut group = Group::spawn(command)?;
    let program = lean_text::path(command.get_program());
    if !group.ends_within(limit) {
        bail!(t!("program-timeout", program, seconds = limit.as_secs()));
    }

    output_file.rewind()?;
    let output = String::from_utf8_lossy(&read_limited(output_file)?).into_owned();
    let status = group.0.wait()?;
    ensure!(status.success(), "{program}: {}", last_line(&output));
    Ok(output)
}

pub fn last_line(text: &str) -> &str {
    text.trim_end().lines().last().unwrap_or("")
}

pub fn read_limited(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
