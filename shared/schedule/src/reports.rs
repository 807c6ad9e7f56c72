//! The full reports of the last scheduled runs, to which a message points.

use anyhow::Result;
use lean_home::{Time, files, local_time};
use lean_report::{Report, TextOptions};
use lean_store::Store;
use std::collections::BTreeMap;
use std::path::{PathBuf, absolute};

const FOLDER: &str = "reports";
const KEPT: usize = 30;
const WIDTH: usize = 100;

/// Gives the new file.
pub(crate) fn save(store: &Store, report: &Report, now: Time) -> Result<PathBuf> {
    let mut by_number = BTreeMap::new();
    for path in files::children(&store.folder(FOLDER)?)? {
        if let Some(stem) = files::name(&path).strip_suffix(".txt")
            && let Ok(number) = stem.parse::<u32>()
        {
            by_number.insert(number, path);
        }
    }
    let last = by_number.keys().max().unwrap_or(&0);
    let name = format!("{FOLDER}/{}.txt", last + 1);
    let text = report.to_text(TextOptions {
        show: true,
        width: WIDTH,
    });
    store.save(&name, format!("{}\n\n{text}", local_time(now)).as_bytes())?;
    for old in by_number.values().rev().skip(KEPT - 1) {
        std::fs::remove_file(old)?;
    }
    Ok(absolute(store.dir.join(name))?)
}
