//! Whether an engine uses the CPU's vector instructions. Without them it is several times slower.

use super::engine::Engine;
use crate::home::AgentHome;
use lean_text::t;

/// `report` is what the engine wrote as it started. Gives the warning, if one is due.
pub(crate) fn warning(home: &AgentHome, engine: Engine, report: &str) -> Option<String> {
    let instructions = unused_in(report, widest_of_this_cpu()?)?;
    let path = lean_text::path(engine.find(home).ok()?);
    Some(t!("engine-is-slow", path, instructions))
}

fn unused_in(report: &str, instructions: &'static str) -> Option<&'static str> {
    // A log may hold several runs.
    let line = report.lines().rfind(|line| line.contains("system_info:"))?;
    if line.contains(&format!("{instructions} = 1")) {
        None
    } else {
        Some(instructions)
    }
}

#[cfg(target_arch = "x86_64")]
fn widest_of_this_cpu() -> Option<&'static str> {
    if is_x86_feature_detected!("avx2") {
        Some("AVX2")
    } else if is_x86_feature_detected!("avx") {
        Some("AVX")
    } else {
        None
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn widest_of_this_cpu() -> Option<&'static str> {
    if cfg!(target_arch = "aarch64") {
        Some("NEON")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_run_counts() {
        let plain = "system_info: n_threads = 2 | CPU : SSE3 = 1 | AVX2 = 0 |\n";
        let fast = "0.01 I system_info: n_threads = 2 | CPU : AVX = 1 | AVX2 = 1 |\n";
        assert_eq!(unused_in(&[fast, plain].concat(), "AVX2"), Some("AVX2"));
        assert_eq!(unused_in(&[plain, fast].concat(), "AVX2"), None);
    }
}
