//! How full the memory files are.

use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::Table;
use lean_snapshot::Need;
use lean_text::{exact, percent, t};

pub const VIEW: View = View::new("prompt", draw).needs(&[Need::Memory]);

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    if !input.snapshot.is_of_a_home() {
        return Ok(());
    }
    let files = input.snapshot.memory.get()?;
    let mut table = Table::new(t!("memory-title"), []);
    for file in files {
        if file.characters > 0 {
            let fill = format!("{} / {}", exact(file.characters), exact(file.cap));
            table.row(
                [
                    file.name.to_owned(),
                    fill,
                    percent(file.characters, file.cap),
                ],
                0,
            );
        }
    }
    if !table.rows.is_empty() {
        overview.tables.push(table);
    }
    overview.sections.memory = Some(files.clone());
    Ok(())
}
