//! YAML text in, the named sections out, with positions. No I/O.
//!
//! Values are typed as PyYAML's safe loader types them, because that is what Hermes will see.

mod edit;
mod load;
mod node;
mod render;
mod scalar;

pub use edit::{Edit, Refusal};
pub use load::{Document, Duplicate, SyntaxError};
pub use node::{Entry, Node, Style, Value};
