//! Gives a finding about bytes per request its cost for a month.

use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::spend::{self, Account, Amount, Payer, Total, jobs};
use lean_report::{Finding, Severity};
use lean_snapshot::{BYTES_PER_TOKEN, CRON, Need, Work};
use std::collections::BTreeMap;

/// state.db is read only if a problem has bytes to be priced.
pub fn needs(findings: &[Finding]) -> &'static [Need] {
    if findings.iter().any(is_to_be_priced) {
        spend::NEEDS
    } else {
        &[]
    }
}

fn is_to_be_priced(finding: &Finding) -> bool {
    finding.severity != Severity::Note && !finding.bytes_by_platform.is_empty()
}

/// A state.db that cannot be read leaves them without a cost, and is a gap of the checks that
/// depend on it.
pub fn apply(input: Input, findings: &mut [Finding]) {
    if needs(findings).is_empty() || !input.snapshot.is_of_a_home() {
        return;
    }
    let Ok(month) = Month::of(input, findings) else {
        return;
    };
    for finding in findings {
        if is_to_be_priced(finding) {
            let amount = month.cost_of(&finding.bytes_by_platform);
            if amount.tokens > 0 {
                finding.monthly = Some(amount.as_monthly_cost(input.snapshot));
            }
        }
    }
}

/// The last 30 days' requests that began with a platform's prompt and tools.
pub(crate) struct Month {
    by_platform: BTreeMap<String, Total>,
}

impl Month {
    /// A job that has a finding of its own is left out, so that no token counts twice.
    pub fn of(input: Input, findings: &[Finding]) -> Result<Self> {
        let snapshot = input.snapshot;
        let mut reported_jobs = Vec::new();
        for finding in findings {
            if finding.rule == jobs::RULE && finding.severity != Severity::Note {
                reported_jobs.push(&finding.subject);
            }
        }
        let mut by_platform = BTreeMap::<String, Total>::new();
        for entry in Account::of(snapshot)?.last_month() {
            let platform = match (entry.payer, entry.payer.job(snapshot)) {
                (Payer::Platform(name), _) => name,
                (_, Some(job))
                    if job.own_list().is_none() && !reported_jobs.contains(&&job.name) =>
                {
                    CRON
                }
                _ => continue,
            };
            if entry.charge.work == Work::Own {
                by_platform
                    .entry(platform.to_owned())
                    .or_default()
                    .add(entry);
            }
        }
        Ok(Self { by_platform })
    }

    pub fn cost_of(&self, bytes_by_platform: &BTreeMap<String, u64>) -> Amount {
        let mut amount = Amount::default();
        for (platform, bytes) in bytes_by_platform {
            if let Some(total) = self.by_platform.get(platform) {
                amount += total
                    .amount
                    .part(total.counts.requests * bytes / BYTES_PER_TOKEN);
            }
        }
        amount
    }
}
