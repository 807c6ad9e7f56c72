//! Reading records and grouping them take about as long as each other, so reading gets a thread.

use crate::{Clock, Record, Seconds, Source, Streams};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::{io, panic, thread};

/// A batch is allocated once, at a size that the allocator serves without a call to the system.
const BATCH_BYTES: usize = 64 * 1024;
const BATCH_RECORDS: usize = 768;
const MOST_WAITING_BATCHES: usize = 8;

/// Visits each record, without its detail, and with the index of its source.
/// Gives the sources that broke off.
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
    let mut batch = Batch::new();
    while let Some((record, source)) = streams.next_since(since) {
        if !batch.has_room_for(record) {
            if sender.send(batch).is_err() {
                return Vec::new();
            }
            batch = Batch::new();
        }
        batch.push(record, source);
    }
    if sender.send(batch).is_err() {
        return Vec::new();
    }
    streams.errors
}

/// Records with their messages end to end in one buffer, so that none needs an allocation of its
/// own.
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
    fn new() -> Self {
        Self {
            records: Vec::with_capacity(BATCH_RECORDS),
            messages: Vec::with_capacity(BATCH_BYTES),
        }
    }

    fn has_room_for(&self, record: &Record) -> bool {
        self.records.len() < BATCH_RECORDS
            && self.messages.len() + record.message.len() <= BATCH_BYTES
    }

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
