//! Shares out a total that spans days among the times at which its requests were made.
//!
//! Hermes keeps no count for a single request. But each reply stands for one, and the messages
//! before it tell how large it was. The shares always add up to the total.

use super::records::Record;
use super::{BYTES_PER_TOKEN, Bill, Charge, Counts, Work};
use crate::{from_seconds, local_day};
use rusqlite::Connection;

/// A reply is stored when its turn ends, which is up to this many seconds after it was counted.
const STORING_DELAY: f64 = 900.0;
/// The system prompt and the tools of a usual request, in tokens.
const USUAL_FIXED_PART: f64 = 20_000.0;

/// A message of the model's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reply {
    time: f64,
    /// The tokens of all messages before it, whether or not they were compressed since.
    history: u64,
    history_of_the_day: Option<u64>,
}

pub(super) fn replies(connection: &Connection, session: &str) -> rusqlite::Result<Vec<Reply>> {
    // `octet_length` does not load the text. DISTINCT leaves out the copies that compaction makes.
    let mut statement = connection.prepare_cached(
        "SELECT DISTINCT timestamp, role IS 'assistant',
                coalesce(octet_length(content), 0) + coalesce(octet_length(tool_calls), 0)
         FROM messages WHERE session_id = ?1 AND timestamp IS NOT NULL ORDER BY timestamp",
    )?;
    let mut rows = statement.query([session])?;
    let mut replies = Vec::new();
    let mut bytes = 0;
    let mut bytes_before_today = 0;
    let mut today = None;
    while let Some(row) = rows.next()? {
        let time = row.get(0)?;
        let is_reply = row.get(1)?;
        let length: u64 = row.get(2)?;
        let day = Some(local_day(from_seconds(time)));
        if day != today {
            today = day;
            bytes_before_today = bytes;
        }
        if is_reply {
            replies.push(Reply {
                time,
                history: bytes / BYTES_PER_TOKEN,
                history_of_the_day: (bytes_before_today > 0)
                    .then_some((bytes - bytes_before_today) / BYTES_PER_TOKEN),
            });
        }
        bytes += length;
    }
    Ok(replies)
}

pub(super) fn charges(record: &Record, all_replies: &[Reply]) -> Vec<Charge> {
    if !record.is_long() {
        return vec![charge(record, record.last, record.bill.clone())];
    }
    let mut replies = all_replies.to_vec();
    replies.retain(|reply| (record.first..=record.last + STORING_DELAY).contains(&reply.time));
    if replies.is_empty() {
        return without_messages(record);
    }
    match record.work {
        Work::Own | Work::Delegated => by_size(record, &replies),
        Work::SideTask(_) => by_growth(record, &replies),
    }
}

fn charge(record: &Record, time: f64, bill: Bill) -> Charge {
    Charge {
        time: from_seconds(time.min(record.last)),
        work: record.work.clone(),
        bill,
        history_of_the_day: None,
    }
}

/// A request grows with the history, until compression holds it at some level.
fn by_size(record: &Record, replies: &[Reply]) -> Vec<Charge> {
    let counts = &record.bill.counts;
    let count = replies.len() as f64;
    let mean = counts.sent() as f64 / counts.requests.max(1) as f64;
    let fixed = USUAL_FIXED_PART.min(mean).max(1.0);
    let mut sizes = Vec::new();
    for reply in replies {
        sizes.push(fixed + reply.history as f64);
    }
    level_off(&mut sizes, fixed.max(mean) * count);

    let whole: f64 = sizes.iter().sum();
    let mut divider = Divider::of(&record.bill);
    let mut size_so_far = 0.0;
    let mut charges = Vec::new();
    for (index, reply) in replies.iter().enumerate() {
        size_so_far += sizes[index];
        let bill = divider.up_to((index + 1) as f64 / count, size_so_far / whole);
        charges.push(Charge {
            history_of_the_day: reply.history_of_the_day,
            ..charge(record, reply.time, bill)
        });
    }
    charges
}

/// Cuts rising sizes off at the level at which they add up to no more than `total`.
fn level_off(sizes: &mut [f64], total: f64) {
    let mut left = total;
    for index in 0..sizes.len() {
        let level = left / (sizes.len() - index) as f64;
        if sizes[index] > level {
            sizes[index..].fill(level);
            return;
        }
        left -= sizes[index];
    }
}

/// A side task, compression above all, comes round whenever the history has grown by so much.
fn by_growth(record: &Record, replies: &[Reply]) -> Vec<Charge> {
    let start = replies[0].history;
    let growth = replies[replies.len() - 1].history - start;
    let steps = steps_of(record, replies.len());
    let mut divider = Divider::of(&record.bill);
    let mut charges = Vec::new();
    for step in 0..=steps {
        let history = start + growth * step / steps;
        let reply = replies[replies.partition_point(|reply| reply.history < history)];
        let share = (step + 1) as f64 / (steps + 1) as f64;
        charges.push(charge(record, reply.time, divider.up_to(share, share)));
    }
    charges
}

/// Evenly from the first request to the last.
fn without_messages(record: &Record) -> Vec<Charge> {
    const MOST_STEPS: usize = 1000;
    let steps = steps_of(record, MOST_STEPS);
    let mut divider = Divider::of(&record.bill);
    let mut charges = Vec::new();
    for step in 0..=steps {
        let time = record.first + (record.last - record.first) * step as f64 / steps as f64;
        let share = (step + 1) as f64 / (steps + 1) as f64;
        charges.push(charge(record, time, divider.up_to(share, share)));
    }
    charges
}

/// The gaps between a record's requests. There is at least one.
fn steps_of(record: &Record, most: usize) -> u64 {
    let gaps = record.bill.counts.requests.saturating_sub(1);
    gaps.clamp(1, most as u64)
}

/// Hands out a bill piece by piece, so that nothing is lost to rounding.
struct Divider<'a> {
    whole: &'a Bill,
    given: Counts,
    given_share: f64,
}

impl<'a> Divider<'a> {
    fn of(whole: &'a Bill) -> Self {
        Self {
            whole,
            given: Counts::default(),
            given_share: 0.0,
        }
    }

    /// The piece after which these shares of the requests and of the tokens have been given.
    fn up_to(&mut self, request_share: f64, token_share: f64) -> Bill {
        let whole = &self.whole.counts;
        let part = |count: u64, share: f64| (count as f64 * share).round() as u64;
        let due = Counts {
            requests: part(whole.requests, request_share),
            input: part(whole.input, token_share),
            cache_read: part(whole.cache_read, token_share),
            cache_write: part(whole.cache_write, token_share),
            output: part(whole.output, request_share),
        };
        let piece = Bill {
            counts: due.without(&self.given),
            usd: (self.whole.usd).map(|usd| usd * (token_share - self.given_share)),
            ..self.whole.clone()
        };
        self.given = due;
        self.given_share = token_share;
        piece
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: f64 = 86_400.0;

    fn record(work: Work, requests: u64, input: u64, days: f64) -> Record {
        let counts = Counts {
            requests,
            input,
            ..Counts::default()
        };
        let bill = Bill {
            counts,
            usd: Some(1.0),
            ..Bill::default()
        };
        Record {
            work,
            bill,
            first: 0.0,
            last: days * DAY,
        }
    }

    fn one_a_day(histories: &[u64]) -> Vec<Reply> {
        let mut replies = Vec::new();
        for (day, &history) in histories.iter().enumerate() {
            replies.push(Reply {
                time: day as f64 * DAY,
                history,
                history_of_the_day: None,
            });
        }
        replies
    }

    fn inputs(charges: &[Charge]) -> Vec<u64> {
        let bills = charges.iter().map(|charge| &charge.bill);
        bills.map(|bill| bill.counts.input).collect()
    }

    #[test]
    fn later_requests_are_larger_until_compression_holds_them() {
        let replies = one_a_day(&[0, 30_000, 200_000, 400_000]);
        let growing = charges(&record(Work::Own, 4, 710_000, 3.0), &replies);
        assert_eq!(inputs(&growing), [20_000, 50_000, 220_000, 420_000]);
        let compressed = charges(&record(Work::Own, 4, 210_000, 3.0), &replies);
        assert_eq!(inputs(&compressed), [20_000, 50_000, 70_000, 70_000]);
    }

    #[test]
    fn a_side_task_is_booked_where_the_history_grew() {
        let replies = one_a_day(&[0, 1, 2, 3, 50, 100]);
        let task = record(Work::SideTask("compression".into()), 3, 300, 5.0);
        let times = charges(&task, &replies)
            .into_iter()
            .map(|charge| charge.time.timestamp() / DAY as i64);
        assert_eq!(Vec::from_iter(times), [0, 4, 5]);
    }

    #[test]
    fn the_pieces_add_up_however_many_replies_are_left() {
        for work in [Work::Own, Work::SideTask("vision".into())] {
            for requests in [0, 1, 7, 5000] {
                for histories in [&[][..], &[5], &[0, 0, 0], &[1, 90_000, 90_001]] {
                    let whole = record(work.clone(), requests, 1_000_003, 2.0);
                    let mut counts = Counts::default();
                    let mut usd = 0.0;
                    for charge in charges(&whole, &one_a_day(histories)) {
                        counts += charge.bill.counts;
                        usd += charge.bill.usd.unwrap();
                    }
                    assert_eq!(counts, whole.bill.counts);
                    assert!((usd - 1.0).abs() < 1e-9);
                }
            }
        }
    }
}
