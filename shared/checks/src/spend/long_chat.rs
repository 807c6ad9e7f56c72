//! One conversation that sends its history of weeks with every request.

use super::conversation_label;
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::spend::{self, Account, Amount, Entry, Payer, Scale, Total};
use lean_report::{Finding, Severity};
use lean_snapshot::{Conversation, Work, local_day, platforms};
use lean_text::{exact, percent, rounded, t};
use std::collections::BTreeMap;

const RULE: &str = "spend/long-chat";
pub const CHECK: Check = Check::new("spend", &[RULE], judge).needs(spend::NEEDS);

/// Of all that is not a job's, so that a busy job does not hide it.
const LARGE_SHARE: f64 = 0.15;
/// What the conversation takes of everything.
const LEAST_SHARE: f64 = 0.05;

/// One conversation in the last month.
struct Chat<'a> {
    conversation: &'a Conversation,
    total: Total,
    /// The history of earlier days, which a daily reset would not have sent.
    carried: Amount,
    is_in_use: bool,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let account = Account::of(snapshot)?;
    let whole = Total::of(account.last_month()).amount;
    let by_people = account
        .last_month()
        .filter(|entry| !matches!(entry.payer, Payer::Job(_)));
    let by_people = Total::of(by_people).amount;
    let scale = Scale::for_all([&whole]);
    for chat in open_chats(&account) {
        if chat.is_in_use
            && chat.carried.for_a_week().is_above_floor(snapshot)
            && scale.share(&chat.carried, &by_people) >= LARGE_SHARE
            && scale.share(&chat.total.amount, &whole) >= LEAST_SHARE
        {
            let share = scale.spelled_share(&chat.total.amount, &whole);
            verdict.add(finding(input, &chat, share));
        }
    }
    Ok(())
}

fn open_chats<'a>(account: &Account<'a>) -> Vec<Chat<'a>> {
    let mut chats = BTreeMap::new();
    for entry in account.last_month() {
        let conversation = entry.conversation;
        let is_of_a_platform = matches!(entry.payer, Payer::Platform(_));
        if conversation.has_ended || !is_of_a_platform || entry.charge.work != Work::Own {
            continue;
        }
        let chat = chats.entry(&conversation.id).or_insert(Chat {
            conversation,
            total: Total::default(),
            carried: Amount::default(),
            is_in_use: false,
        });
        chat.total.add(entry);
        chat.carried += carried(entry);
    }
    for entry in account.last_week() {
        if let Some(chat) = chats.get_mut(&entry.conversation.id) {
            chat.is_in_use = true;
        }
    }
    chats.into_values().collect()
}

/// Nothing where the fixed part was not measured, since it could not be told from history.
fn carried(entry: &Entry) -> Amount {
    let Some(of_the_day) = entry.charge.history_of_the_day else {
        return Amount::default();
    };
    if entry.fixed_tokens == 0 {
        return Amount::default();
    }
    let counts = &entry.charge.bill.counts;
    let needed = entry.fixed_tokens + of_the_day * counts.requests;
    entry.amount.part(counts.sent().saturating_sub(needed))
}

fn finding(input: Input, chat: &Chat, share: String) -> Finding {
    let snapshot = input.snapshot;
    let Chat {
        conversation,
        total,
        carried,
        ..
    } = chat;
    let message = t!(
        "long-chat",
        conversation = conversation_label(conversation),
        share
    );
    let subject = format!(
        "{}-{}",
        conversation.starter.platform(),
        local_day(conversation.started)
    );
    let requests = total.counts.requests;
    let history = (total.counts.sent() - total.fixed_tokens) / requests.max(1);
    let mut finding = Finding::new(RULE, Severity::Warning, subject, message)
        .detail(t!(
            "long-chat-history",
            requests = exact(requests),
            history = rounded(history)
        ))
        .monthly(carried.as_monthly_cost(snapshot))
        .advice(t!(
            "long-chat-new",
            share = percent(carried.tokens, total.amount.tokens)
        ));
    if platforms::is_chat(conversation.starter.platform())
        && let Some(levers) = &input.dialect().levers
    {
        finding = finding.advice(if levers.resets_chats {
            t!("long-chat-reset")
        } else {
            t!("long-chat-reset-plugin")
        });
    }
    finding
}
