//! Skills, as Hermes finds and lists them.

mod scan;

pub use scan::{Scan, roots};
