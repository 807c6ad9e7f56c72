//! A platform that is set up, in a gateway that runs, and is not connected.

use crate::check::{Check, Verdict};
use crate::logs::ongoing::{Problem, unended};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::{
    Concern, Link, LinkState, Names, Need, Variables, local_time, platform_use, platforms,
};
use lean_text::t;

const RULE: &str = "gateway/disconnected";
pub const CHECK: Check = Check::new("gateway", &[RULE], judge).needs(&[Need::Logs]);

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
        let link = links.get(&platform);
        let is_down = match link {
            Some(link) => link.state != LinkState::Fine,
            None => platforms::is_chat(&platform) && platform != ALSO_A_TOOLSET,
        };
        if is_down {
            verdict.add(disconnected(input, &platform, link));
        }
    }
    Ok(())
}

fn disconnected(input: Input, platform: &str, link: Option<&Link>) -> Finding {
    let is_trying = link.is_some_and(|link| link.state == LinkState::Trying);
    let severity = if is_trying {
        Severity::Warning
    } else {
        Severity::Error
    };
    let mut finding = Finding::new(RULE, severity, platform, t!("disconnected", platform))
        .cause(Cause::Platform(platform.to_owned()));
    if let Some(error) = link.and_then(|link| link.error.as_ref()) {
        finding = finding.detail(input.mask_foreign(error));
    }
    if let Some(since) = link.and_then(|link| link.since) {
        finding = finding.detail(t!("disconnected-since", time = local_time(since)));
    }
    if let Some(Problem { incident, entry }) = logged_cause(input, platform)
 // An entry with no name fits any platform, and knows less than the gateway's own error.
 && (entry.name.is_some() || link.is_none())
        && let Some(remedy) = &entry.remedy
    {
        return finding
            .detail(entry.reason.about(&incident.subject))
            .advice(remedy.about(&incident.subject));
    }
    finding = match link {
        None => finding.detail(t!("disconnected-no-adapter")),
        Some(link) if TAKEN_SIGNS.iter().any(|sign| link.code.contains(sign)) => {
            finding.advice(t!("disconnected-taken"))
        }
        Some(_) if is_trying => return finding.advice(t!("disconnected-trying")),
        Some(_) => finding.advice(t!("disconnected-given-up")),
    };
    finding.advice(input.restart_advice())
}

/// The catalogue has the most telling entries first. The check of the logs reports those that
/// cannot be read.
fn logged_cause<'a>(input: Input<'a>, platform: &str) -> Option<Problem<'a>> {
    let problems = unended(input.snapshot).ok()?;
    problems.into_iter().find(|Problem { incident, entry }| {
        entry.concerns == Some(Concern::Platform) && incident.subject.eq_ignore_ascii_case(platform)
    })
}
