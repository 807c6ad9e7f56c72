//! How full the memory files are.

use crate::view::{Picture, View};
use anyhow::Result;
use lean_analysis::{Input, no_more_needs};
use lean_report::Table;
use lean_snapshot::Need;
use lean_text::{exact, percent, t};

pub const VIEW: View = View {
    family: "prompt",
    needs: &[Need::Memory],
    more_needs: no_more_needs,
    draw,
};

fn draw(input: Input, picture: &mut Picture) -> Result<()> {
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
        picture.tables.push(table);
    }
    picture.sections.memory = Some(files.clone());
    Ok(())
}
