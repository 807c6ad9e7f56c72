//! Reading records and grouping them take about as long as each other, so reading gets a thread.

use crate::{Clock, Record, Seconds, Source, Streams};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::{io, mem, panic, thread};

const BATCH_BYTES: usize = 64 * 1024;
/// Fills a batch even if its messages are empty.
const BATCH_RECORDS: usize = 4096;
const MOST_WAITING_BATCHES: usize = 8;

/// Visits each record, without its detail, and with the index of its source. Gives the sources that broke off.
pub(crate) fn read_ahead(
    sources: Vec<Source>,
    clock: Clock,
    since: Option<Seconds>,
    mut visit: impl FnMut(&Record, usize),
) -> Vec<(usize, io::Error)> {
    let (sender, batches) = sync_channel(MOST_WAITING_BATCHES);
    thread::scope(|scope| {
        let reader = scope.spawn(move || send_all(Streams::new(sources, clock), since, sender));
        for batch in batches {
            batch.unpack(&mut visit);
        }
        reader
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// A send fails only once the other thread has panicked, and then nobody waits for the result.
fn send_all(
    mut streams: Streams,
    since: Option<Seconds>,
    sender: SyncSender<Batch>,
) -> Vec<(usize, io::Error)> {
    let mut batch = Batch::default();
    while let Some((record, source)) = streams.next_since(since) {
        batch.push(record, source);
        if batch.is_full() && sender.send(batch.take()).is_err() {
            return Vec::new();
        }
    }
    if sender.send(batch).is_err() {
        return Vec::new();
    }
    streams.errors
}

/// Records with their messages end to end in one buffer, so that none needs an allocation of its own.
#[derive(Default)]
struct Batch {
    records: Vec<PackedRecord>,
    messages: Vec<u8>,
}

struct PackedRecord {
    without_text: Record,
    source: usize,
    message_length: usize,
}

impl Batch {
    fn push(&mut self, record: &Record, source: usize) {
        self.messages.extend_from_slice(&record.message);
        self.records.push(PackedRecord {
            without_text: Record {
                message: Vec::new(),
                detail: Vec::new(),
                ..*record
            },
            source,
            message_length: record.message.len(),
        });
    }

    fn is_full(&self) -> bool {
        self.messages.len() >= BATCH_BYTES || self.records.len() >= BATCH_RECORDS
    }

    /// Leaves an empty one with room for as much again.
    fn take(&mut self) -> Self {
        let empty = Self {
            records: Vec::with_capacity(self.records.capacity()),
            messages: Vec::with_capacity(self.messages.capacity()),
        };
        mem::replace(self, empty)
    }

    fn unpack(self, visit: &mut impl FnMut(&Record, usize)) {
        let mut unread = self.messages.as_slice();
        // One buffer is lent to each record in turn.
        let mut buffer = Vec::new();
        for packed in self.records {
            let (message, rest) = unread.split_at(packed.message_length);
            unread = rest;
            message.clone_into(&mut buffer);
            let record = Record {
                message: buffer,
                ..packed.without_text
            };
            visit(&record, packed.source);
            buffer = record.message;
        }
    }
}
