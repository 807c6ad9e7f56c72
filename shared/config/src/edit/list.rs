//! Changes a list item by item.
//! Those that stay keep their spelling and comments, and new ones go at the end.
//!
//! `None` means that the list is written in a way that is not understood.

use super::source::Source;
use crate::{Entry, Node, Style, render};
use serde_json::Value;

/// Adds what is missing. Only if nothing is, it removes what is not wanted.
pub(super) fn change(source: &mut Source, entry: &Entry, wanted: &[Value]) -> Option<()> {
    let items = entry.value.list()?;
    let mut missing = wanted;
    let mut unwanted = Vec::new();
    let mut last_kept = None;
    for item in items {
        match missing {
            [next, rest @ ..] if *next == item.to_json() => {
                missing = rest;
                last_kept = Some(item);
            }
            _ => unwanted.push(item),
        }
    }

    if !missing.is_empty() {
        return append(source, &entry.value, missing);
    }
    if entry.value.style == Style::Flow {
        for item in unwanted {
            let is_in_tail = last_kept.is_some_and(|kept| kept.span.start < item.span.start);
            remove_flow_item(source, item, is_in_tail);
        }
        return Some(());
    }
    // Without any item, a block would read as null.
    if wanted.is_empty() {
        source.insert(source.after_colon(entry)?, " []".to_owned());
    }
    for item in unwanted {
        remove_block_item(source, item)?;
    }
    Some(())
}

fn append(source: &mut Source, list: &Node, values: &[Value]) -> Option<()> {
    let items = list.list()?;
    let last = items.last()?;
    if list.style == Style::Flow {
        source.insert(last.span.end, format!(", {}", render::flow_items(values)));
    } else {
        let indent = source.indent_at(dash_of(source, items.first()?)?);
        source.insert_lines_after(source.end_of(last), &render::block_items(values, indent));
    }
    Some(())
}

fn dash_of(source: &Source, item: &Node) -> Option<usize> {
    let line = source.line_start(item.span.start);
    let dash = line + source.indent_at(line).len();
    source.text[dash..].starts_with('-').then_some(dash)
}

/// A line that carries a comment is commented out, so that the user's words stay and still make
/// sense.
fn remove_block_item(source: &mut Source, item: &Node) -> Option<()> {
    let dash = dash_of(source, item)?;
    let item_end = source.end_of(item).max(dash);
    let line_end = source.line_end(item_end);
    let is_one_line = source.line_end(dash) == line_end;
    if is_one_line && source.text[item_end..line_end].contains('#') {
        source.insert(dash, "# ".to_owned());
    } else {
        let previous_line_end = source.line_break_before(source.line_start(dash))?;
        source.remove(previous_line_end..line_end);
    }
    Some(())
}

/// An item goes with the comma after it.
/// One in the tail, behind the last that stays, goes with the comma before.
fn remove_flow_item(source: &mut Source, item: &Node, is_in_tail: bool) {
    let mut range = item.span.clone();
    let before = source.text[..range.start].trim_end_matches(' ');
    let after = source.text[range.end..].trim_start_matches(' ');
    if is_in_tail && let Some(before_comma) = before.strip_suffix(',') {
        range.start = before_comma.len();
    } else if let Some(after_comma) = after.strip_prefix(',') {
        let next = after_comma.trim_start_matches(' ');
        // A comment needs the space before it.
        let remaining = if next.starts_with('#') {
            after_comma
        } else {
            next
        };
        range.end = source.text.len() - remaining.len();
    }
    // An item that is alone on its line takes the line with it.
    if source.line_end(range.end) == range.end
        && let Some(previous_line_end) = source.line_break_before(before.len())
    {
        range.start = previous_line_end;
    }
    source.remove(range);
}
