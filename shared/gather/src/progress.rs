//! Signs of life. They show on a terminal only, and leave nothing behind.

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::LazyLock;
use std::time::Duration;

/// Profiles are measured side by side, and each needs a line of its own.
static LINES: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn spinner(message: String) -> ProgressBar {
    let spinner = ProgressBar::new_spinner()
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    let spinner = LINES.add(spinner);
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

pub fn bytes() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}")
        .expect("a valid template");
    ProgressBar::new(0)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
