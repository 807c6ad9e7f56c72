//! Keeps the nodes that have an anchor, and bounds what aliases can make of them.

use super::MAX_DEPTH;
use crate::events::Event;
use crate::{Node, SyntaxError, Value};
use std::collections::{HashMap, HashSet};

/// What anchors and aliases may copy, in bytes of memory.
/// Counting nodes alone misses a long string aliased often.
const COPY_BUDGET: usize = 32 * 1024 * 1024;

#[derive(Default)]
pub(super) struct Anchors {
    /// Also those whose node is still being read.
    names: HashSet<String>,
    nodes: HashMap<String, Node>,
    copied_bytes: usize,
}

impl Anchors {
    /// At the start of a node, which `event` opens.
    pub fn reserve(&mut self, event: &Event) -> Result<(), SyntaxError> {
        if let Some(name) = &event.anchor
            && !self.names.insert(name.clone())
        {
            return Err(event.error("this anchor name is already in use"));
        }
        Ok(())
    }

    /// At the end of the node that `event` opened.
    pub fn remember(
        &mut self,
        node: &Node,
        event: &Event,
        depth: usize,
    ) -> Result<(), SyntaxError> {
        if let Some(name) = &event.anchor {
            self.charge(Extent::of(node), event, depth)?;
            self.nodes.insert(name.clone(), node.clone());
        }
        Ok(())
    }

    pub fn copy(&mut self, name: &str, event: &Event, depth: usize) -> Result<Value, SyntaxError> {
        let Some(node) = self.nodes.get(name).cloned() else {
            return Err(event.error("an alias without an anchor"));
        };
        self.charge(Extent::of(&node), event, depth)?;
        Ok(node.value)
    }

    fn charge(&mut self, copy: Extent, event: &Event, depth: usize) -> Result<(), SyntaxError> {
        self.copied_bytes += copy.bytes;
        if self.copied_bytes > COPY_BUDGET || depth + copy.depth > MAX_DEPTH {
            return Err(event.error("aliases expand past the limit of 32 MiB or 64 levels"));
        }
        Ok(())
    }
}

/// The memory that a node takes, and the levels below it.
struct Extent {
    bytes: usize,
    depth: usize,
}

impl Extent {
    fn of(node: &Node) -> Self {
        let mut extent = Self {
            bytes: size_of::<Node>(),
            depth: 0,
        };
        match &node.value {
            Value::Str(text) => extent.bytes += text.len(),
            Value::List(items) => {
                for item in items {
                    extent.add_child(item);
                }
            }
            Value::Map(entries) => {
                for entry in entries {
                    extent.add_child(&entry.key);
                    extent.add_child(&entry.value);
                }
            }
            _ => {}
        }
        extent
    }

    fn add_child(&mut self, child: &Node) {
        let child = Self::of(child);
        self.bytes += child.bytes;
        self.depth = self.depth.max(child.depth + 1);
    }
}
