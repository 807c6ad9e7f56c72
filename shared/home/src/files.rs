//! Bounded reads that tell absent from unreadable.

use anyhow::{Context, Result, anyhow, bail, ensure};
use lean_text::{disk_size, path as shown, t};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

const MIB: u64 = 1024 * 1024;
/// For files that people write: config.yaml, the policy, .env, SKILL.md.
pub const TEXT_LIMIT: u64 = 4 * MIB;
/// For files that programs write: jobs.json, baselines, history.
pub const DATA_LIMIT: u64 = 8 * MIB;
/// For request bodies, which may hold images.
pub const REQUEST_LIMIT: u64 = 32 * MIB;

/// The paths by which a shell hands over a pipe.
const DESCRIPTOR_PATHS: [&str; 3] = ["/dev/fd", "/dev/stdin", "/proc/self/fd"];

pub fn cannot_read(path: &Path) -> String {
    t!("cannot-read", path = shown(path))
}

fn no_such_file(path: &Path) -> String {
    t!("no-such-file", path = shown(path))
}

fn too_large(path: &Path, limit: u64) -> String {
    t!("too-large", path = shown(path), limit = disk_size(limit))
}

/// Turns "no such file" into `None`.
/// A link that leads nowhere is a fault, such as a volume that is not mounted.
pub fn if_present<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            refuse_dangling(path)?;
            Ok(None)
        }
        Err(error) if error.kind() == ErrorKind::NotADirectory => Ok(None),
        Err(error) => Err(error).context(cannot_read(path)),
    }
}

/// Fails if the path is missing only because a link on the way to it leads nowhere.
pub fn refuse_dangling(path: &Path) -> Result<()> {
    let nearest_entry = path
        .ancestors()
        .find(|step| step.symlink_metadata().is_ok());
    if let Some(link) = nearest_entry
        && !link.exists()
    {
        // The fault stands even if its target cannot be named.
        let target = link.read_link().unwrap_or_default();
        bail!(t!(
            "dangling-link",
            path = shown(link),
            target = shown(target)
        ));
    }
    Ok(())
}

/// Opens a regular file. A FIFO is refused instead of waited for.
pub fn open(path: &Path) -> Result<Option<(File, Metadata)>> {
    let opened = File::options()
        .read(true)
        .custom_flags(rustix::fs::OFlags::NONBLOCK.bits() as i32)
        .open(path);
    let Some(file) = if_present(opened, path)? else {
        return Ok(None);
    };
    let metadata = file.metadata().with_context(|| cannot_read(path))?;
    ensure!(metadata.is_file(), t!("not-a-file", path = shown(path)));
    Ok(Some((file, metadata)))
}

pub fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let Some((file, metadata)) = open(path)? else {
        return Ok(None);
    };
    ensure!(metadata.len() <= limit, too_large(path, limit));
    read_all(file.take(limit), metadata.len(), path).map(Some)
}

fn read_all(mut input: impl Read, expected_size: u64, path: &Path) -> Result<Vec<u8>> {
    // With a spare byte, the end is found without growing the buffer.
    let mut bytes = Vec::with_capacity(expected_size as usize + 1);
    input
        .read_to_end(&mut bytes)
        .with_context(|| cannot_read(path))?;
    Ok(bytes)
}

pub fn read_required(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read(path, limit)?.with_context(|| no_such_file(path))
}

/// Text in the encoding that its byte order mark names, else UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    text
}

/// An absent file reads as empty.
pub fn text(path: &Path) -> Result<String> {
    let bytes = read(path, TEXT_LIMIT)?.unwrap_or_default();
    Ok(decode(&bytes).into_owned())
}

/// For a file that is about to be edited, where no byte may be lost.
pub fn exact_text(path: &Path) -> Result<Option<String>> {
    let Some(bytes) = read(path, DATA_LIMIT)? else {
        return Ok(None);
    };
    match String::from_utf8(bytes) {
        Ok(text) => Ok(Some(text)),
        Err(_) => bail!("{}: {}", shown(path), t!("not-utf8")),
    }
}

pub fn json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(bytes) = read(path, DATA_LIMIT)? else {
        return Ok(None);
    };
    parse_json(&decode(&bytes), path).map(Some)
}

/// One of our own stored files. One from a later release must be neither misread nor overwritten.
pub fn versioned<T: DeserializeOwned>(path: &Path, known: u32) -> Result<Option<T>> {
    #[derive(serde::Deserialize)]
    struct Head {
        format: Option<u32>,
    }

    let Some(bytes) = read(path, DATA_LIMIT)? else {
        return Ok(None);
    };
    let text = decode(&bytes);
    let head: Head = parse_json(&text, path)?;
    if let Some(format) = head.format {
        ensure!(format <= known, t!("newer-format", path = shown(path)));
    }
    parse_json(&text, path).map(Some)
}

fn parse_json<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    serde_json::from_str(text).map_err(|error| bad_json(path, &error))
}

/// Leaves out serde's own message, which can quote a value.
pub fn bad_json(path: &Path, error: &serde_json::Error) -> anyhow::Error {
    anyhow!(t!(
        "bad-json",
        path = shown(path),
        line = error.line(),
        column = error.column()
    ))
}

/// Sorted and indented, to read well in a diff.
pub fn pretty_json(value: &impl serde::Serialize) -> Result<String> {
    let mut value = serde_json::to_value(value)?;
    value.sort_all_objects();
    Ok(serde_json::to_string_pretty(&value)? + "\n")
}

/// The entries of a folder, sorted. An absent folder is empty.
pub fn children(dir: &Path) -> Result<Vec<PathBuf>> {
    let Some(entries) = if_present(std::fs::read_dir(dir), dir)? else {
        return Ok(Vec::new());
    };
    let mut paths = Vec::new();
    for entry in entries {
        paths.push(entry.with_context(|| cannot_read(dir))?.path());
    }
    paths.sort();
    Ok(paths)
}

pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// `None` if the time is not known, for whatever reason.
pub fn modified(path: &Path) -> Option<crate::Time> {
    Some(path.metadata().ok()?.modified().ok()?.into())
}

pub fn hex(bytes: &[u8]) -> String {
    hex::encode(bytes)
}

pub fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The bytes and the number of the files at or below a path.
/// What vanishes meanwhile is not counted.
pub fn weigh(path: &Path) -> Result<(u64, u64)> {
    let mut bytes = 0;
    let mut count = 0;
    for entry in walkdir::WalkDir::new(path) {
        let metadata = entry.and_then(|entry| entry.metadata());
        if let Some(metadata) = if_present(metadata.map_err(bare_io_error), path)?
            && metadata.is_file()
        {
            bytes += metadata.len();
            count += 1;
        }
    }
    Ok((bytes, count))
}

/// Without walkdir's own wording, which names a path again.
fn bare_io_error(error: walkdir::Error) -> io::Error {
    match error.io_error() {
        Some(cause) => cause.kind().into(),
        None => ErrorKind::Other.into(),
    }
}

/// A file that the user named, which must exist, and its size.
///
/// `-` is standard input, and a shell's `<(…)` works too. Their size is given as 0.
pub fn open_named(path: &Path) -> Result<(File, u64)> {
    if path == Path::new("-") {
        let stdin = io::stdin().as_fd().try_clone_to_owned()?;
        return Ok((stdin.into(), 0));
    }
    if DESCRIPTOR_PATHS.iter().any(|start| path.starts_with(start)) {
        let pipe = File::open(path).with_context(|| cannot_read(path))?;
        return Ok((pipe, 0));
    }
    let Some((file, metadata)) = open(path)? else {
        bail!(no_such_file(path));
    };
    Ok((file, metadata.len()))
}

pub fn read_named(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, size) = open_named(path)?;
    ensure!(size <= limit, too_large(path, limit));
    // A pipe tells no size, so only a byte past the limit shows that it is too large.
    let bytes = read_all(file.take(limit + 1), size, path)?;
    ensure!(bytes.len() as u64 <= limit, too_large(path, limit));
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn the_byte_order_mark_names_the_encoding() {
        assert_eq!(decode(b"\xff\xfea\0\x57\x5b"), "a字");
        assert_eq!(decode(b"\xfe\xff\0a\x5b\x57"), "a字");
        assert_eq!(decode(b"\xef\xbb\xbfa"), "a");
        assert_eq!(decode(b"a\xff"), "a\u{fffd}");
    }
}
