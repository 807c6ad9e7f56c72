//! Recorded use, from what a week of it comes to.

use super::home::{DAY, edit, now};
use chrono::TimeDelta;
use lean_snapshot::{Change, Charge, Conversation, Effects, Snapshot, Starter};

pub const MILLION: u64 = 1_000_000;

pub fn by_job(name: &str) -> Starter {
    Starter::Job(format!("id-of-{name}"))
}

pub fn by_platform(name: &str) -> Starter {
    Starter::Platform(name.to_owned())
}

/// Adds a conversation of 100 requests in the middle of that week. The last week is 0.
pub fn spend(home: &mut Snapshot, starter: Starter, weeks_ago: i32, tokens: u64) -> &mut Charge {
    let time = now() - DAY * (7 * weeks_ago + 1);
    let mut charge = Charge {
        time,
        ..Charge::default()
    };
    charge.bill.model = "usual".into();
    charge.bill.counts.requests = 100;
    charge.bill.counts.input = tokens;
    let spend = edit(&mut home.spend);
    spend.since.get_or_insert(now() - DAY * 100);
    let conversation = Conversation {
        id: format!("c{}", spend.conversations.len()),
        starter,
        started: time,
        has_ended: true,
        charges: vec![charge],
    };
    &mut spend.conversations.push_mut(conversation).charges[0]
}

/// The same in each of the four weeks before the last.
pub fn spend_usually(home: &mut Snapshot, starter: Starter, tokens: u64, adjust: fn(&mut Charge)) {
    for weeks_ago in 1..=4 {
        adjust(spend(home, starter.clone(), weeks_ago, tokens));
    }
}

pub fn add_change(home: &mut Snapshot, ago: TimeDelta) -> &mut Effects {
    let change = Change {
        time: now() - ago,
        ..Change::default()
    };
    &mut edit(&mut home.journal).changes.push_mut(change).effects
}
