//! Adds a key to a map, or replaces the whole of its value.

use super::source::Source;
use crate::{Entry, Node, Style, render};
use serde_json::Value;

/// A top level that is still empty becomes a map.
pub(super) fn add_top_level_key(source: &mut Source, root: &Node, key: &str, value: &Value) {
    if root.style == Style::Flow {
        add_flow_key(source, root, key, value);
        return;
    }
    let indent = if root.is_map() {
        indent_of_keys(source, root)
    } else {
        ""
    };
    source.append_lines(&render::entry(key, value, indent));
}

pub(super) fn add_key(source: &mut Source, map: &Node, key: &str, value: &Value) {
    if map.style == Style::Flow {
        add_flow_key(source, map, key, value);
        return;
    }
    let lines = render::entry(key, value, indent_of_keys(source, map));
    source.insert_lines_after(source.end_of(map), &lines);
}

fn indent_of_keys<'a>(source: &Source<'a>, map: &Node) -> &'a str {
    for entry in map.entries() {
        // A key that `<<` has brought is written further up, with an indent of its own.
        if entry.key.span.start >= map.span.start {
            return source.indent_at(entry.key.span.start);
        }
    }
    source.indent_at(map.span.start)
}

fn add_flow_key(source: &mut Source, map: &Node, key: &str, value: &Value) {
    let pair = render::flow_entry(key, value);
    let separator = if map.entries().is_empty() { "" } else { ", " };
    let before_brace = source.text[..map.span.end - "}".len()].trim_end();
    // A trailing comma or a comment is in the way at the end, so the key then goes first.
    if before_brace.ends_with(',') || source.text[map.span.clone()].contains('#') {
        source.insert(map.span.start + "{".len(), format!("{pair}{separator}"));
    } else {
        source.insert(before_brace.len(), format!("{separator}{pair}"));
    }
}

/// `around` is the style of what the entry is in.
/// `None` if the entry is written in a way that is not understood.
pub(super) fn replace_value(
    source: &mut Source,
    entry: &Entry,
    value: &Value,
    around: Style,
) -> Option<()> {
    let old = &entry.value;
    let colon = source.after_colon(entry)?;
    let is_omitted = old.is_null() && !source.text[old.span.clone()].starts_with(['~', 'n', 'N']);
    let end = if is_omitted {
        colon
    } else {
        source.end_of(old).max(colon)
    };

    let indent = source.indent_at(entry.key.span.start);
    if around != Style::Flow
        && let Some(lines) = render::lines_below_key(value, indent)
    {
        source.insert_lines_after(end, &lines);
        source.remove(colon..end);
        return Some(());
    }

    let is_block_collection = old.style == Style::Block && old.text().is_none();
    let is_block_scalar = source.text[colon..].trim_start().starts_with(['|', '>']);
    if is_omitted || is_block_collection || is_block_scalar {
        source.replace(colon..end, format!(" {}", render::flow(value)));
    } else {
        source.replace(old.span.clone(), render::flow(value));
    }
    Some(())
}
