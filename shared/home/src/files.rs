//! Bounded reads that tell absent from unreadable.

use anyhow::{Context, Result, bail, ensure};
use lean_text::{disk_size, path as shown, t};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

/// For files that people write: config.yaml, the policy, .env, SKILL.md.
pub const TEXT_LIMIT: u64 = 4 << 20;
/// For files that programs write: jobs.json, baselines, history.
pub const DATA_LIMIT: u64 = 8 << 20;
/// For request bodies, which may hold images.
pub const REQUEST_LIMIT: u64 = 32 << 20;

pub fn cannot_read(path: &Path) -> String {
    t!("cannot-read", path = shown(path))
}

/// Turns "no such file" into `None`. A link that leads nowhere is a fault, such as a volume that is not mounted.
pub fn if_present<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => refuse_dangling(path).map(|()| None),
        Err(error) if error.kind() == ErrorKind::NotADirectory => Ok(None),
        other => other.map(Some).with_context(|| cannot_read(path)),
    }
}

pub fn refuse_dangling(path: &Path) -> Result<()> {
    let nearest = path
        .ancestors()
        .find(|step| step.symlink_metadata().is_ok());
    if let Some(link) = nearest.filter(|link| !link.exists()) {
        bail!(t!(
            "dangling-link",
            path = shown(link),
            target = shown(link.read_link().unwrap_or_default())
        ));
    }
    Ok(())
}

/// Opens a regular file. A FIFO is refused instead of waited for.
pub fn open(path: &Path) -> Result<Option<(File, std::fs::Metadata)>> {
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
    ensure!(
        metadata.len() <= limit,
        t!("too-large", path = shown(path), limit = disk_size(limit))
    );
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(limit)
        .read_to_end(&mut bytes)
        .with_context(|| cannot_read(path))?;
    Ok(Some(bytes))
}

pub fn read_required(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read(path, limit)?.with_context(|| t!("no-such-file", path = shown(path)))
}

/// Text in the encoding that its byte order mark names, else UTF-8. encoding_rs would add 300 KB to each tool.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let wide = |text: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &text
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(unit)
                .collect::<Vec<_>>(),
        )
    };
    match bytes {
        [0xff, 0xfe, text @ ..] => wide(text, u16::from_le_bytes).into(),
        [0xfe, 0xff, text @ ..] => wide(text, u16::from_be_bytes).into(),
        [0xef, 0xbb, 0xbf, text @ ..] | text => String::from_utf8_lossy(text),
    }
}

/// An absent file reads as empty.
pub fn text(path: &Path) -> Result<String> {
    Ok(decode(&read(path, TEXT_LIMIT)?.unwrap_or_default()).into_owned())
}

pub fn json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let parse = |bytes: Vec<u8>| {
        serde_json::from_str(&decode(&bytes)).map_err(|error| bad_json(path, &error))
    };
    read(path, DATA_LIMIT)?.map(parse).transpose()
}

/// Leaves out serde's own message, which can quote a value.
pub fn bad_json(path: &Path, error: &serde_json::Error) -> anyhow::Error {
    anyhow::anyhow!(t!(
        "bad-json",
        path = shown(path),
        line = error.line(),
        column = error.column()
    ))
}

/// The entries of a folder, sorted. An absent folder is empty.
pub fn children(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = if_present(std::fs::read_dir(dir), dir)?
        .into_iter()
        .flatten();
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()
        .context(cannot_read(dir))?;
    paths.sort();
    Ok(paths)
}

pub fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn modified(path: &Path) -> Option<crate::Time> {
    Some(path.metadata().ok()?.modified().ok()?.into())
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn digest(bytes: &[u8]) -> String {
    hex(&<sha2::Sha256 as sha2::Digest>::digest(bytes))
}

/// For a file that is about to be edited, where no byte may be lost.
pub fn exact_text(path: &Path) -> Result<Option<String>> {
    let text = read(path, DATA_LIMIT)?.map(String::from_utf8).transpose();
    text.ok()
        .with_context(|| format!("{}: {}", shown(path), t!("not-utf8")))
}

/// Sorted and indented, to read well in a diff.
pub fn pretty_json(value: &impl serde::Serialize) -> Result<String> {
    let mut value = serde_json::to_value(value)?;
    value.sort_all_objects();
    Ok(serde_json::to_string_pretty(&value)? + "\n")
}

/// One of our own stored files. One from a later release must be neither misread nor overwritten.
pub fn versioned<T: serde::de::DeserializeOwned>(path: &Path, known: u32) -> Result<Option<T>> {
    #[derive(serde::Deserialize)]
    struct Head {
        format: Option<u32>,
    }
    ensure!(
        json::<Head>(path)?
            .and_then(|head| head.format)
            .is_none_or(|found| found <= known),
        t!("newer-format", path = shown(path))
    );
    json(path)
}

/// The bytes and the number of the files at or below a path. What vanishes meanwhile is not counted.
pub fn weigh(path: &Path) -> Result<(u64, u64)> {
    let (mut bytes, mut count) = (0, 0);
    for entry in walkdir::WalkDir::new(path) {
        let about = entry.and_then(|entry| entry.metadata()).map_err(|error| {
            io::Error::from(
                error
                    .io_error()
                    .map_or(ErrorKind::Other, |cause| cause.kind()),
            )
        });
        if let Some(about) = if_present(about, path)?.filter(|about| about.is_file()) {
            (bytes, count) = (bytes + about.len(), count + 1);
        }
    }
    Ok((bytes, count))
}

/// A file that the user named, which must exist. `-` is standard input, and a shell's `<(…)` works too.
pub fn open_named(path: &Path) -> Result<(File, u64)> {
    if path == Path::new("-") {
        return Ok((
            std::os::fd::AsFd::as_fd(&io::stdin())
                .try_clone_to_owned()?
                .into(),
            0,
        ));
    }
    if ["/dev/fd", "/dev/stdin", "/proc/self/fd"]
        .iter()
        .any(|start| path.starts_with(start))
    {
        return Ok((File::open(path).with_context(|| cannot_read(path))?, 0));
    }
    open(path)?
        .map(|(file, about)| (file, about.len()))
        .with_context(|| t!("no-such-file", path = shown(path)))
}

pub fn read_named(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, size) = open_named(path)?;
    let mut bytes = Vec::with_capacity(size.min(limit) as usize + 1);
    file.take(if size > limit { 0 } else { limit + 1 })
        .read_to_end(&mut bytes)
        .with_context(|| cannot_read(path))?;
    ensure!(
        size.max(bytes.len() as u64) <= limit,
        t!("too-large", path = shown(path), limit = disk_size(limit))
    );
    Ok(bytes)
}
