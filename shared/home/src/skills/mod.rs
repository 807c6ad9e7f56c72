//! Skills, as Hermes finds and lists them.

mod content;
mod frontmatter;
mod index;
mod records;
mod scan;
mod skill;
pub mod tiers;

pub use content::{Content, digest_of_tree};
pub use index::{Hidden, Index, Viewer};
pub use records::{Record, Records};
pub use scan::{Scan, roots};
pub use skill::{Conditions, Library, Skill};
