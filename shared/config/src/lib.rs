//! YAML text in, the named sections out, with positions. No I/O.
//!
//! Values are typed as PyYAML's safe loader types them, because that is what Hermes will see.

mod edit;
mod error;
mod events;
mod load;
mod node;
mod render;
mod scalar;

pub use edit::{Edit, Refusal, revert};
pub use error::SyntaxError;
pub use load::{Document, Duplicate};
pub use node::{Entry, Node, Style, Value};

/// Reads a table that is compiled in, so a fault in it is a bug.
pub fn built_in<T: serde::de::DeserializeOwned>(yaml: &str) -> T {
    let document = Document::parse(yaml).expect("built-in YAML parses");
    serde_json::from_value(document.root.to_json()).expect("built-in YAML has its type's shape")
}
