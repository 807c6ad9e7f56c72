//! Memory filling up is no growth, but a full one drops what the agent tries to remember.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Severity};
use lean_snapshot::{MemoryFile, Need, Snapshot};
use lean_text::{exact, t};

const RULE: &str = "prompt/memory-full";
pub const CHECK: Check = Check::new("prompt", &[RULE], judge)
    .needs(&[Need::Memory])
    .more_needs(more_needs);

const FULL_PERCENT: u64 = 85;

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    if full_files(input.snapshot)?.is_empty() {
        Ok(Vec::new())
    } else {
        Ok(vec![Need::RefusedWrites])
    }
}

fn full_files(snapshot: &Snapshot) -> Result<Vec<&MemoryFile>> {
    if !snapshot.is_of_a_home() {
        return Ok(Vec::new());
    }
    let files = snapshot.memory.get()?.iter();
    Ok(files
        .filter(|file| file.characters > 0 && file.characters * 100 >= file.cap * FULL_PERCENT)
        .collect())
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    for file in full_files(input.snapshot)? {
        let refused = *input.snapshot.refused_writes.get()?;
        let message = t!(
            "memory-full",
            file = file.name,
            characters = exact(file.characters),
            cap = exact(file.cap)
        );
        let mut finding = Finding::new(RULE, Severity::warning_if(refused > 0), file.name, message);
        if refused > 0 {
            finding = finding.detail(t!("memory-refused", count = refused));
        }
        verdict.add(finding.advice(t!("memory-advice", setting = file.cap_setting)));
    }
    Ok(())
}
