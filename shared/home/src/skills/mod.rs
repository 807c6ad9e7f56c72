//! Skills, as Hermes finds and lists them.

mod content;
mod frontmatter;
mod index;
mod precedence;
mod records;
mod scan;
mod skill;
pub mod tiers;

pub use content::{Content, digest_of_tree};
pub use index::{Hidden, Index, Viewer};
pub use records::{Record, Records};
pub use scan::{Folder, Scan, scan_home};
pub use skill::{Conditions, Library, Skill};
