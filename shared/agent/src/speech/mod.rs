//! Speech, offline: a voice note becomes a message, and an answer becomes a WAV.

pub(crate) mod hearing;
mod language;
mod loudness;
mod plain;
mod voice;

pub(crate) use voice::Voice;
