//! A platform that is set up, in a gateway that runs, and is not connected.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Severity};
use lean_snapshot::{Link, LinkState, Names, Need, Variables, local_time, platform_use, platforms};
use lean_text::t;

const RULE: &str = "gateway/disconnected";
pub const CHECK: Check = Check::new("gateway", &[RULE], judge).needs(&[Need::Config]);

/// Its token also opens a toolset, and so is no sign that the platform is wanted.
const ALSO_A_TOOLSET: &str = "homeassistant";
/// In Hermes's codes for a token or a port that another program has.
const TAKEN_SIGNS: [&str; 3] = ["_lock", "conflict", "in_use"];

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(running) = snapshot.gateway.get()?.running() else {
        return Ok(());
    };
    let Some(links) = &running.links else {
        return Ok(());
    };
    if !running.is_warm(snapshot.now) {
        return Ok(());
    }
    // The gateway has not seen this program's own environment.
    let variables = Variables {
        process: Default::default(),
        ..snapshot.variables.get()?.clone()
    };
    for platform in platform_use::in_use(snapshot.settings.get()?, &variables, Names::new()) {
        match links.get(&platform) {
            Some(link) if link.state == LinkState::Fine => {}
            Some(link) => verdict.add(broken(input, &platform, link)),
            None if platforms::is_chat(&platform) && platform != ALSO_A_TOOLSET => {
                verdict.add(
                    Finding::new(
                        RULE,
                        Severity::Error,
                        &platform,
                        t!("disconnected", platform = &platform),
                    )
                    .detail(t!("disconnected-no-adapter"))
                    .advice(input.restart_advice()),
                );
            }
            None => {}
        }
    }
    Ok(())
}

fn broken(input: Input, platform: &str, link: &Link) -> Finding {
    let is_trying = link.state == LinkState::Trying;
    let severity = if is_trying {
        Severity::Warning
    } else {
        Severity::Error
    };
    let mut finding = Finding::new(RULE, severity, platform, t!("disconnected", platform));
    if let Some(error) = &link.error {
        finding = finding.detail(input.mask_foreign(error));
    }
    if let Some(since) = link.since {
        finding = finding.detail(t!("disconnected-since", time = local_time(since)));
    }
    if TAKEN_SIGNS.iter().any(|sign| link.code.contains(sign)) {
        finding = finding.advice(t!("disconnected-taken"));
    } else if is_trying {
        return finding.advice(t!("disconnected-trying"));
    } else {
        finding = finding.advice(t!("disconnected-given-up"));
    }
    finding.advice(input.restart_advice())
}
