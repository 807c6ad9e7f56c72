//! What the candidate's first start would do to the bundled skills.

use super::listed;
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::upgrade::{SkillChange, installs, skill_changes};
use lean_snapshot::Need;
use lean_text::t;

const ADDED: &str = "upgrade/skill-added";
const RETURNS: &str = "upgrade/skill-returns";
const SKIPPED: &str = "upgrade/skill-skipped";
pub const CHECK: Check =
    Check::new("upgrade", &[ADDED, RETURNS, SKIPPED], judge).needs(&[Need::ShippedSkills]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    installs(input.snapshot)?;
    let records = input.snapshot.skill_records.get()?;
    for (skill, change) in skill_changes(input.snapshot)? {
        let was_here = records.archived.contains(&skill.dir_name) || records.of(skill).is_some();
        let (rule, headline) = match change {
            SkillChange::Added if was_here => (RETURNS, t!("upgrade-skills-return")),
            SkillChange::Added => (ADDED, t!("upgrade-skills-added")),
            SkillChange::Skipped => (SKIPPED, t!("upgrade-skills-skipped")),
            SkillChange::Updated => continue,
        };
        verdict.add(listed(rule, &skill.name, headline, skill.name.clone()));
    }
    Ok(())
}
