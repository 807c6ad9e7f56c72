//! Platforms and jobs that would gain a powerful tool, or an MCP server's.

use super::tool_names::offered;
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::prompt::comparable;
use lean_analysis::toolsets::exposure::is_powerful_tool;
use lean_analysis::toolsets::sync::plain_names;
use lean_analysis::upgrade::{Installs, installs};
use lean_report::{Finding, Severity};
use lean_snapshot::{Names, Need};
use lean_text::{list, t};

const RULE: &str = "upgrade/powerful-tool";
pub const CHECK: Check =
    Check::new("upgrade", &[RULE], judge).needs(&[Need::Candidate, Need::Jobs]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Installs { live, candidate } = installs(input.snapshot)?;
    let resolver = input.resolver()?;
    let before = &live.figures;
    let after = &comparable(&candidate.figures, before);
    for (platform, cost) in &after.platforms {
        let had = offered(before, resolver.settings, before.platforms.get(platform));
        let mut gained = Names::new();
        for (identity, tool) in offered(after, resolver.settings, [cost]) {
            if !had.contains_key(&identity)
                && (is_powerful_tool(tool) || after.server(tool).is_some())
            {
                gained.insert(tool.to_owned());
            }
        }
        report_gain(verdict, platform, gained);
    }
    let will_jobs_get_servers = candidate
        .facts
        .dialect
        .lists
        .is_some_and(|rules| rules.jobs_get_servers);
    if !will_jobs_get_servers || resolver.rules.jobs_get_servers {
        return Ok(());
    }
    for job in input.snapshot.jobs.get()? {
        if job.is_active && !job.no_agent && !job.toolsets.is_empty() {
            let brought = &resolver.servers_of_job(&job.toolsets) - &plain_names(&job.toolsets);
            report_gain(verdict, &t!("cron-job", name = &job.name), brought);
        }
    }
    Ok(())
}

fn report_gain(verdict: &mut Verdict, subject: &str, gained: Names) {
    if !gained.is_empty() {
        verdict.add(Finding::new(
            RULE,
            Severity::Warning,
            subject,
            t!("gains", platform = subject, tools = list(gained)),
        ));
    }
}
