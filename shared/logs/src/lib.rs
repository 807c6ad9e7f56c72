//! Streams log records, groups them by template and classes them, in bounded memory.
//!
//! [`Source`]s are read as [`Records`], merged by time, and tallied into a [`Digest`].

mod catalogue;
mod digest;
mod groups;
mod header;
mod incidents;
mod lines;
mod pattern;
mod records;
mod shape;
mod source;
mod tally;
mod template;

pub use catalogue::{Catalogue, Class, Concern, Entry, Words};
pub use digest::{Digest, Reading};
pub use groups::Group;
pub use header::{Clock, Level, Seconds};
pub use incidents::Incident;
pub use records::{Record, Records};
pub use source::{MOST_READ, Source, Streams, log_files};
pub use tally::{Tally, Trend};
