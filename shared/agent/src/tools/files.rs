//! The `file` toolset.

use super::Call;
use super::guard::Guard;
use super::reach::Reach;
use anyhow::{Context, Result, ensure};
use lean_home::files;
use lean_store::Access;
use lean_text::{path as shown, t};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const SEARCH_TIME: Duration = Duration::from_secs(10);

fn path(call: &Call, guard: &Guard) -> Result<PathBuf> {
    let given = call.optional("path").unwrap_or_else(|| ".".to_owned());
    guard.admit(&given.strip_prefix("~/").map_or_else(
        || PathBuf::from(&given),
        |rest| std::env::home_dir().unwrap_or_default().join(rest),
    ))
}

fn missing(path: &Path) -> String {
    format!("{} does not exist", shown(path))
}

pub(super) fn read(call: &mut Call) -> Result<String> {
    let path = path(call, &Guard::reading(call.home))?;
    call.approve_reading(&Reach::of(call.home), &path)?;
    let mut reader = BufReader::new(files::open(&path)?.with_context(|| missing(&path))?.0);
    let first = call.arguments["offset"].as_u64().unwrap_or(1).max(1);
    for _ in 1..first {
        ensure!(
            reader.skip_until(b'\n')? > 0,
            "The file is shorter than that"
        );
    }
    let (mut bytes, room) = (Vec::new(), call.room - 100);
    reader.take(room as u64).read_to_end(&mut bytes)?;
    let text = files::decode(&bytes);
    ensure!(!text.contains('\0'), "This is not a text file");
    if bytes.len() < room {
        return Ok(text.into_owned());
    }
    let Some((whole, _)) = text.rsplit_once('\n') else {
        return Ok(format!(
            "{text}\n[line {first} is cut here; a command can read its rest]"
        ));
    };
    Ok(format!(
        "{whole}\n[continues at offset {}]",
        first + whole.split('\n').count() as u64
    ))
}

pub(super) fn write(call: &mut Call) -> Result<String> {
    let (path, content) = (
        path(call, &Guard::writing(call.home))?,
        call.text("content")?,
    );
    let action = if path.exists() {
        t!("wants-replace", path = shown(&path))
    } else {
        t!("wants-write", path = shown(&path))
    };
    call.approve("file", &format!("{action}\n{content}"))?;
    lean_store::replace(&path, content.as_bytes(), Access::Shared)?;
    Ok(format!("Wrote {} bytes", content.len()))
}

pub(super) fn patch(call: &mut Call) -> Result<String> {
    let path = path(call, &Guard::writing(call.home))?;
    // Whether `old_string` occurs tells of the content.
    call.approve_reading(&Reach::of(call.home), &path)?;
    let current = || files::exact_text(&path)?.with_context(|| missing(&path));
    let (_, change) = call.patched(&current()?)?;
    call.approve(
        "file",
        &format!("{}\n{change}", t!("wants-change", path = shown(&path))),
    )?;
    // The user may have edited the file while deciding.
    lean_store::replace(
        &path,
        call.patched(&current()?)?.0.as_bytes(),
        Access::Shared,
    )?;
    Ok("Patched".to_owned())
}

pub(super) fn search(call: &mut Call) -> Result<String> {
    let guard = Guard::reading(call.home);
    let (root, pattern) = (
        path(call, &guard)?,
        call.optional("pattern")
            .as_deref()
            .map(regex::Regex::new)
            .transpose()?,
    );
    call.approve_reading(&Reach::of(call.home), &root)?;
    ensure!(root.exists(), missing(&root));
    let reach = Reach::within([root.as_path()]);
    let started = Instant::now();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_noise = [".git", "node_modules", "target", "__pycache__", ".venv"]
            .iter()
            .any(|name| entry.file_name() == *name);
        entry.depth() == 0
            || !is_noise && reach.is_free(entry.path()) && guard.admit(entry.path()).is_ok()
    };
    let mut found = String::new();
    for entry in walkdir::WalkDir::new(&root)
        .into_iter()
        .filter_entry(is_wanted)
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        if found.len() > call.room || started.elapsed() > SEARCH_TIME {
            return Ok(format!("[stopped early; narrow the search]\n{found}"));
        }
        let name = shown(
            entry
                .path()
                .strip_prefix(&root)
                .ok()
                .filter(|_| entry.depth() > 0)
                .unwrap_or(entry.path()),
        );
        let Some(pattern) = &pattern else {
            found += &format!("{name}\n");
            continue;
        };
        let text = call.home.mask(
            &files::text(entry.path())
                .ok()
                .filter(|text| !text.contains('\0'))
                .unwrap_or_default(),
        );
        found.extend(
            text.lines()
                .zip(1..)
                .filter(|(line, _)| pattern.is_match(line))
                .take(50)
                .map(|(line, number)| format!("{name}:{number}: {line:.200}\n")),
        );
    }
    Ok(if found.is_empty() {
        "Nothing found".to_owned()
    } else {
        found
    })
}
