//! Shows how two texts differ.

use similar::TextDiff;
use std::time::Duration;

/// After this long, a diff settles for a longer answer than the shortest.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// With `context` unchanged lines around each change. Empty if the texts have the same lines.
pub fn unified_diff(names: [&str; 2], old: &str, new: &str, context: usize) -> Vec<String> {
    // Compared without their endings, which a reader could not tell apart.
    let old_lines: Vec<&str> = old.lines().collect();
    let new_lines: Vec<&str> = new.lines().collect();
    if old_lines == new_lines {
        return Vec::new();
    }
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_slices(&old_lines, &new_lines);

    let [old_name, new_name] = names;
    let mut lines = vec![format!("--- {old_name}"), format!("+++ {new_name}")];
    for hunk in diff.unified_diff().context_radius(context).iter_hunks() {
        lines.extend(hunk.to_string().lines().map(str::to_owned));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::unified_diff;

    #[test]
    fn a_diff_reads_as_that_of_diff_itself() {
        let lines = unified_diff(["old", "new"], "a\nb\nc\nd\n", "a\nc\nD\nE", 0);
        let expected = "--- old\n+++ new\n@@ -2 +1,0 @@\n-b\n@@ -4 +3,2 @@\n-d\n+D\n+E";
        assert_eq!(lines.join("\n"), expected);
    }

    #[test]
    fn line_endings_make_no_difference() {
        assert!(unified_diff(["old", "new"], "a\r\nb\r\n", "a\nb", 3).is_empty());
    }
}
