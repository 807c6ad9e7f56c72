//! Streams log records, groups them by template and classes them, in bounded memory.
//!
//! [`Source`]s are read as [`Records`], merged by time, and tallied into a [`Digest`].

mod catalogue;
mod clock;
mod digest;
mod groups;
mod header;
mod incidents;
mod level;
mod lines;
mod outline;
mod pattern;
mod read_ahead;
mod records;
mod scan;
mod source;
mod streams;
mod tally;
mod template;
mod tokens;

pub use catalogue::{Catalogue, Class, Concern, Entry, Words};
pub use clock::{Clock, Seconds};
pub use digest::{Digest, Reading};
pub use groups::Group;
pub use incidents::Incident;
pub use level::Level;
pub use records::{Record, Records};
pub use source::{MOST_READ, Source, log_files};
pub use streams::Streams;
pub use tally::{Tally, Trend};
