//! The tables of toolsets differ between releases, and so are a part of the dialect.

pub use crate::dialect::{Catalog, current_name};
