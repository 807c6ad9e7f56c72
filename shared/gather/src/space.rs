//! Weighs the whole home, and its volume.

use anyhow::{Context, Result};
use lean_home::files;
use lean_snapshot::{Heap, Snapshot, Space, Volume, Weight};
use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// With so much room, nobody asks what Hermes's own install weighs. It has most of the files.
const AMPLE_ROOM: u64 = 10 << 30;
/// So many are a heap, however small.
const MANY_FILES: u64 = 1000;

pub(crate) fn survey(snapshot: &Snapshot) -> Result<Option<Space>> {
    if !snapshot.is_of_a_home() {
        return Ok(None);
    }
    let home = &snapshot.home;
    let cannot_read = || files::cannot_read(&home.dir);
    let about = rustix::fs::statvfs(&home.dir).with_context(cannot_read)?;
    let device = home.dir.metadata().with_context(cannot_read)?.dev();
    let volume = Volume {
        total: about.f_blocks * about.f_frsize,
        free: about.f_bavail * about.f_frsize,
    };
    let skipped = if volume.free >= AMPLE_ROOM {
        Space::NOT_THE_HOMES
    } else {
        &[]
    };
    let mut contents = weigh_folder(&home.dir, device, skipped);
    let least = Heap::least_bytes(contents.weight.bytes);
    contents
        .heaps
        .retain(|heap| heap.weight.bytes >= least || heap.weight.files >= MANY_FILES);
    Ok(Some(Space {
        volume,
        files_left: (about.f_files > 0).then_some(about.f_favail),
        home_bytes: contents.weight.bytes,
        heaps: contents.heaps,
    }))
}

#[derive(Default)]
struct Contents {
    weight: Weight,
    /// With paths below the folder.
    heaps: Vec<Heap>,
}

/// The entries of one folder that are named alike.
#[derive(Default)]
struct Alike {
    first_name: String,
    members: u64,
    contents: Contents,
}

/// Links and other volumes are not entered. What may not be read, such as `lost+found`, still counts
/// in the volume's own figure.
fn weigh_folder(dir: &Path, device: u64, skipped: &[&str]) -> Contents {
    let mut by_pattern = BTreeMap::<String, Alike>::new();
    for entry in std::fs::read_dir(dir).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if skipped.contains(&name.as_str()) {
            continue;
        }
        let inner = match entry.metadata() {
            Ok(about) if about.is_dir() && about.dev() == device => {
                weigh_folder(&entry.path(), device, &[])
            }
            Ok(about) if about.is_file() => Contents {
                weight: Weight {
                    bytes: about.len(),
                    files: 1,
                },
                heaps: Vec::new(),
            },
            _ => continue,
        };
        let alike = by_pattern.entry(pattern_of(&name)).or_default();
        alike.members += 1;
        alike.contents.weight += inner.weight;
        if alike.members == 1 {
            alike.first_name = name;
            alike.contents.heaps = inner.heaps;
        } else {
            alike.contents.heaps.clear();
        }
    }
    let mut contents = Contents::default();
    for (pattern, alike) in by_pattern {
        contents.weight += alike.contents.weight;
        let weight = alike.contents.weight;
        if weight.bytes >= Heap::least_bytes(0) || weight.files >= MANY_FILES {
            contents.heaps.extend(heaps_of(&pattern, alike));
        }
    }
    contents
}

fn heaps_of(pattern: &str, alike: Alike) -> Vec<Heap> {
    let shown = Path::new(if alike.members == 1 {
        alike.first_name.as_str()
    } else {
        pattern
    });
    let mut heaps = vec![Heap {
        pattern: pattern.into(),
        shown: shown.to_owned(),
        members: alike.members,
        weight: alike.contents.weight,
    }];
    for inner in alike.contents.heaps {
        heaps.push(Heap {
            pattern: Path::new(pattern).join(&inner.pattern),
            shown: shown.join(&inner.shown),
            ..inner
        });
    }
    heaps
}

/// Dates, counters and ids become one `*`.
fn pattern_of(name: &str) -> String {
    const MARKS: [char; 5] = ['-', '_', '.', ':', ' '];
    let mut pattern = String::new();
    for piece in name.split_inclusive(MARKS) {
        let word = piece.trim_end_matches(MARKS);
        if !word.contains(|c: char| c.is_ascii_digit()) {
            pattern.push_str(piece);
            continue;
        }
        let before = pattern.trim_end_matches(MARKS);
        if before.ends_with('*') {
            pattern.truncate(before.len());
        } else {
            pattern.push('*');
        }
        pattern.push_str(&piece[word.len()..]);
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::pattern_of;

    #[test]
    fn dates_counters_and_ids_are_one_star() {
        for (name, pattern) in [
            ("state.db.bad-20260105_030000", "state.db.bad-*"),
            ("2026-01-05T03-00-00Z", "*"),
            ("dump_9f3a_12_full.json", "dump_*_full.json"),
            ("core.4242", "core.*"),
            (".cache", ".cache"),
        ] {
            assert_eq!(pattern_of(name), pattern);
        }
    }
}
