//! Damage in the lists of toolsets.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::config::{Damage, DamageKind, List, edited};
use lean_analysis::toolsets::gains;
use lean_report::{Cause, Finding, Offer, Severity};
use lean_snapshot::Need;
use lean_snapshot::toolsets::LISTS;
use lean_task::Task;
use lean_text::t;

const NOT_A_LIST: &str = "config/not-a-list";
const BAD_ENTRY: &str = "config/bad-entry";
const UNKNOWN: &str = "config/unknown-toolset";
const EMPTY: &str = "config/empty-list";
pub const CHECK: Check = Check::new("config", &[NOT_A_LIST, BAD_ENTRY, UNKNOWN, EMPTY], judge)
    .needs(&[Need::Measurement, Need::Jobs])
    .under_each_dialect();

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let resolver = input.resolver()?;
    let config = input.snapshot.home.config_path();
    for key in [LISTS, "mcp_servers"] {
        let node = resolver.settings.at(&[key]);
        if node.is_truthy() && !node.is_map() {
            let finding = Finding::new(
                NOT_A_LIST,
                Severity::Error,
                key,
                t!("not-a-map", key, line = node.line),
            );
            verdict.add(
                finding
                    .advice(t!("not-a-map-advice"))
                    .at(&config, node.line),
            );
        }
    }
    for list in List::all(input, resolver) {
        for damage in list.damage() {
            let mut finding = finding(&list, &damage).at(&config, damage.line);
            // Where the edit would be refused, there is no command to offer.
            if damage.is_mendable
                && let Ok(offer) = mending(input, &list)
            {
                finding = finding.fix(offer);
            }
            verdict.add(finding);
        }
    }
    Ok(())
}

fn finding(list: &List, damage: &Damage) -> Finding {
    let message = damage.message.clone();
    let list_name = list.name();
    match &damage.kind {
        DamageKind::NotAList { is_parsed } => {
            let mut finding = Finding::new(NOT_A_LIST, damage.severity, &list_name, message);
            if !is_parsed && list.is_of_a_platform() {
                finding = finding.detail(t!("not-a-list-default", platform = &list_name));
            } else if !is_parsed {
                finding = finding.detail(t!("not-a-list-disabled"));
            }
            if !damage.is_mendable {
                finding = finding.advice(t!("not-a-list-advice", name = &list_name));
            }
            finding.cause(Cause::List(list_name))
        }
        DamageKind::Empty => Finding::new(EMPTY, damage.severity, list_name, message),
        DamageKind::BadEntry => Finding::new(BAD_ENTRY, damage.severity, &list_name, message)
            .advice(t!("bad-entry-advice"))
            .cause(Cause::List(list_name)),
        DamageKind::UnknownName { name, advice } => {
            let mut finding = Finding::new(UNKNOWN, damage.severity, name, message);
            if list.is_of_a_platform() && list.is_all_unknown() {
                finding = finding.detail(t!("no-tools-left", platform = list_name));
            }
            finding
                .advice(advice.clone())
                .cause(Cause::UnknownName(name.clone()))
        }
    }
}

fn mending(input: Input, list: &List) -> Result<Offer> {
    let settings = input.snapshot.settings.get()?;

    if let Some(edit) = list.mending()
        && let Some(mended) = edited(input.snapshot, settings, &edit)?
        && !gains::between(input, settings, &mended)?.is_empty()
    {
        return Ok(input.offer_to_grant(&Task::MendLists));
    }
    Ok(input.offer(Task::MendList(list.key()), t!("fix-mend")))
}
