use crate::support::*;
use lean_checks::costs;
use lean_report::{Finding, Severity};
use lean_snapshot::Snapshot;

/// What 4,000 B on each of two platforms come to.
fn monthly_tokens(home: &Snapshot, mut findings: Vec<Finding>) -> Option<u64> {
    let bytes = [("cli".to_owned(), 4000), ("cron".to_owned(), 4000)];
    let finding = Finding::new("toolsets/idle", Severity::Warning, "web", String::new());
    findings.insert(0, finding.bytes_by_platform(bytes.into()));
    with_input(home, Notes::Hidden, |input| {
        costs::apply(input, &mut findings)
    });
    Some(findings[0].monthly.as_ref()?.tokens)
}

#[test]
fn bytes_cost_by_the_requests_that_carry_them_and_none_counts_twice() {
    let mut home = healthy_home();
    assert_eq!(monthly_tokens(&home, Vec::new()), None);

    add_job(&mut home, "watch");
    add_job(&mut home, "slim").toolsets = strings(&["terminal"]);
    for starter in [
        by_platform("cli"),
        by_platform("slack"),
        by_job("watch"),
        by_job("slim"),
    ] {
        spend(&mut home, starter, 0, MILLION);
    }
    assert_eq!(monthly_tokens(&home, Vec::new()), Some(200_000));

    let own = Finding::new("spend/job", Severity::Warning, "watch", String::new());
    assert_eq!(monthly_tokens(&home, vec![own]), Some(100_000));
}
