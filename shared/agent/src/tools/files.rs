//! `read_file`, `write_file` and `patch`.

use super::call::{Call, Patched};
use super::guard::Guard;
use super::reach;
use crate::definitions::toolset;
use anyhow::{Result, bail, ensure};
use lean_home::files;
use lean_store::Access;
use lean_text::{path as shown, t};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

pub(super) fn read(call: &mut Call) -> Result<String> {
    let path = readable_path(call, &Guard::for_reading(call.home))?;
    let Some((file, _)) = files::open(&path)? else {
        bail!(missing(&path));
    };
    let mut reader = BufReader::new(file);
    let first_line = call.arguments["offset"].as_u64().unwrap_or(1).max(1);
    for _ in 1..first_line {
        let skipped = reader.skip_until(b'\n')?;
        ensure!(skipped > 0, "The file is shorter than that");
    }

    let max_bytes = call.max_content_bytes();
    let mut bytes = Vec::new();
    reader.take(max_bytes as u64).read_to_end(&mut bytes)?;
    let text = files::decode(&bytes);
    ensure!(!text.contains('\0'), "This is not a text file");
    if bytes.len() < max_bytes {
        Ok(text.into_owned())
    } else {
        Ok(with_continuation(&text, first_line))
    }
}

/// Ends a part of a file after its last whole line, and says how to read on.
fn with_continuation(text: &str, first_line: u64) -> String {
    match text.rsplit_once('\n') {
        Some((whole_lines, _)) => {
            let next_line = first_line + whole_lines.split('\n').count() as u64;
            format!("{whole_lines}\n[continues at offset {next_line}]")
        }
        None => format!("{text}\n[line {first_line} is cut here; a command can read its rest]"),
    }
}

pub(super) fn write(call: &mut Call) -> Result<String> {
    let path = Guard::for_writing(call.home).admit(&given_path(call))?;
    let content = call.required("content")?;
    let action = if path.exists() {
        t!("wants-replace", path = shown(&path))
    } else {
        t!("wants-write", path = shown(&path))
    };
    call.approve(toolset::FILE, &format!("{action}\n{content}"))?;
    lean_store::replace(&path, content.as_bytes(), Access::Shared)?;
    Ok(format!("Wrote {} bytes", content.len()))
}

pub(super) fn patch(call: &mut Call) -> Result<String> {
    // A patch is a read too: whether `old_string` occurs tells of the content.
    let path = readable_path(call, &Guard::for_writing(call.home))?;
    let preview = read_patched(call, &path)?;
    let action = t!("wants-change", path = shown(&path));
    call.approve(toolset::FILE, &format!("{action}\n{}", preview.diff))?;

    // The user may have edited the file while deciding.
    let patched = read_patched(call, &path)?;
    lean_store::replace(&path, patched.text.as_bytes(), Access::Shared)?;
    Ok("Patched".to_owned())
}

fn read_patched(call: &Call, path: &Path) -> Result<Patched> {
    match files::exact_text(path)? {
        Some(text) => call.patch(&text),
        None => bail!(missing(path)),
    }
}

/// The argument `path`, once the guard and, if need be, the user have let it through.
fn readable_path(call: &mut Call, guard: &Guard) -> Result<PathBuf> {
    let path = guard.admit(&given_path(call))?;
    call.approve_reading(&path, reach::is_in_reach(call.home, &path))?;
    Ok(path)
}

/// The argument `path`, with `~/` expanded. Without one, the working folder.
pub(super) fn given_path(call: &Call) -> PathBuf {
    let Some(given) = call.optional("path") else {
        return PathBuf::from(".");
    };
    match given.strip_prefix("~/") {
        Some(rest) => std::env::home_dir().unwrap_or_default().join(rest),
        None => PathBuf::from(given),
    }
}

pub(super) fn missing(path: &Path) -> String {
    format!("{} does not exist", shown(path))
}
