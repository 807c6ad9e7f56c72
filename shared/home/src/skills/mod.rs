//! Skills, as Hermes finds and lists them.

mod conditions;
mod content;
mod frontmatter;
mod index;
mod library;
mod precedence;
mod records;
mod scan;
mod skill;
pub mod tiers;
mod viewer;

pub use conditions::{Conditions, Malformed};
pub use content::{Content, Digests, digest_of_digests, digest_of_tree};
pub use index::Index;
pub use library::Library;
pub use records::{Record, Records};
pub use scan::{Folder, LinkLoop, Scan, scan_home};
pub use skill::{Identity, Skill};
pub use viewer::{Hidden, Host, Present, Viewer};
